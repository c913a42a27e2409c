output "control_function" {
  description = "The function that takes requests. A module that reads this waits until the whole install is working."
  value       = aws_lambda_invocation.detach_on_destroy.function_name

  depends_on = [module.removal]
}

output "read_only_arn" {
  description = "The alias of control that refuses changes."
  value       = aws_lambda_alias.read_only.arn
}

output "launch_hook" {
  description = "The gate's hook, to declare inline so that it also holds a group's first instances. A group that reads this is created after the gate, and destroyed before it."
  value = {
    name                 = local.hook_name
    lifecycle_transition = "autoscaling:EC2_INSTANCE_LAUNCHING"
    default_result       = "ABANDON"
    heartbeat_timeout    = 900
  }

  depends_on = [module.removal]
}

output "topic_arn" {
  description = "The SNS topic for notifications and alarms. Subscribe to it."
  value       = aws_sns_topic.this.arn
}

output "chat_topic_arn" {
  description = "The SNS topic to map a Slack or Teams channel to; null unless chat is set."
  value       = one(aws_sns_topic.chat[*].arn)
}

output "viewer_policy_arn" {
  description = "An IAM policy that allows status, plan, history, report, doctor and wait."
  value       = aws_iam_policy.access["viewer"].arn
}

output "operator_policy_arn" {
  description = "An IAM policy that allows every request."
  value       = aws_iam_policy.access["operator"].arn
}

output "role_names" {
  description = "The roles of roller, gate and control, for attaching a permission that status names as missing."
  value       = { for name, role in aws_iam_role.function : name => role.name }
}

output "table_name" {
  description = "The DynamoDB table."
  value       = var.name_prefix
}

output "queue_url" {
  description = "The gate's queue."
  value       = aws_sqs_queue.gate.url
}

output "self_report_cloud_config" {
  description = "For each policy whose gate.mode is report, and as POLICY.overrides.WORKLOAD for each such override: a text/cloud-config part that makes an instance report its own boot. Make it the last cloud-config part of the user data."
  value       = local.self_report_parts

  depends_on = [module.removal]
}

output "self_report_policy_json" {
  description = "The permission that a self-reporting instance needs. The module attaches it to each role in gate.report_roles."
  value       = local.self_report_policy
}
