locals {
  control_statements = concat(local.read_fleet, local.table_statements.control, [
    local.ask_gate,
    local.detach_hooks,
    # Deleting a hook would abandon the instances that it holds, so an uninstall answers for them first.
    { Sid = "ReleaseInstances", Effect = "Allow", Action = "autoscaling:CompleteLifecycleAction", Resource = local.any_group_arn },
    # doctor finds the role in each instance profile. IAM is global, so this cannot be held to the region.
    { Sid = "ReadInstanceProfiles", Effect = "Allow", Action = "iam:ListInstanceProfiles", Resource = "*" },
    { Sid = "ReadConcurrency", Effect = "Allow", Action = ["lambda:GetAccountSettings", "lambda:ListEventSourceMappings"], Resource = "*", Condition = local.in_region },
    { Sid = "WakeRoller", Effect = "Allow", Action = "lambda:InvokeFunction", Resource = local.function_arns.roller },
  ])
}
