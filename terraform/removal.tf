# On destroy, control detaches the hooks that amiroll attached, or fails and lists the inline hooks that would
# leave a group unable to scale. Replacing this resource would detach them too, so its arguments never vary
# within an install.
resource "aws_lambda_invocation" "detach_on_destroy" {
  function_name   = local.function_names.control
  lifecycle_scope = "CRUD"
  input           = jsonencode({ action = "detach", reason = "terraform destroy" })

  # Terraform destroys what this depends on only after it, so a refusal leaves the whole install working.
  depends_on = [
    aws_cloudwatch_dashboard.this,
    aws_cloudwatch_event_target.this,
    aws_cloudwatch_metric_alarm.this,
    aws_dynamodb_table_item.pass_roles,
    aws_iam_policy.access,
    aws_iam_role_policy_attachment.self_report,
    aws_lambda_alias.read_only,
    aws_lambda_event_source_mapping.gate,
    aws_lambda_function_event_invoke_config.roller,
    aws_scheduler_schedule.this,
    aws_sqs_queue_redrive_policy.gate,
    aws_ssm_document.probe,
    aws_ssm_parameter.policy,
  ]
}

# These are destroyed first, and leave the one above to fail if they have not finished.
module "removal" {
  source = "./modules/removal"

  control_function = local.function_names.control

  depends_on = [aws_lambda_invocation.detach_on_destroy]
}
