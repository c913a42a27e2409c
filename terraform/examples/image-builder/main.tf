# An Image Builder pipeline that writes each tested AMI to an alias, which the groups tagged image = web take in their next window.
# It has no launch_template_configuration: that would move the groups at once, outside any window.

variable "subnet_id" {
  description = "A subnet from which the builder can reach Systems Manager, Image Builder and the package repositories."
  type        = string
}

variable "security_group_ids" {
  description = "The builder's security groups, which must let it out."
  type        = list(string)
}

variable "web_role_arns" {
  description = "The roles of the instances in the groups tagged image = web."
  type        = list(string)
  default     = []
}

data "aws_partition" "current" {}

data "aws_region" "current" {}

locals {
  # Image Builder's own role may write only parameters under /imagebuilder/.
  alias       = "/imagebuilder/web"
  made_by_aws = "arn:${data.aws_partition.current.partition}:imagebuilder:${data.aws_region.current.region}:aws"
}

module "amiroll" {
  source = "../.."

  pass_roles = var.web_role_arns

  policies = {
    weekly = {
      # Their launch templates need the tag too. Until the first build, status says that the alias does not exist.
      select                = { tags = { image = "web" } }
      alias                 = local.alias
      edit_launch_templates = true
      windows               = [{ cron = "0 2 ? * SUN *", duration = "4h" }]
      stale_after           = "14d"
    }
  }
}

module "role" {
  source = "../instance-role"

  name = "amiroll-example-image-builder"
}

resource "aws_iam_role_policy_attachment" "builder" {
  role       = basename(module.role.role_arn)
  policy_arn = "arn:${data.aws_partition.current.partition}:iam::aws:policy/EC2InstanceProfileForImageBuilder"
}

resource "aws_imagebuilder_image_recipe" "web" {
  name         = "web"
  version      = "1.0.0"
  parent_image = "${local.made_by_aws}:image/amazon-linux-2023-arm64/x.x.x"

  component {
    component_arn = "${local.made_by_aws}:component/update-linux/x.x.x"
  }
}

resource "aws_imagebuilder_infrastructure_configuration" "web" {
  name                          = "web"
  instance_profile_name         = basename(module.role.profile_arn)
  instance_types                = ["t4g.small"]
  subnet_id                     = var.subnet_id
  security_group_ids            = var.security_group_ids
  terminate_instance_on_failure = true
}

resource "aws_imagebuilder_distribution_configuration" "web" {
  name = "web"

  distribution {
    region = data.aws_region.current.region

    ami_distribution_configuration {
      name = "web-{{ imagebuilder:buildDate }}"
    }

    ssm_parameter_configuration {
      parameter_name = local.alias
      data_type      = "aws:ec2:image"
    }
  }
}

# If a lifecycle policy removes old images, have it keep the last few: a rollback needs the one before.
resource "aws_imagebuilder_image_pipeline" "web" {
  name                             = "web"
  image_recipe_arn                 = aws_imagebuilder_image_recipe.web.arn
  infrastructure_configuration_arn = aws_imagebuilder_infrastructure_configuration.web.arn
  distribution_configuration_arn   = aws_imagebuilder_distribution_configuration.web.arn

  schedule {
    schedule_expression                = "cron(0 4 ? * FRI *)"
    pipeline_execution_start_condition = "EXPRESSION_MATCH_ONLY"
  }
}
