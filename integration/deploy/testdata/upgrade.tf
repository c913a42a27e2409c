variable "use_existing_table" {
  type    = bool
  default = false
}

module "amiroll" {
  source = "./module"

  # moto does not speak the protocol in which the provider asks for these.
  create_alarms    = false
  create_dashboard = false

  package_directory       = "packages"
  pass_roles              = ["arn:aws:iam::123456789012:role/web"]
  delete_table_on_destroy = !var.use_existing_table
  use_existing_table      = var.use_existing_table

  policies = {
    weekly = {
      select  = { stacks = ["web"], groups = ["api"], tags = { team = "shop" } }
      windows = [{ cron = "0 2 ? * SUN *", duration = "4h" }]
      gate    = { ready_command = "curl -fsS http://localhost/" }
    }
  }
}

module "pin" {
  source = "./module/modules/pin"

  workload = "api"
  alias    = "/golden/al_2023.1"
  image    = "ami-0aaaaaaaaaaaaaaaa"
}

module "ready" {
  source = "./module/modules/ready"

  control_function = module.amiroll.control_function
  group            = "api"
  timeout          = "1m"
}
