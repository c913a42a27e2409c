# The provider cannot ask Lambda for the account's concurrency, and Service Quotas would take a new permission in every plan.
# So control asks, during the apply. The answer stays in the state until the functions are next upgraded.
resource "aws_lambda_invocation" "concurrency" {
  count = var.gate_concurrency == null ? 1 : 0

  function_name = aws_lambda_function.this["control"].function_name
  input         = jsonencode({ action = "concurrency" })
  triggers      = { code = local.packages.control.hash }
}

locals {
  gate_concurrency = var.gate_concurrency != null ? var.gate_concurrency : jsondecode(aws_lambda_invocation.concurrency[0].result).gate_concurrency
}
