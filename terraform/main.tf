data "aws_partition" "current" {}
data "aws_region" "current" {}
data "aws_caller_identity" "current" {}

locals {
  partition = data.aws_partition.current.partition
  region    = data.aws_region.current.region
  account   = data.aws_caller_identity.current.account_id

  # GovCloud and China get Lambda's features late: its logging settings, and tags on an event source mapping.
  has_newer_lambda = local.partition == "aws"

  hook_name = "amiroll-gate"

  # ARNs are spelt out, not read from the resources, so that the first plan shows every IAM policy in full.
  arn = {
    for service in ["autoscaling", "cloudformation", "cloudwatch", "dynamodb", "ec2", "elasticloadbalancing", "events", "lambda", "logs", "scheduler", "sns", "sqs", "ssm"] :
    service => "arn:${local.partition}:${service}:${local.region}:${local.account}"
  }
  function_names = { for name in ["roller", "gate", "control"] : name => "${var.name_prefix}-${name}" }
  function_arns  = { for name, function in local.function_names : name => "${local.arn.lambda}:function:${function}" }
  table_arn      = "${local.arn.dynamodb}:table/${var.name_prefix}"
  queue_arn      = "${local.arn.sqs}:${var.name_prefix}-gate"
  queue_url      = "https://sqs.${local.region}.${data.aws_partition.current.dns_suffix}/${local.account}/${var.name_prefix}-gate"
  topic_arn      = "${local.arn.sns}:${var.name_prefix}"
  chat_arns      = var.chat == null ? [] : ["${local.topic_arn}-chat"]
}
