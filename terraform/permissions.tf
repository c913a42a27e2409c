# What the three roles share. A statement whose Sid starts with "For" serves AWS itself, acting with the
# function's permissions. Every other action is one that the function's own code calls, and a test holds that.
locals {
  parameter_arn = "${local.arn.ssm}:parameter"
  any_group_arn = "${local.arn.autoscaling}:autoScalingGroup:*:autoScalingGroupName/*"
  in_region     = { StringEquals = { "aws:RequestedRegion" = local.region } }

  read_policies = {
    Sid      = "ReadPolicies"
    Effect   = "Allow"
    Action   = "ssm:GetParametersByPath"
    Resource = ["${local.parameter_arn}/amiroll/policies", "${local.parameter_arn}/amiroll/policies/*"]
  }

  # Which stacks and groups a policy reaches is known only once they have been read, so reads are not scoped.
  # control's plan is the roller's pass without its writes, and reads the same.
  read_fleet = [
    local.read_policies,
    {
      Sid    = "ReadFleet"
      Effect = "Allow"
      Action = [
        "autoscaling:DescribeAutoScalingGroups",
        "autoscaling:DescribeInstanceRefreshes",
        "autoscaling:DescribeLaunchConfigurations",
        "autoscaling:DescribeLifecycleHooks",
        "autoscaling:DescribeScalingActivities",
        "autoscaling:DescribeWarmPool",
        "cloudformation:DescribeChangeSet",
        "cloudformation:DescribeStackEvents",
        "cloudformation:DescribeStacks",
        "cloudformation:GetTemplate",
        "cloudformation:ListChangeSets",
        "cloudformation:ListStackResources",
        "cloudformation:ListStacks",
        "cloudwatch:DescribeAlarmHistory",
        "cloudwatch:DescribeAlarms",
        "ec2:DescribeImages",
        "ec2:DescribeInstanceTypes",
        "ec2:DescribeInstances",
        "ec2:DescribeLaunchTemplateVersions",
        "ec2:DescribeLaunchTemplates",
        "ecs:DescribeCapacityProviders",
        "ecs:DescribeClusters",
        "ecs:DescribeContainerInstances",
        "ecs:ListClusters",
        "ecs:ListContainerInstances",
        "elasticloadbalancing:DescribeInstanceHealth",
        "elasticloadbalancing:DescribeTargetHealth",
        "ssm:GetParameters",
      ]
      Resource  = "*"
      Condition = local.in_region
    },
    # Any parameter may be an alias, and the default SSM key would let whoever can read one decrypt the secrets too.
    {
      Sid      = "NeverDecryptParameters"
      Effect   = "Deny"
      Action   = "kms:Decrypt"
      Resource = "*"
      Condition = {
        StringLike      = { "kms:EncryptionContext:PARAMETER_ARN" = "*" }
        StringNotEquals = { "aws:CalledViaFirst" = "cloudformation.amazonaws.com" }
      }
    },
  ]

  # IAM has no condition on a hook's name, and a group needs this most once it has left its policy.
  detach_hooks = {
    Sid      = "DetachHooks"
    Effect   = "Allow"
    Action   = "autoscaling:DeleteLifecycleHook"
    Resource = local.any_group_arn
  }

  # A rehearsal may be under way when a stack's other grants go, with its policy or to observe mode.
  # The roller's inline policy is nearly full, so this has no Sid, and one pattern serves for a name and an ARN.
  delete_rehearsals = {
    Effect    = "Allow"
    Action    = "cloudformation:DeleteChangeSet"
    Resource  = "${local.arn.cloudformation}:stack/*"
    Condition = { StringLike = { "cloudformation:ChangeSetName" = "*amiroll-rehearsal-*" } }
  }

  ask_gate = { Sid = "AskGate", Effect = "Allow", Action = "sqs:SendMessage", Resource = local.queue_arn }
  notify   = { Sid = "Notify", Effect = "Allow", Action = "sns:Publish", Resource = concat([local.topic_arn], local.chat_arns) }

  # The partitions of internal/store/keys.go that each function may touch, by action.
  partitions = {
    roller = {
      BatchGetItem = ["state"]
      GetItem      = ["agenda", "cache", "card", "orders"]
      Query        = ["cache", "orders", "state", "verdict#*"]
      PutItem      = ["cache", "card", "history", "state"]
      UpdateItem   = ["agenda"]
      DeleteItem   = ["card", "state"]
    }
    gate = {
      BatchGetItem = ["boot#*", "card", "orders"]
      GetItem      = ["boot#*", "card", "orders", "verdict#*"]
      PutItem      = ["boot#*", "verdict#*"]
    }
    control = {
      BatchGetItem = ["state"]
      GetItem      = ["agenda", "boot#*", "card", "install", "orders", "requests"]
      Query        = ["cache", "history", "orders", "requests", "state", "verdict#*"]
      PutItem      = ["orders", "requests"]
      UpdateItem   = ["agenda"]
    }
  }

  table_statements = {
    for function, actions in local.partitions : function => [
      for action, partitions in actions : {
        Effect    = "Allow"
        Action    = "dynamodb:${action}"
        Resource  = local.table_arn
        Condition = { "ForAllValues:StringLike" = { "dynamodb:LeadingKeys" = partitions } }
      }
    ]
  }

  key_use = {
    for user, services in { function = ["dynamodb", "sns", "sqs"], sender = ["sqs"] } : user => [
      for key in compact([var.kms_key_arn]) : {
        Sid       = "ForEncryption"
        Effect    = "Allow"
        Action    = ["kms:Decrypt", "kms:GenerateDataKey"]
        Resource  = key
        Condition = { StringLike = { "kms:ViaService" = [for service in services : "${service}.${local.region}.*"] } }
      }
    ]
  }

  key_use_for_logs = [
    for key in compact([var.kms_key_arn]) : {
      Sid       = "ForEncryptedLogs"
      Effect    = "Allow"
      Action    = ["kms:Decrypt", "kms:DescribeKey", "kms:Encrypt", "kms:GenerateDataKey*", "kms:ReEncrypt*"]
      Resource  = key
      Condition = { StringLike = { "kms:ViaService" = "logs.${local.region}.*" } }
    }
  ]
}
