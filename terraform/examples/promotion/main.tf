# Production takes an image only once staging, in another account of the same organization and region, has proved it.
# The pipeline must share each image, and its snapshots' key, with both accounts.

provider "aws" {
  alias   = "staging"
  profile = "staging"
}

provider "aws" {
  alias   = "production"
  profile = "production"
}

data "aws_caller_identity" "staging" {
  provider = aws.staging
}

data "aws_caller_identity" "production" {
  provider = aws.production
}

data "aws_partition" "current" {
  provider = aws.staging
}

data "aws_region" "current" {
  provider = aws.staging
}

locals {
  policies  = yamldecode(file("${path.module}/policies.yml"))
  partition = data.aws_partition.current.partition

  # Spelt out, as a policy must be known at plan time.
  proved_arn = "arn:${local.partition}:ssm:${data.aws_region.current.region}:${data.aws_caller_identity.staging.account_id}:parameter${local.policies.staging.publish_to}"
}

variable "first_image" {
  description = "The image that production runs today. The shared parameter holds it until staging has proved one."
  type        = string
}

# Only an advanced parameter can be shared, and it must exist first.
resource "aws_ssm_parameter" "proved" {
  provider = aws.staging

  name           = local.policies.staging.publish_to
  type           = "String"
  data_type      = "aws:ec2:image"
  tier           = "Advanced"
  insecure_value = var.first_image

  lifecycle {
    # amiroll writes it from now on.
    ignore_changes = [insecure_value]
  }
}

resource "aws_ram_resource_share" "proved" {
  provider = aws.staging

  name = "amiroll-proved-images"
}

resource "aws_ram_resource_association" "proved" {
  provider = aws.staging

  resource_share_arn = aws_ram_resource_share.proved.arn
  resource_arn       = aws_ssm_parameter.proved.arn
}

resource "aws_ram_principal_association" "production" {
  provider = aws.staging

  resource_share_arn = aws_ram_resource_share.proved.arn
  principal          = data.aws_caller_identity.production.account_id
}

module "staging" {
  source    = "../.."
  providers = { aws = aws.staging }

  pass_roles = ["arn:${local.partition}:iam::${data.aws_caller_identity.staging.account_id}:role/web"]
  policies   = { staging = merge(local.policies.staging, { publish_to = aws_ssm_parameter.proved.name }) }
}

module "production" {
  source    = "../.."
  providers = { aws = aws.production }

  pass_roles = ["arn:${local.partition}:iam::${data.aws_caller_identity.production.account_id}:role/web"]
  policies   = { production = merge(local.policies.production, { alias = local.proved_arn }) }
}
