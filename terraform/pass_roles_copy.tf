# doctor compares the instances' roles with this copy. The roller's IAM policies have none while every policy only
# observes, and a function's environment holds only 4 KB.
resource "aws_dynamodb_table_item" "pass_roles" {
  table_name = var.name_prefix
  hash_key   = "pk"
  range_key  = "sk"

  item = jsonencode({
    pk   = { S = "install" }
    sk   = { S = "pass-roles" }
    fmt  = { N = "1" }
    rev  = { N = "1" }
    body = { S = jsonencode(var.pass_roles) }
  })

  depends_on = [aws_cloudformation_stack.table, data.aws_dynamodb_table.existing]
}
