locals {
  # "gate" takes messages that the gate never finished with; "events", those that could not be delivered.
  dead_letter_names = { for name in ["gate", "events"] : name => "${var.name_prefix}-${name}-dead-letters" }
  dead_letter_arns  = { for name, queue in local.dead_letter_names : name => "${local.arn.sqs}:${queue}" }
}

resource "aws_sqs_queue" "gate" {
  name                       = "${var.name_prefix}-gate"
  visibility_timeout_seconds = 90
  kms_master_key_id          = var.kms_key_arn
  sqs_managed_sse_enabled    = var.kms_key_arn == null ? true : null
  tags                       = var.tags

  lifecycle {
    # The resource below owns it.
    ignore_changes = [redrive_policy]
  }
}

# Kept apart from the queue so that the queues, which take minutes to delete, need not go one after the other.
resource "aws_sqs_queue_redrive_policy" "gate" {
  queue_url = aws_sqs_queue.gate.url

  # The gate polls a boot by having its message redelivered, so hundreds of receives are normal.
  redrive_policy = jsonencode({
    deadLetterTargetArn = aws_sqs_queue.dead_letters["gate"].arn
    maxReceiveCount     = 1000
  })
}

resource "aws_sqs_queue" "dead_letters" {
  for_each = local.dead_letter_names

  name                      = each.value
  message_retention_seconds = 14 * 24 * 60 * 60
  kms_master_key_id         = var.kms_key_arn
  sqs_managed_sse_enabled   = var.kms_key_arn == null ? true : null
  tags                      = var.tags
}

resource "aws_sqs_queue_policy" "from_events" {
  for_each = {
    gate         = { url = aws_sqs_queue.gate.url, arn = local.queue_arn, rules = keys(local.gate_rules) }
    dead-letters = { url = aws_sqs_queue.dead_letters["events"].url, arn = local.dead_letter_arns.events, rules = keys(local.rules) }
  }

  queue_url = each.value.url
  policy = jsonencode({
    Version = "2012-10-17"
    Statement = [{
      Effect    = "Allow"
      Principal = { Service = "events.amazonaws.com" }
      Action    = "sqs:SendMessage"
      Resource  = each.value.arn
      Condition = { ArnEquals = { "aws:SourceArn" = [for name in each.value.rules : local.rule_arns[name]] } }
    }]
  })

  # moto, which the tests apply to, drops a queue's policy whenever another attribute is set.
  depends_on = [aws_sqs_queue_redrive_policy.gate]
}

resource "aws_lambda_event_source_mapping" "gate" {
  event_source_arn                   = aws_sqs_queue.gate.arn
  function_name                      = aws_lambda_function.this["gate"].arn
  batch_size                         = 10
  maximum_batching_window_in_seconds = 0
  function_response_types            = ["ReportBatchItemFailures"]
  tags                               = local.has_newer_lambda ? var.tags : null

  # Unlike reserved concurrency, this limit takes nothing from the account's pool, so a new account can have it.
  scaling_config {
    maximum_concurrency = local.gate_concurrency
  }
}
