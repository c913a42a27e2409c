# CloudFormation answers a Fn::GetAtt by reading the resource: as the caller, in a stack with no service role.
# These reads return configuration, and no secret or data. A test holds them equal to the table in
# internal/binding/attribute_reads.go, by which amiroll flags any other.
locals {
  attribute_reads = [
    "cloudwatch:ListTagsForResource",
    "dynamodb:Describe*",
    "dynamodb:GetResourcePolicy",
    "dynamodb:ListTagsOfResource",
    "ecs:DescribeServices",
    "elasticache:DescribeCacheClusters",
    "elasticache:DescribeReplicationGroups",
    "elasticache:ListTagsForResource",
    "elasticfilesystem:Describe*",
    "events:DescribeEventBus",
    "events:DescribeRule",
    "events:ListTagsForResource",
    "events:ListTargetsByRule",
    "iam:GetInstanceProfile",
    "iam:GetRole",
    "iam:GetRolePolicy",
    "iam:ListAttachedRolePolicies",
    "iam:ListRolePolicies",
    "kms:DescribeKey",
    "kms:GetKeyPolicy",
    "kms:GetKeyRotationStatus",
    "kms:ListResourceTags",
    "logs:DescribeIndexPolicies",
    "logs:DescribeLogGroups",
    "logs:DescribeResourcePolicies",
    "logs:GetDataProtectionPolicy",
    "logs:ListTagsForResource",
    "rds:DescribeDBClusters",
    "rds:DescribeDBInstances",
    "sns:GetDataProtectionPolicy",
    "sns:GetTopicAttributes",
    "sns:ListSubscriptionsByTopic",
    "sns:ListTagsForResource",
    "sqs:GetQueueAttributes",
    "sqs:ListQueueTags",
    "ssm:ListAssociations",
    "ssm:ListTagsForResource",
  ]

  attribute_statements = [{
    Sid       = "ForAttributes"
    Effect    = "Allow"
    Action    = distinct(concat(local.attribute_reads, var.attribute_reads))
    Resource  = "*"
    Condition = { StringEquals = local.by_cloudformation }
  }]
}
