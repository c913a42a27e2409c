locals {
  functions = {
    roller = {
      description = "Follows AMI aliases and rolls groups in their windows"
      timeout     = 300
      memory      = var.roller_memory_mb
      statements  = local.roller_statements
    }
    gate = {
      description = "Holds new instances until cloud-init has finished"
      timeout     = 60
      memory      = 256
      statements  = local.gate_statements
    }
    control = {
      description = "Answers operators' requests"
      timeout     = 300
      memory      = max(512, var.roller_memory_mb) # Its plan reads all that the roller does.
      statements  = local.control_statements
    }
  }
}

resource "aws_cloudwatch_log_group" "function" {
  for_each = local.function_names

  name              = "/aws/lambda/${each.value}"
  retention_in_days = var.log_retention_days
  kms_key_id        = var.kms_key_arn
  tags              = var.tags
}

resource "aws_lambda_function" "this" {
  for_each = local.function_names

  function_name    = each.value
  description      = local.functions[each.key].description
  role             = aws_iam_role.function[each.key].arn
  runtime          = "provided.al2023"
  architectures    = ["arm64"]
  handler          = "bootstrap"
  filename         = local.packages[each.key].file
  source_code_hash = local.packages[each.key].hash
  timeout          = local.functions[each.key].timeout
  memory_size      = local.functions[each.key].memory
  kms_key_arn      = var.kms_key_arn
  tags             = var.tags

  environment {
    variables = merge({
      AMIROLL_PREFIX    = var.name_prefix
      AMIROLL_TABLE     = var.name_prefix
      AMIROLL_QUEUE_URL = local.queue_url
      AMIROLL_TOPIC_ARN = local.topic_arn
      AMIROLL_ROLLER    = local.function_names.roller
      AMIROLL_METRICS   = var.metrics
      AMIROLL_TIMEOUT   = "${local.functions[each.key].timeout}s"
    }, local.chat_settings)
  }

  # Without this, the lines go to the same log group as key=value text.
  dynamic "logging_config" {
    for_each = local.has_newer_lambda ? ["JSON"] : []

    content {
      log_format = logging_config.value
      log_group  = aws_cloudwatch_log_group.function[each.key].name
    }
  }

  # The first invocation can come at once, and needs its permissions and its table.
  depends_on = [
    aws_cloudformation_stack.table,
    aws_cloudwatch_log_group.function,
    aws_iam_role_policy.function,
    data.aws_dynamodb_table.existing,
    terraform_data.build,
  ]
}
