# What make test-live deploys into the default VPC: amiroll, a stack that it rolls, and things that it leaves to the run's own calls.

locals {
  name   = "amiroll-live"
  trial  = "amiroll-trial"
  images = { for name, parameter in data.aws_ssm_parameter.image : name => parameter.insecure_value }
}

data "aws_caller_identity" "current" {}

data "aws_partition" "current" {}

data "aws_subnets" "default" {
  filter {
    name   = "default-for-az"
    values = ["true"]
  }

  filter {
    name   = "availability-zone"
    values = data.aws_ec2_instance_type_offerings.micro.locations
  }
}

data "aws_ec2_instance_type_offerings" "micro" {
  location_type = "availability-zone"

  filter {
    name   = "instance-type"
    values = ["t4g.micro"]
  }
}

# Amazon's images, so that none has to be built. The user data fails on purpose on the bad one, and the unfit one cannot launch.
data "aws_ssm_parameter" "image" {
  for_each = { first = "kernel-6.1-arm64", good = "kernel-6.12-arm64", bad = "minimal-kernel-6.1-arm64", unfit = "kernel-6.1-x86_64" }

  name = "/aws/service/ami-amazon-linux-latest/al2023-ami-${each.value}"
}

resource "aws_ssm_parameter" "image" {
  for_each = { alias = "Standard", trial = "Standard", same = "Standard", advanced = "Advanced" }

  name           = "/${local.name}/${each.key}"
  type           = "String"
  tier           = each.value
  insecure_value = local.images.first

  lifecycle {
    ignore_changes = [insecure_value]
  }
}

module "amiroll" {
  source = "../../terraform"

  name_prefix             = local.name
  pass_roles              = ["arn:${data.aws_partition.current.partition}:iam::${data.aws_caller_identity.current.account_id}:role/${local.name}"]
  delete_table_on_destroy = true

  policies = {
    live-test = { select = { stacks = [local.name] }, bake = "1m", gate = { max_failures = 1 } }
  }
}

module "pin" {
  source = "../../terraform/modules/pin"

  workload = local.name
  alias    = aws_ssm_parameter.image["alias"].name
  image    = local.images.first
}

resource "aws_cloudformation_stack" "rolled" {
  name          = local.name
  template_body = file("${path.module}/group.yaml")
  capabilities  = ["CAPABILITY_NAMED_IAM"]

  parameters = {
    ImageId  = module.pin.name
    Subnets  = join(",", data.aws_subnets.default.ids)
    GateHook = module.amiroll.launch_hook.name
  }
}

module "ready" {
  source = "../../terraform/modules/ready"

  control_function = module.amiroll.control_function
  group            = aws_cloudformation_stack.rolled.outputs["Group"]
  timeout          = "15m"
}

resource "aws_cloudformation_stack" "trial" {
  name          = local.trial
  template_body = file("${path.module}/group.yaml")
  capabilities  = ["CAPABILITY_NAMED_IAM"]

  parameters = {
    ImageId = aws_ssm_parameter.image["trial"].name
    Subnets = join(",", data.aws_subnets.default.ids)
  }
}

resource "aws_launch_template" "empty" {
  name        = "${local.trial}-empty"
  description = "Launches nothing."
  image_id    = local.images.first

  dynamic "block_device_mappings" {
    for_each = ["/dev/xvda", "/dev/sdb"]

    content {
      device_name = block_device_mappings.value

      ebs {
        volume_size = 8
      }
    }
  }
}

resource "aws_autoscaling_group" "empty" {
  name                = aws_launch_template.empty.name
  min_size            = 0
  max_size            = 0
  vpc_zone_identifier = data.aws_subnets.default.ids

  mixed_instances_policy {
    instances_distribution {
      on_demand_percentage_above_base_capacity = 50
      spot_allocation_strategy                 = "price-capacity-optimized"
    }

    launch_template {
      launch_template_specification {
        launch_template_id = aws_launch_template.empty.id
        version            = "1"
      }

      override {
        instance_type = "t4g.micro"
      }
    }
  }
}

output "images" {
  description = "The ids of the first, good, bad and unfit images."
  value       = local.images
}
