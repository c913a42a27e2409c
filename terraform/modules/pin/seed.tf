# What the pin starts with. Nothing here refers to the group's resource, which depends on the pin.
locals {
  # Seeds matter only until the pin exists. After that a group may well be halfway through a rollout.
  exists = contains(data.aws_ssm_parameters_by_path.pins.names, local.name)

  # Terraform adds 26 characters to a name_prefix.
  prefix = var.running_group_prefix == null ? "" : var.running_group_prefix
  prefixed_groups = [
    for name in flatten(data.aws_autoscaling_groups.all[*].names) : name
    if startswith(name, local.prefix) && length(name) == length(local.prefix) + 26
  ]
  groups       = [for name in concat(compact([var.running_group]), local.prefixed_groups) : name if !local.exists]
  instances    = flatten(data.aws_instances.running[*].ids)
  empty_groups = length(local.instances) == 0 ? local.groups : []

  templates = flatten([
    for group in data.aws_autoscaling_group.empty :
    [group.launch_template[*].id, group.mixed_instances_policy[*].launch_template[*].launch_template_specification[*].launch_template_id]
  ])
  template_images = data.aws_launch_template.empty[*].image_id

  keys = concat(
    var.image == null && var.running_group == null && var.running_group_prefix == null ? compact([var.alias]) : [],
    [for image in local.template_images : trimprefix(image, "resolve:ssm:") if startswith(image, "resolve:ssm:")],
  )

  seeds = distinct(concat(
    compact([var.image]),
    data.aws_instance.running[*].ami,
    [for image in local.template_images : image if !startswith(image, "resolve:ssm:")],
    [for alias in data.aws_ssm_parameter.alias : try(jsondecode(alias.insecure_value).image_id, trimspace(alias.insecure_value))],
  ))
}

data "aws_ssm_parameters_by_path" "pins" {
  path            = local.folder
  with_decryption = false
}

data "aws_ssm_parameter" "alias" {
  count = length(local.keys)

  name = local.keys[count.index]
}

data "aws_autoscaling_groups" "all" {
  count = var.running_group_prefix == null ? 0 : 1
}

data "aws_instances" "running" {
  count = length(local.groups)

  instance_tags = { "aws:autoscaling:groupName" = local.groups[count.index] }
}

data "aws_instance" "running" {
  count = length(local.instances)

  instance_id = local.instances[count.index]
}

data "aws_autoscaling_group" "empty" {
  count = length(local.empty_groups)

  name = local.empty_groups[count.index]
}

data "aws_launch_template" "empty" {
  count = length(local.templates)

  id = local.templates[count.index]
}
