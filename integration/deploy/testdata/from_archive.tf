variable "bake" {
  type    = string
  default = "15m"
}

variable "seed" {
  type    = string
  default = "ami-0aaaaaaaaaaaaaaaa"
}

variable "use_existing_table" {
  type    = bool
  default = false
}

variable "wait_for" {
  type    = map(string)
  default = {}
}

resource "aws_iam_role" "worker" {
  name = "worker"

  assume_role_policy = jsonencode({
    Version   = "2012-10-17"
    Statement = [{ Effect = "Allow", Action = "sts:AssumeRole", Principal = { Service = "ec2.amazonaws.com" } }]
  })
}

# A name that is not known until the apply, as a group's is with name_prefix.
resource "terraform_data" "late" {
  input = "worker"
}

module "amiroll" {
  source = "ARCHIVE"

  # moto does not speak the protocol in which the provider asks for these.
  create_alarms    = false
  create_dashboard = false

  tags = { owner = "platform" }
  # More than the inline policy holds, and none known until the apply.
  pass_roles         = [for _ in range(6) : aws_iam_role.worker.arn]
  use_existing_table = var.use_existing_table

  policies = {
    weekly = {
      select  = { stacks = ["web"], tags = { team = "shop" } }
      windows = [{ cron = "0 2 ? * SUN *", duration = "4h", timezone = "Europe/Berlin" }]
      bake    = var.bake
      gate    = { ready_command = "curl -fsS http://localhost/" }
    }
    workers = {
      select  = { groups = ["${terraform_data.late.output}-group"] }
      windows = [{ cron = "0 3 ? * SUN *", duration = "1h" }]
      after   = ["weekly"]
      gate    = { mode = "report", report_roles = [aws_iam_role.worker.name] }
    }
  }
}

module "pin" {
  source = "ARCHIVE//modules/pin"

  workload = "api"
  alias    = "/golden/al_2023.1"
  image    = var.seed
}

module "group_ready" {
  source = "ARCHIVE//modules/ready"

  control_function = module.amiroll.control_function
  group            = "api"
}

module "instance_ready" {
  source   = "ARCHIVE//modules/ready"
  for_each = var.wait_for

  control_function = module.amiroll.control_function
  instance         = each.value
}
