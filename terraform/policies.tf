module "policies" {
  source = "./modules/policies"

  policies = var.policies
}

locals {
  needs     = module.policies.needs
  overrides = module.policies.overrides

  # The gate knows a sender by its role's id, where a person knows the role's name.
  role_ids = { for name, needs in local.needs : name => [for role in needs.report_roles : data.aws_iam_role.reporter[role].unique_id] }

  overrides_with_role_ids = {
    for name, policy in module.policies.checked : name => {
      for path, override in local.overrides : override.workload => merge(policy.overrides[override.workload], {
        gate = merge(policy.overrides[override.workload].gate, { report_roles = local.role_ids[path] })
      }) if override.policy == name && override.own_roles
    }
  }

  stored_policies = {
    for name, policy in module.policies.checked : name => merge(policy, concat(
      [for ids in [local.role_ids[name]] : { gate = merge(policy.gate, { report_roles = ids }) } if length(ids) > 0],
      [for changed in [local.overrides_with_role_ids[name]] : { overrides = merge(policy.overrides, changed) } if length(keys(changed)) > 0],
    )...)
  }
}

resource "aws_ssm_parameter" "policy" {
  for_each = local.stored_policies

  name        = "/amiroll/policies/${each.key}"
  description = "A policy of amiroll. Change it in Terraform."
  type        = "String"
  tier        = "Intelligent-Tiering"
  # SSM refuses a value with {{ in it, which JSON can spell another way.
  insecure_value = replace(jsonencode(each.value), "{{", "\\u007b\\u007b")
  tags           = var.tags

  # A policy takes effect within a minute, so whatever it needs comes first.
  depends_on = [
    aws_cloudwatch_event_target.this,
    aws_lambda_event_source_mapping.gate,
    aws_ssm_document.probe,
  ]
}
