# A group for each way to give its launch template an image, and each way to name that template's version.

variable "first_image" {
  type = string
}

variable "enrolled" {
  description = "Whether the groups that were there before have been put on pins."
  type        = bool
  default     = false
}

locals {
  styles = ["latest", "default", "latest_version", "default_version", "mixed"]
  groups = merge(
    { for pair in setproduct(["pin", "ignored", "data"], local.styles) : "${pair[0]}-${pair[1]}" => { source = pair[0], style = pair[1] } },
    { "output-latest_version" = { source = "output", style = "latest_version" }, "ignored-literal" = { source = "ignored", style = "literal" } },
  )
  pinned    = { for name, group in local.groups : name => group if contains(["pin", "output"], group.source) }
  templates = merge(aws_launch_template.stated, aws_launch_template.ignored)
}

data "aws_ami" "newest" {
  owners      = ["self"]
  most_recent = true

  filter {
    name   = "name"
    values = ["shop-*"]
  }
}

module "pin" {
  source   = "./module/modules/pin"
  for_each = local.pinned

  workload = each.key
  image    = var.first_image
}

data "aws_ssm_parameter" "pin" {
  for_each = local.pinned

  name       = module.pin[each.key].name
  depends_on = [module.pin]
}

resource "aws_launch_template" "stated" {
  for_each = { for name, group in local.groups : name => group if group.source != "ignored" }

  name                   = each.key
  description            = "Made by Terraform"
  instance_type          = "t3.small"
  user_data              = base64encode("#!/bin/bash\ntrue\n")
  update_default_version = startswith(each.value.style, "default")
  tags                   = try(module.pin[each.key].template_tags, {})

  image_id = (
    each.value.source == "data" ? data.aws_ami.newest.id :
    each.value.source == "pin" ? data.aws_ssm_parameter.pin[each.key].insecure_value : module.pin[each.key].image
  )

  block_device_mappings {
    device_name = "/dev/sdf"

    ebs {
      snapshot_id = "snap-0123456789abcdef0"
      volume_size = 20
      volume_type = "gp3"
      encrypted   = true
    }
  }

  metadata_options {
    http_tokens = "required"
  }

  tag_specifications {
    resource_type = "instance"
    tags          = { team = "shop" }
  }

  # moto copies a template's own tags into its first version, as EC2 does not. The test compares the versions itself.
  lifecycle {
    ignore_changes = [tag_specifications]
  }
}

resource "aws_launch_template" "ignored" {
  for_each = { for name, group in local.groups : name => group if group.source == "ignored" }

  name                   = each.key
  description            = "Made by Terraform"
  image_id               = var.first_image
  instance_type          = "t3.small"
  update_default_version = startswith(each.value.style, "default")

  lifecycle {
    ignore_changes = [image_id]
  }
}

resource "aws_autoscaling_group" "this" {
  for_each = local.groups

  name_prefix               = "${each.key}-"
  min_size                  = 0
  max_size                  = 2
  availability_zones        = ["us-east-1a"]
  wait_for_capacity_timeout = "0"

  dynamic "launch_template" {
    for_each = each.value.style == "mixed" ? [] : [local.templates[each.key]]

    content {
      id = launch_template.value.id
      version = {
        latest = "$Latest", default = "$Default", literal = "1"

        latest_version = launch_template.value.latest_version, default_version = launch_template.value.default_version
      }[each.value.style]
    }
  }

  dynamic "mixed_instances_policy" {
    for_each = each.value.style == "mixed" ? [local.templates[each.key]] : []

    content {
      instances_distribution {
        on_demand_percentage_above_base_capacity = 30
        spot_allocation_strategy                 = "capacity-optimized"
      }

      launch_template {
        launch_template_specification {
          launch_template_id = mixed_instances_policy.value.id
          version            = mixed_instances_policy.value.latest_version
        }

        override {
          instance_type     = "m5.large"
          weighted_capacity = "2"
        }
      }
    }
  }
}

# Groups with a name_prefix that exist before their pins do: one that runs an instance, and an empty one.
module "late_pin" {
  source   = "./module/modules/pin"
  for_each = toset(var.enrolled ? ["running", "empty"] : [])

  workload             = each.key
  running_group_prefix = "${each.key}-"
}

resource "aws_launch_template" "late" {
  for_each = toset(["running", "empty"])

  name          = each.key
  image_id      = var.enrolled ? module.late_pin[each.key].image : var.first_image
  instance_type = "t3.small"
}

resource "aws_autoscaling_group" "late" {
  for_each = aws_launch_template.late

  name_prefix               = "${each.key}-"
  min_size                  = each.key == "running" ? 1 : 0
  max_size                  = 2
  availability_zones        = ["us-east-1a"]
  wait_for_capacity_timeout = "0"

  launch_template {
    id      = each.value.id
    version = each.value.latest_version
  }
}

output "groups" {
  value = {
    for name, group in local.groups : name => merge(group, {
      name = aws_autoscaling_group.this[name].name, template = local.templates[name].id, pin = try(module.pin[name].name, "")
    })
  }
}
