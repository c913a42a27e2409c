locals {
  probe_document = "${var.name_prefix}-probe"

  # A ready_command is fixed in its policy's own document, so that the gate can never choose what runs on an instance.
  ready_commands = merge(
    { (local.probe_document) = "" },
    { for name in keys(var.policies) : "${local.probe_document}-${name}" => local.needs[name].ready_command if local.needs[name].has_command },
    # A workload's name may hold characters that a document's may not.
    {
      for path, override in local.overrides :
      "${local.probe_document}-${override.policy}.${substr(sha256(override.workload), 0, 12)}" => local.needs[path].ready_command
      if override.own_command && local.needs[path].has_command
    },
  )

  # A checkout on Windows may have changed the line ends.
  scripts = { for name in ["probe.sh", "probe.ps1", "report.sh"] : name => replace(file("${path.module}/files/${name}"), "\r\n", "\n") }

  probe_steps = [
    { name = "linux", platform = "Linux", action = "aws:runShellScript", script = "probe.sh", assign = "%s='%s'" },
    { name = "windows", platform = "Windows", action = "aws:runPowerShellScript", script = "probe.ps1", assign = "$env:%s = '%s'" },
  ]
}

resource "aws_ssm_document" "probe" {
  for_each = local.ready_commands

  name            = each.key
  document_type   = "Command"
  document_format = "JSON"
  tags            = var.tags

  content = jsonencode({
    schemaVersion = "2.2"
    description   = "Reports to amiroll whether this instance has finished booting."
    parameters = {
      waitSeconds = { type = "String", description = "How long to wait for the boot to finish.", allowedPattern = "^[0-9]{1,4}$", default = "0" }
      tail        = { type = "String", description = "Whether to send the end of the boot's output.", allowedValues = ["true", "false"], default = "false" }
    }
    mainSteps = [for step in local.probe_steps : {
      name         = step.name
      action       = step.action
      precondition = { StringEquals = ["platformType", step.platform] }
      inputs = {
        timeoutSeconds = "3600"
        runCommand = concat(
          [
            format(step.assign, "AMIROLL_WAIT", "{{ waitSeconds }}"),
            format(step.assign, "AMIROLL_TAIL", "{{ tail }}"),
            format(step.assign, "AMIROLL_READY", base64encode(each.value)),
          ],
          split("\n", local.scripts[step.script]),
        )
      }
    }]
  })
}
