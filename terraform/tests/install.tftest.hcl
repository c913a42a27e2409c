mock_provider "aws" {
  source = "./tests/mocks"
}

variables {
  package_directory = "tests/packages"
  pass_roles        = ["arn:aws-us-gov:iam::111122223333:role/web"]
  policies          = { weekly = { select = { stacks = ["web"] } } }
}

run "every_option" {
  variables {
    name_prefix              = "patcher"
    tags                     = { owner = "platform" }
    kms_key_arn              = "arn:aws-us-gov:kms:us-gov-west-1:111122223333:key/k"
    permissions_boundary_arn = "arn:aws-us-gov:iam::111122223333:policy/boundary"
    iam_path                 = "/platform/"
    log_retention_days       = 7
    roller_memory_mb         = 2048
    gate_concurrency         = 50
    alarm_actions            = ["arn:aws-us-gov:sns:us-gov-west-1:111122223333:pager"]
    policies = {
      prod = {
        select = { stacks = ["web"] }
        windows = [
          { cron = " cron(0 2 ? * sun  *) ", duration = "4h", timezone = "Europe/Berlin" },
          { cron = "30 1 L * ? *", duration = "1h" },
        ]
        freezes = [{ from = "2026-12-20", until = "2027-01-04", reason = "see {{ticket}}" }]
        gate    = { ready_command = "test \"$(id -u)\" = '0'" }
      }
      quiet = {
        select = { groups = ["batch*"] }
        gate   = { mode = "report", report_roles = ["batch"], log_tail = false, timeout = "3h" }
      }
    }
  }

  assert {
    condition = { for key, schedule in aws_scheduler_schedule.this : key => "${schedule.schedule_expression} ${schedule.schedule_expression_timezone}" } == {
      "tick"   = "rate(1 minute) UTC"
      "prod.0" = "cron(0 2 ? * SUN *) Europe/Berlin"
      "prod.1" = "cron(30 1 L * ? *) UTC"
    }
    error_message = "There must be the tick, and a schedule per window in its zone."
  }

  assert {
    condition     = jsondecode(aws_ssm_parameter.policy["prod"].insecure_value) == var.policies.prod && !strcontains(aws_ssm_parameter.policy["prod"].insecure_value, "{{")
    error_message = "A policy must be stored as given, with no defaults added, in a form that SSM takes."
  }

  assert {
    condition     = jsondecode(aws_ssm_parameter.policy["quiet"].insecure_value).gate.report_roles == ["AROAEXAMPLE"] && aws_iam_role_policy_attachment.self_report["batch"].role == "batch"
    error_message = "A reporting role must be stored by its id, and get its permission."
  }

  assert {
    condition     = keys(output.self_report_cloud_config) == ["quiet"] && can(yamldecode(output.self_report_cloud_config.quiet)) && length(output.self_report_cloud_config.quiet) < 12000
    error_message = "Each report policy must have a cloud-config part that leaves room in 16 KB of user data."
  }

  assert {
    condition = keys(aws_ssm_document.probe) == ["patcher-probe", "patcher-probe-prod"] && alltrue([
      for document in aws_ssm_document.probe : keys(jsondecode(document.content).parameters) == ["tail", "waitSeconds"] &&
      toset(regexall("\\{\\{.*?\\}\\}", document.content)) == toset(["{{ tail }}", "{{ waitSeconds }}"])
    ])
    error_message = "No document may take anything but a number of seconds and a flag."
  }

  assert {
    condition = alltrue([
      for step in jsondecode(aws_ssm_document.probe["patcher-probe-prod"].content).mainSteps :
      endswith(step.inputs.runCommand[2], "'${base64encode(var.policies.prod.gate.ready_command)}'")
    ])
    error_message = "The ready command must be fixed in each step of its policy's document."
  }

  assert {
    condition     = endswith(jsondecode(aws_iam_policy.roller_writes["groups-0"].policy).Statement[0].Resource[0], "/batch$${*}")
    error_message = "A * in a selected group's name must not become a wildcard in IAM."
  }

  assert {
    condition = alltrue([
      for policy in concat(values(aws_iam_role_policy.function)[*].policy, values(aws_iam_policy.roller_writes)[*].policy, values(aws_iam_policy.access)[*].policy) :
      !strcontains(policy, "arn:aws:")
    ])
    error_message = "ARNs must follow the partition."
  }

  assert {
    condition = alltrue([
      for role in concat(values(aws_iam_role.function), [aws_iam_role.scheduler]) :
      role.permissions_boundary == var.permissions_boundary_arn && role.path == "/platform/" && startswith(role.name, "patcher-")
    ])
    error_message = "Each role must have the boundary, the path and the prefix."
  }

  assert {
    condition = toset(concat(
      values(aws_lambda_function.this)[*].kms_key_arn,
      values(aws_cloudwatch_log_group.function)[*].kms_key_id,
      values(aws_sqs_queue.dead_letters)[*].kms_master_key_id,
      [aws_sqs_queue.gate.kms_master_key_id, aws_sns_topic.this.kms_master_key_id],
      [jsondecode(aws_cloudformation_stack.table.template_body).Resources.Table.Properties.SSESpecification.KMSMasterKeyId],
    )) == toset([var.kms_key_arn])
    error_message = "Everything that stores data must use the key."
  }

  assert {
    condition     = alltrue([for group in aws_cloudwatch_log_group.function : group.retention_in_days == 7])
    error_message = "Log groups must have the retention."
  }

  assert {
    condition = { for alarm in aws_cloudwatch_metric_alarm.this : alarm.alarm_name => "${alarm.namespace} ${alarm.metric_name} ${one(values(alarm.dimensions))} ${alarm.comparison_operator} ${alarm.threshold} ${alarm.treat_missing_data}" } == {
      patcher-roller-silent       = "amiroll Heartbeat patcher LessThanThreshold 1 breaching"
      patcher-overdue             = "amiroll Overdue patcher GreaterThanThreshold 0 ignore"
      patcher-action-needed       = "amiroll ActionNeeded patcher GreaterThanThreshold 0 ignore"
      patcher-gate-failing        = "amiroll GateErrors patcher GreaterThanThreshold 0 notBreaching"
      patcher-failed              = "amiroll Failed patcher GreaterThanThreshold 0 ignore"
      patcher-roller-errors       = "AWS/Lambda Errors patcher-roller GreaterThanThreshold 0 notBreaching"
      patcher-gate-errors         = "AWS/Lambda Errors patcher-gate GreaterThanThreshold 0 notBreaching"
      patcher-control-errors      = "AWS/Lambda Errors patcher-control GreaterThanThreshold 0 notBreaching"
      patcher-gate-dead-letters   = "AWS/SQS ApproximateNumberOfMessagesVisible patcher-gate-dead-letters GreaterThanThreshold 0 notBreaching"
      patcher-events-dead-letters = "AWS/SQS ApproximateNumberOfMessagesVisible patcher-events-dead-letters GreaterThanThreshold 0 notBreaching"
    }
    error_message = "The alarms are not the documented ones."
  }

  assert {
    condition     = alltrue([for alarm in aws_cloudwatch_metric_alarm.this : alarm.alarm_actions == toset([output.topic_arn, var.alarm_actions[0]]) && alarm.tags == var.tags])
    error_message = "Each alarm must notify the topic and the extra actions, and have the tags."
  }

  assert {
    condition = (
      length(jsondecode(aws_cloudwatch_dashboard.this[0].dashboard_body).widgets[0].properties.alarms) == length(aws_cloudwatch_metric_alarm.this) &&
      alltrue([for name in ["Behind", "Overdue", "Failed", "Abandoned"] : strcontains(aws_cloudwatch_dashboard.this[0].dashboard_body, jsonencode(["amiroll", name, "Install", "patcher"]))])
    )
    error_message = "The dashboard must show each alarm, and this install's metrics."
  }

  assert {
    condition = (
      aws_lambda_function.this["roller"].memory_size == 2048 && aws_lambda_function.this["control"].memory_size == 2048 &&
      aws_lambda_event_source_mapping.gate.scaling_config[0].maximum_concurrency == 50 && length(aws_lambda_invocation.concurrency) == 0
    )
    error_message = "The functions must have the memory, and the gate the concurrency, that is asked for."
  }

  assert {
    condition     = alltrue([for function in aws_lambda_function.this : length(function.logging_config) == 0]) && aws_lambda_event_source_mapping.gate.tags == null
    error_message = "GovCloud has neither Lambda's logging settings nor tags on an event source mapping."
  }

  assert {
    condition     = jsondecode(aws_iam_policy.access["viewer"].policy).Statement[*].Resource == [["arn:aws-us-gov:lambda:us-gov-west-1:111122223333:function:patcher-control:read-only"]]
    error_message = "A viewer may invoke only the read-only alias."
  }
}

run "defaults" {
  command = plan

  variables {
    pass_roles = []
  }

  expect_failures = [check.pass_roles]

  assert {
    condition = alltrue([
      for table in values(jsondecode(aws_cloudformation_stack.table.template_body).Resources) :
      table.DeletionPolicy == "Retain" && table.Properties.PointInTimeRecoverySpecification.PointInTimeRecoveryEnabled && table.Properties.TimeToLiveSpecification.AttributeName == "expires"
    ])
    error_message = "The table must be kept on destroy, be recoverable, and expire its records."
  }

  assert {
    condition     = jsondecode(aws_lambda_invocation.concurrency[0].input).action == "concurrency"
    error_message = "The gate's limit must follow the account's quota."
  }

  assert {
    condition     = !strcontains(aws_iam_role_policy.function["roller"].policy, "ForAutoScalingRoles")
    error_message = "With no listed role, none may be passed."
  }
}

run "observe_mode_may_change_no_stack_or_group" {
  command = plan

  variables {
    policies                = { trial = { mode = "observe", select = { stacks = ["web"], groups = ["api"], tags = { team = "shop" } } } }
    delete_table_on_destroy = true
  }

  assert {
    condition     = length(aws_iam_policy.roller_writes) == 0 && !can(regex("ssm:PutParameter|ec2:RunInstances|CreateChangeSet|StartInstanceRefresh", aws_iam_role_policy.function["roller"].policy))
    error_message = "An observing install must have no permission to roll."
  }

  assert {
    condition     = jsondecode(aws_cloudformation_stack.table.template_body).Resources.Table.DeletionPolicy == "Delete"
    error_message = "The table must be deleted when that is asked for."
  }
}

run "the_most_named_stacks_fit" {
  command = plan

  variables {
    policies = { for half in ["a", "b"] : half => { select = { stacks = [for n in range(125) : format("%s%039d", half, n)] } } }
  }

  assert {
    condition     = length(aws_iam_policy.roller_writes) == 10
    error_message = "The names must be spread over managed policies, within IAM's limits."
  }
}

run "five_hundred_roles_fit_beside_the_longest_settings" {
  command = plan

  variables {
    name_prefix        = "a-prefix-of-thirty-two-character"
    kms_key_arn        = "arn:aws-us-gov:kms:us-gov-west-1:111122223333:key/mrk-1234abcd12ab34cd56ef1234567890ab"
    chat               = {}
    pass_roles         = [for n in range(500) : format("arn:aws-us-gov:iam::111122223333:role/team/%064d", n)]
    template_locations = ["cdk-*-assets-111122223333-us-gov-west-1", "artifacts/templates"]
    policies           = { for n in range(5) : "p${n}" => { select = { stacks = ["web-${n}"], except = n < 2 ? ["batch-${n}"] : [] }, publish_to = "/proved/images/web-${n}" } }
  }

  assert {
    condition     = length(aws_iam_policy.roller_writes) == 10 && length(jsonencode(local.late_statements.roller)) + 50 <= local.late_room
    error_message = "The roles must fit, and the room that the plan keeps for a key and roles must be enough."
  }
}

run "too_many_roles_are_refused" {
  command = plan

  variables {
    pass_roles = [for n in range(501) : "arn:aws-us-gov:iam::111122223333:role/${n}"]
  }

  expect_failures = [aws_iam_role_policy.function]
}

run "names_that_are_too_long_are_refused" {
  command = plan

  variables {
    also_writable = { groups = [for n in range(40) : format("%0200d", n)] }
  }

  expect_failures = [aws_iam_policy.roller_writes]
}

run "no_metrics_by_policy" {
  command = plan

  variables {
    metrics = "install"
  }

  assert {
    condition     = alltrue([for function in aws_lambda_function.this : function.environment[0].variables.AMIROLL_METRICS == "install"])
    error_message = "Each function must be told which metrics to publish."
  }

  assert {
    condition     = !strcontains(jsonencode(local.graph_widgets), "Policy") && length(local.graph_widgets) == length(local.graphs) - 1
    error_message = "The dashboard must lose only its graph by policy."
  }
}

run "an_inline_policy_that_is_too_long_is_refused" {
  command = plan

  variables {
    template_locations = [for n in range(60) : format("bucket-%050d", n)]
  }

  expect_failures = [aws_iam_role_policy.function]
}
