locals {
  table_deletion_policy = var.delete_table_on_destroy ? "Delete" : "Retain"

  table_template = {
    AWSTemplateFormatVersion = "2010-09-09"
    Description              = "amiroll's records: rollouts, verdicts, quarantines and history"
    Resources = {
      Table = {
        Type                = "AWS::DynamoDB::Table"
        DeletionPolicy      = local.table_deletion_policy
        UpdateReplacePolicy = local.table_deletion_policy
        # CloudFormation may take a change of DeletionPolicy alone for no change.
        Metadata = { OnDestroy = local.table_deletion_policy }
        Properties = merge(
          {
            TableName                        = var.name_prefix
            BillingMode                      = "PAY_PER_REQUEST"
            AttributeDefinitions             = [for name in ["pk", "sk"] : { AttributeName = name, AttributeType = "S" }]
            KeySchema                        = [{ AttributeName = "pk", KeyType = "HASH" }, { AttributeName = "sk", KeyType = "RANGE" }]
            TimeToLiveSpecification          = { AttributeName = "expires", Enabled = true }
            PointInTimeRecoverySpecification = { PointInTimeRecoveryEnabled = true }
          },
          { for key in compact([var.kms_key_arn]) : "SSESpecification" => { SSEEnabled = true, SSEType = "KMS", KMSMasterKeyId = key } },
        )
      }
    }
  }

  empty_template = {
    AWSTemplateFormatVersion = "2010-09-09"
    Description              = "Notes that amiroll uses the table of an earlier install"
    Resources                = { Nothing = { Type = "AWS::CloudFormation::WaitConditionHandle" } }
  }
}

# Terraform can only refuse to destroy a table. CloudFormation can let go of one and keep it.
#
# A stack goes by the DeletionPolicy of the last apply, so use_existing_table must never take it, or its table, away.
# The stack is therefore there either way, and on_failure, which only a new stack takes, remembers which way it began.
resource "aws_cloudformation_stack" "table" {
  name          = "${var.name_prefix}-table"
  template_body = var.use_existing_table ? jsonencode(local.empty_template) : jsonencode(local.table_template)
  on_failure    = var.use_existing_table ? "DELETE" : null
  tags          = var.tags

  lifecycle {
    ignore_changes = [on_failure]

    postcondition {
      condition     = !var.use_existing_table || self.on_failure == "DELETE"
      error_message = "This install made its table, and giving it up could delete it. Unset use_existing_table, which is for a new install: this one goes on using the table, and keeps it on destroy unless delete_table_on_destroy is set."
    }

    postcondition {
      condition     = var.use_existing_table || self.on_failure != "DELETE"
      error_message = "This install uses the table of an earlier one, and cannot make another of that name. Set use_existing_table again."
    }
  }
}

data "aws_dynamodb_table" "existing" {
  count = var.use_existing_table ? 1 : 0

  name = var.name_prefix

  lifecycle {
    postcondition {
      condition     = self.hash_key == "pk" && self.range_key == "sk"
      error_message = "The table ${var.name_prefix} is not one of amiroll's: its keys are not pk and sk. Choose another name_prefix, and unset use_existing_table."
    }
  }
}

moved {
  from = aws_cloudformation_stack.table[0]
  to   = aws_cloudformation_stack.table
}
