# A stack with no service role is updated with the caller's permissions. These work only through CloudFormation.
# Its changes to groups are granted with the roller's own, on the same groups, in permissions_writes.tf.
locals {
  by_cloudformation = { "aws:CalledViaFirst" = "cloudformation.amazonaws.com" }

  read_templates = [for _ in range(min(1, length(var.template_locations))) : {
    Sid       = "ForNestedTemplates"
    Effect    = "Allow"
    Action    = "s3:GetObject"
    Resource  = [for location in var.template_locations : "arn:${local.partition}:s3:::${trimsuffix(location, "/")}/*"]
    Condition = { StringEquals = local.by_cloudformation }
  }]

  cloudformation_statements = concat(local.read_templates, [
    {
      Sid    = "ForCloudFormation"
      Effect = "Allow"
      Action = [
        # A group that is being made has no tags yet by which IAM could know it, and a launch configuration never has.
        "autoscaling:CreateAutoScalingGroup",
        "autoscaling:CreateLaunchConfiguration",
        "autoscaling:CreateOrUpdateTags",
        "autoscaling:DeleteLaunchConfiguration",
        "autoscaling:Describe*",
        "cloudformation:CancelUpdateStack",
        "cloudformation:CreateChangeSet",
        "cloudformation:DeleteChangeSet",
        "cloudformation:ExecuteChangeSet",
        "cloudformation:UpdateStack",
        "cloudwatch:GetMetricData",
        "cloudwatch:PutMetricAlarm",
        "cloudwatch:TagResource",
        "cloudwatch:UntagResource",
        "ec2:CreateLaunchTemplateVersion",
        "ec2:DeleteLaunchTemplateVersions",
        "ec2:Describe*",
        "ec2:Get*",
        "elasticloadbalancing:Describe*",
        "managed-fleets:Get*",
        "ssm:Get*",
        "vpc-lattice:DeregisterTargets",
        "vpc-lattice:GetTargetGroup",
        "vpc-lattice:ListTargets",
        "vpc-lattice:RegisterTargets",
      ]
      Resource  = "*"
      Condition = { StringEquals = merge(local.by_cloudformation, local.in_region.StringEquals) }
    },
    {
      Sid       = "ForServiceLinkedRoles"
      Effect    = "Allow"
      Action    = "iam:PassRole"
      Resource  = "arn:${local.partition}:iam::${local.account}:role/aws-service-role/autoscaling.amazonaws.com/*"
      Condition = { StringEquals = local.by_cloudformation }
    },
    # This takes back from the roller's own code what local.change_group grants for CloudFormation's sake.
    {
      Sid       = "OnlyCloudFormationReshapesGroups"
      Effect    = "Deny"
      NotAction = concat(local.own_group_changes, [local.detach_hooks.Action, "autoscaling:Describe*"])
      Resource  = local.any_group_arn
      Condition = { StringNotEquals = local.by_cloudformation }
    },
  ])
}
