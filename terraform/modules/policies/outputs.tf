output "checked" {
  description = "The policies as given. Reading this makes a plan fail on any mistake in them."
  value       = var.policies

  # Keys are known at plan time even where a value is not, so they are checked apart.
  precondition {
    condition     = length(compact(local.key_mistakes)) == 0
    error_message = "Correct the policies:\n${join("\n", formatlist("  %s", compact(local.key_mistakes)))}"
  }

  precondition {
    condition     = length(local.mistakes) == 0
    error_message = "Correct the policies:\n${join("\n", formatlist("  %s", local.mistakes))}"
  }
}

output "windows" {
  description = "Each window's policy, six cron fields and time zone, by a key such as prod.0."
  value       = { for path, window in local.windows : replace(path, "/windows\\[(\\d+)\\]$/", "$1") => window }
}

output "needs" {
  description = "By policy, and by POLICY.overrides.WORKLOAD for each override, the settings that decide permissions and documents."
  value = {
    for name, root in local.roots : name => {
      rolls         = root.mode != "observe"
      stacks        = local.lists["${name}.select.stacks"]
      groups        = local.lists["${name}.select.groups"]
      tags          = { for key in try(keys(local.tags[name]), []) : key => try(tostring(local.tags[name][key]), "") }
      except        = local.lists["${name}.select.except"]
      edits         = contains(["true", "\"true\""], jsonencode(root.edit_launch_templates))
      publish_to    = try(coalesce(tostring(root.publish_to)), "")
      has_command   = local.fields["${name}.gate.ready_command"].value != null && local.fields["${name}.gate.ready_command"].value != ""
      ready_command = try(trimspace(replace(local.fields["${name}.gate.ready_command"].value, "\r\n", "\n")), "")
      self_reports  = local.fields["${name}.gate.mode"].value == "report"
      report_roles  = local.lists["${name}.gate.report_roles"]
      log_tail      = try(coalesce(tobool(local.fields["${name}.gate.log_tail"].value), true), true)

      gate_timeout_seconds = lookup(local.seconds, "${name}.gate.timeout", 0)
    }
  }
}

output "overrides" {
  description = "By its key in needs: each override's policy and workload, and whether it states a ready_command and report_roles of its own."
  value = {
    for path, override in local.overrides : path => {
      policy      = override.policy
      workload    = override.workload
      own_command = local.layers["${path}.gate"].own.ready_command != null
      own_roles   = local.layers["${path}.gate"].own.report_roles != null
    }
  }
}
