resource "aws_sns_topic" "this" {
  name              = var.name_prefix
  kms_master_key_id = var.kms_key_arn
  tags              = var.tags
}

locals {
  install = { Install = var.name_prefix }

  # Each alarm fires when its metric is above zero in `breaches` of its last `periods`, unless it says otherwise.
  alarm_defaults = { statistic = "Maximum", comparison = "GreaterThanThreshold", threshold = 0, periods = 1, breaches = 1, missing = "notBreaching" }

  alarms = { for name, alarm in merge(
    {
      roller-silent = {
        description = "The roller has not completed a pass for 15 minutes, so nothing is being rolled or watched. Run amiroll doctor, and read the log group /aws/lambda/${local.function_names.roller}."
        namespace   = "amiroll", metric = "Heartbeat", dimensions = local.install
        statistic   = "Sum", comparison = "LessThanThreshold", threshold = 1, periods = 3, breaches = 3, missing = "breaching"
      }
      overdue = {
        description = "A workload has been behind its alias for longer than its policy's deadline, or runs an image older than max_image_age. amiroll status says why."
        namespace   = "amiroll", metric = "Overdue", dimensions = local.install, missing = "ignore"
      }
      action-needed = {
        description = "A workload needs a person: it is blocked, has been rolled back, has stalled, or its launches keep failing. amiroll status says why, and what to do."
        namespace   = "amiroll", metric = "ActionNeeded", dimensions = local.install, missing = "ignore"
      }
      # The gate hands a message that it could not handle back to the queue, which Lambda does not count as an error.
      gate-failing = {
        description = "The gate's calls keep failing, so launches are delayed or go unjudged. Read the log group /aws/lambda/${local.function_names.gate}."
        namespace   = "amiroll", metric = "GateErrors", dimensions = local.install
        statistic   = "Sum", periods = 3, breaches = 2
      }
      failed = {
        description = "A rollout failed and could not be undone. amiroll status says what is left and what to do."
        namespace   = "amiroll", metric = "Failed", dimensions = local.install, missing = "ignore"
      }
    },
    # A refused request counts as an error of control, and whoever sent it has the answer: only a run of them is news.
    {
      for name, function in local.function_names : "${name}-errors" => {
        description = "${function} keeps failing. Read the log group /aws/lambda/${function}."
        namespace   = "AWS/Lambda", metric = "Errors", dimensions = { FunctionName = function }
        statistic   = "Sum", periods = 3, breaches = name == "control" ? 3 : 2
      }
    },
    {
      for name, queue in local.dead_letter_names : "${name}-dead-letters" => {
        description = "Messages for amiroll were not handled. Read them in the queue ${queue}, then purge it."
        namespace   = "AWS/SQS", metric = "ApproximateNumberOfMessagesVisible", dimensions = { QueueName = queue }
      }
    },
  ) : name => merge(local.alarm_defaults, alarm) }
}

resource "aws_cloudwatch_metric_alarm" "this" {
  for_each = { for name, alarm in local.alarms : name => alarm if var.create_alarms }

  alarm_name          = "${var.name_prefix}-${each.key}"
  alarm_description   = each.value.description
  namespace           = each.value.namespace
  metric_name         = each.value.metric
  dimensions          = each.value.dimensions
  statistic           = each.value.statistic
  comparison_operator = each.value.comparison
  threshold           = each.value.threshold
  period              = 300
  evaluation_periods  = each.value.periods
  datapoints_to_alarm = each.value.breaches
  treat_missing_data  = each.value.missing
  alarm_actions       = concat([aws_sns_topic.this.arn], contains(local.notified_alarms, each.key) ? [] : aws_sns_topic.chat[*].arn, var.alarm_actions)
  ok_actions          = concat([aws_sns_topic.this.arn], contains(local.notified_alarms, each.key) ? [] : aws_sns_topic.chat[*].arn, var.alarm_actions)
  tags                = var.tags

  depends_on = [aws_scheduler_schedule.this]
}
