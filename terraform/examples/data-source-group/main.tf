# A group that finds its AMI with a data source, as most do. Only the module block is new: the rest is not edited.
# An apply takes the newest image whatever amiroll is doing, so it undoes a hold or a rollback.

module "amiroll" {
  source = "../.."

  pass_roles    = [module.role.role_arn]
  also_writable = { launch_templates = [aws_launch_template.api.id] }

  policies = {
    weekly = {
      select  = { groups = [aws_autoscaling_group.api.name] }
      windows = [{ cron = "0 2 ? * SUN *", duration = "4h" }]

      # The same owner and name as the data source, so that the two agree on the newest.
      image                 = { owners = ["099720109477"], name = "ubuntu/images/hvm-ssd-gp3/ubuntu-noble-24.04-amd64-server-*" }
      edit_launch_templates = true
    }
  }
}

variable "subnet_ids" {
  description = "Subnets from which instances can reach Systems Manager."
  type        = list(string)
}

module "role" {
  source = "../instance-role"

  name = "amiroll-example-data-source"
}

data "aws_ami" "ubuntu" {
  owners      = ["099720109477"]
  most_recent = true

  filter {
    name   = "name"
    values = ["ubuntu/images/hvm-ssd-gp3/ubuntu-noble-24.04-amd64-server-*"]
  }
}

resource "aws_launch_template" "api" {
  name_prefix   = "api-"
  image_id      = data.aws_ami.ubuntu.id
  instance_type = "t3.micro"

  iam_instance_profile {
    arn = module.role.profile_arn
  }

  metadata_options {
    http_tokens = "required"
  }
}

resource "aws_autoscaling_group" "api" {
  name_prefix         = "api-"
  min_size            = 2
  max_size            = 4
  vpc_zone_identifier = var.subnet_ids

  launch_template {
    id      = aws_launch_template.api.id
    version = aws_launch_template.api.latest_version
  }
}
