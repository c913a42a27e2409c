locals {
  # The roller reads the clock itself, so a schedule only says "look now".
  schedules = merge(
    { tick = { expression = "rate(1 minute)", timezone = "UTC", trigger = "tick", description = "Moves rollouts on, and surveys the fleet" } },
    {
      for key, window in module.policies.windows : key => {
        expression  = "cron(${window.cron})"
        timezone    = window.timezone
        trigger     = "window"
        description = "Opens a window of the policy ${window.policy}"
      }
    },
  )
}

resource "aws_scheduler_schedule_group" "this" {
  name = var.name_prefix
  tags = var.tags
}

resource "aws_scheduler_schedule" "this" {
  for_each = local.schedules

  name                         = length(each.key) <= 64 ? each.key : "${substr(each.key, 0, 55)}-${substr(sha1(each.key), 0, 8)}"
  group_name                   = aws_scheduler_schedule_group.this.name
  description                  = each.value.description
  schedule_expression          = each.value.expression
  schedule_expression_timezone = each.value.timezone

  flexible_time_window {
    mode = "OFF"
  }

  target {
    arn      = aws_lambda_function.this["roller"].arn
    role_arn = aws_iam_role.scheduler.arn
    input    = jsonencode({ trigger = each.value.trigger })

    retry_policy {
      maximum_event_age_in_seconds = 300
      maximum_retry_attempts       = 3
    }

    dead_letter_config {
      arn = aws_sqs_queue.dead_letters["events"].arn
    }
  }

  depends_on = [aws_iam_role_policy.scheduler, aws_sns_topic.this, aws_sns_topic.chat, aws_sqs_queue.gate]
}

resource "aws_iam_role" "scheduler" {
  name                 = "${var.name_prefix}-scheduler-${local.region}"
  path                 = var.iam_path
  permissions_boundary = var.permissions_boundary_arn
  tags                 = var.tags

  assume_role_policy = jsonencode({
    Version = "2012-10-17"
    Statement = [{
      Effect    = "Allow"
      Action    = "sts:AssumeRole"
      Principal = { Service = "scheduler.amazonaws.com" }
      Condition = { StringEquals = { "aws:SourceAccount" = local.account } }
    }]
  })
}

resource "aws_iam_role_policy" "scheduler" {
  name = "amiroll"
  role = aws_iam_role.scheduler.name
  policy = jsonencode({
    Version = "2012-10-17"
    Statement = concat(local.key_use.sender, [
      { Effect = "Allow", Action = "lambda:InvokeFunction", Resource = local.function_arns.roller },
      { Effect = "Allow", Action = "sqs:SendMessage", Resource = local.dead_letter_arns.events },
    ])
  })
}

# The next tick repeats whatever a failed or throttled pass left undone, so retries would only pile up.
resource "aws_lambda_function_event_invoke_config" "roller" {
  function_name                = aws_lambda_function.this["roller"].function_name
  maximum_retry_attempts       = 0
  maximum_event_age_in_seconds = 300
}
