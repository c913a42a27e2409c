locals {
  functions = {
    roller = {
      description = "Follows AMI aliases and rolls groups in their windows"
      timeout     = 300
      memory      = 512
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
      memory      = 512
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

resource "aws_iam_role" "function" {
  for_each = local.function_names

  # IAM names are global, and each region has its own install.
  name                 = "${each.value}-${local.region}"
  path                 = var.iam_path
  permissions_boundary = var.permissions_boundary_arn
  tags                 = var.tags

  assume_role_policy = jsonencode({
    Version   = "2012-10-17"
    Statement = [{ Effect = "Allow", Action = "sts:AssumeRole", Principal = { Service = "lambda.amazonaws.com" } }]
  })
}

resource "aws_iam_role_policy" "function" {
  for_each = local.function_names

  name = "amiroll"
  role = aws_iam_role.function[each.key].name
  policy = jsonencode({
    Version = "2012-10-17"
    Statement = concat(local.functions[each.key].statements, local.key_use.function, [{
      Sid      = "ForLambdaLogs"
      Effect   = "Allow"
      Action   = ["logs:CreateLogStream", "logs:PutLogEvents"]
      Resource = "${local.arn.logs}:log-group:/aws/lambda/${each.value}:*"
    }])
  })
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

  logging_config {
    log_format = "JSON"
    log_group  = aws_cloudwatch_log_group.function[each.key].name
  }

  # The first invocation can come at once, and needs its permissions and its table.
  depends_on = [
    aws_cloudformation_stack.table,
    aws_iam_role_policy.function,
    aws_iam_role_policy_attachment.roller_writes,
    data.aws_dynamodb_table.existing,
    terraform_data.build,
  ]
}
