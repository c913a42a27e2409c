locals {
  # One reversible path segment, from which amiroll reads the alias back: /golden/web is golden.web.
  escaped = replace(replace(replace(coalesce(var.alias, "/"), "_", "__"), ".", "_."), ":", "_c")
  segment = replace(startswith(local.escaped, "/") ? trimprefix(local.escaped, "/") : "_n${local.escaped}", "/", ".")
  folder  = "/amiroll/pins/${replace(var.workload, "/[^a-zA-Z0-9_.-]/", "-")}"
  name    = "${local.folder}/${var.alias == null ? "_image" : local.segment}"
}

resource "aws_ssm_parameter" "this" {
  name        = local.name
  description = "The AMI that ${var.workload} launches. amiroll moves it to follow ${coalesce(var.alias, "its policy")}."
  type        = "String"
  # EC2 resolves an image at launch only from a parameter of this data type.
  data_type      = "aws:ec2:image"
  insecure_value = try(local.seeds[0], "unused")
  tags           = var.tags

  lifecycle {
    # amiroll owns the value from here on.
    ignore_changes = [insecure_value, value, description]

    precondition {
      condition     = local.exists || (length(local.seeds) == 1 && can(regex("^ami-[0-9a-f]+$", local.seeds[0])))
      error_message = "The pin needs exactly one AMI to start with, and found [${join(", ", local.seeds)}]. Set image to the AMI that ${var.workload} should launch today."
    }
  }
}
