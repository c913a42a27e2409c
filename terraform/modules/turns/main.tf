# Sends up to four requests, each after the one before has been answered.
resource "aws_lambda_invocation" "first" {
  count = length(var.requests) > 0 ? 1 : 0

  function_name   = var.function
  qualifier       = var.qualifier
  lifecycle_scope = var.lifecycle_scope
  input           = var.requests[0]
  triggers        = var.triggers
}

resource "aws_lambda_invocation" "second" {
  count = length(var.requests) > 1 ? 1 : 0

  function_name   = var.function
  qualifier       = var.qualifier
  lifecycle_scope = var.lifecycle_scope
  input           = var.requests[1]
  triggers        = var.triggers

  depends_on = [aws_lambda_invocation.first]
}

resource "aws_lambda_invocation" "third" {
  count = length(var.requests) > 2 ? 1 : 0

  function_name   = var.function
  qualifier       = var.qualifier
  lifecycle_scope = var.lifecycle_scope
  input           = var.requests[2]
  triggers        = var.triggers

  depends_on = [aws_lambda_invocation.second]
}

resource "aws_lambda_invocation" "fourth" {
  count = length(var.requests) > 3 ? 1 : 0

  function_name   = var.function
  qualifier       = var.qualifier
  lifecycle_scope = var.lifecycle_scope
  input           = var.requests[3]
  triggers        = var.triggers

  depends_on = [aws_lambda_invocation.third]
}
