# A group from a published module. Its caller cannot add ignore_changes, so the image comes from a pin,
# which amiroll writes together with the launch template. No apply then undoes a hold or a rollback.

variable "subnet_ids" {
  description = "Subnets from which instances can reach Systems Manager."
  type        = list(string)
}

locals {
  tags = { patching = "weekly" }
}

module "role" {
  source = "../instance-role"

  name = "amiroll-example-published"
}

module "amiroll" {
  source = "../.."

  pass_roles = [module.role.role_arn]

  policies = {
    weekly = {
      # The module puts its tags on the launch template too, which is what lets amiroll's role edit that.
      select                = { tags = local.tags }
      windows               = [{ cron = "0 2 ? * SUN *", duration = "4h" }]
      edit_launch_templates = true
    }
  }
}

# For a group that runs already, add running_group_prefix = "api-", so that the pin starts on its image.
module "pin" {
  source = "../../modules/pin"

  workload = "api"
  alias    = "/aws/service/ami-amazon-linux-latest/al2023-ami-kernel-default-arm64"
}

# Leave out instance_refresh: with it, Terraform would start refreshes of its own and cancel amiroll's.
module "group" {
  source  = "terraform-aws-modules/autoscaling/aws"
  version = "~> 9.2"

  name                = "api"
  min_size            = 2
  max_size            = 4
  vpc_zone_identifier = var.subnet_ids

  image_id                 = module.pin.image
  launch_template_tags     = module.pin.template_tags
  instance_type            = "t4g.micro"
  iam_instance_profile_arn = module.role.profile_arn

  tags = local.tags
}
