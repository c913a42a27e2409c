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
}
