# Another partition than the usual one, so that a hard-coded "arn:aws:" shows.
mock_data "aws_partition" {
  defaults = { partition = "aws-us-gov", dns_suffix = "amazonaws.com" }
}

mock_data "aws_region" {
  defaults = { region = "us-gov-west-1" }
}

mock_data "aws_caller_identity" {
  defaults = { account_id = "111122223333" }
}

mock_data "aws_iam_role" {
  defaults = { unique_id = "AROAEXAMPLE" }
}

mock_resource "aws_iam_role" {
  defaults = { arn = "arn:aws-us-gov:iam::111122223333:role/mock" }
}

mock_resource "aws_iam_policy" {
  defaults = { arn = "arn:aws-us-gov:iam::111122223333:policy/mock" }
}

mock_resource "aws_lambda_function" {
  defaults = { arn = "arn:aws-us-gov:lambda:us-gov-west-1:111122223333:function:mock" }
}

mock_resource "aws_sqs_queue" {
  defaults = { arn = "arn:aws-us-gov:sqs:us-gov-west-1:111122223333:mock" }
}

mock_resource "aws_sns_topic" {
  defaults = { arn = "arn:aws-us-gov:sns:us-gov-west-1:111122223333:mock" }
}

mock_resource "aws_cloudwatch_event_rule" {
  defaults = { arn = "arn:aws-us-gov:events:us-gov-west-1:111122223333:rule/mock" }
}

mock_resource "aws_lambda_invocation" {
  defaults = { result = "{\"gate_concurrency\": 35}" }
}
