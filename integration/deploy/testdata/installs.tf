variable "installs" {
  type = any
}

module "amiroll" {
  source   = "./module"
  for_each = var.installs

  package_directory           = "module/tests/packages"
  also_writable               = { launch_templates = ["lt-0123456789abcdef0"] }
  policies                    = each.value.policies
  pass_roles                  = each.value.pass_roles
  stacks_without_service_role = each.value.stacks_without_service_role

  chat               = each.value.everything ? {} : null
  kms_key_arn        = each.value.everything ? "arn:aws:kms:us-east-1:123456789012:key/mrk-1234abcd12ab34cd56ef1234567890ab" : null
  policies_per_role  = each.value.everything ? 20 : null
  template_locations = each.value.everything ? ["artifacts/templates/", "cdk-*-assets-*"] : null
}

resource "terraform_data" "policy_output" {
  input = module.amiroll["everything"].self_report_policy_json
}
