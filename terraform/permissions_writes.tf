# The roller's changes to stacks and groups, held to those that the policies select. A role's inline policies
# have room for few names, so these are managed policies, each with a share of the names.
locals {
  writable_stacks = concat(flatten(local.rolling[*].stacks), lookup(var.also_writable, "stacks", []))
  writable_tags   = [for needs in local.rolling : needs.tags if length(needs.tags) > 0]
  writable_groups = concat(
    # In a policy a group's name is exact, even if it holds one of IAM's wildcards.
    [for name in flatten(local.rolling[*].groups) : replace(name, "/([*?$])/", join("", ["$$", "{$1}"]))],
    lookup(var.also_writable, "groups", []),
  )

  change_stack = {
    Effect = "Allow"
    Action = ["cloudformation:CancelUpdateStack", "cloudformation:CreateChangeSet", "cloudformation:DeleteChangeSet", "cloudformation:ExecuteChangeSet"]
  }
  own_change_sets = { StringLikeIfExists = { "cloudformation:ChangeSetName" = ["amiroll-*", "arn:*:changeSet/amiroll-*"] } }

  change_group = {
    Effect = "Allow"
    Action = [
      "autoscaling:CancelInstanceRefresh", "autoscaling:PutLifecycleHook", "autoscaling:StartInstanceRefresh",
      "autoscaling:TerminateInstanceInAutoScalingGroup", "autoscaling:UpdateAutoScalingGroup",
    ]
  }

  writes = merge(
    {
      for index, names in chunklist(local.writable_stacks, 25) : "stacks-${index}" => [
        merge(local.change_stack, {
          Sid       = "ChangeStacks"
          Resource  = [for name in names : "${local.arn.cloudformation}:stack/${name}/*"]
          Condition = local.own_change_sets
        }),
        # A stack's groups have generated names, but carry its name as a tag. A nested stack is ROOT-LOGICALID-RANDOM.
        merge(local.change_group, {
          Sid       = "ChangeGroupsOfStacks"
          Resource  = local.any_group_arn
          Condition = { StringLike = { "aws:ResourceTag/aws:cloudformation:stack-name" = flatten([for name in names : [name, "${name}-*-???????????*"]]) } }
        }),
      ]
    },
    {
      for index, names in chunklist(local.writable_groups, 40) : "groups-${index}" => [
        merge(local.change_group, { Sid = "ChangeGroups", Resource = [for name in names : "${trimsuffix(local.any_group_arn, "*")}${name}"] }),
      ]
    },
    {
      for index, selectors in chunklist([for tags in local.writable_tags : tomap(tags)], 6) : "tags-${index}" => flatten([
        for place, tagged in [for tags in selectors : { StringEquals = { for key, value in tags : "aws:ResourceTag/${key}" => value } }] : [
          merge(local.change_stack, { Sid = "ChangeTaggedStacks${place}", Resource = "${local.arn.cloudformation}:stack/*", Condition = merge(tagged, local.own_change_sets) }),
          merge(local.change_group, { Sid = "ChangeTaggedGroups${place}", Resource = local.any_group_arn, Condition = tagged }),
        ]
      ])
    },
  )

  write_policies = { for key, statements in local.writes : key => jsonencode({ Version = "2012-10-17", Statement = statements }) if length(local.rolling) > 0 }
}

resource "aws_iam_policy" "roller_writes" {
  for_each = local.write_policies

  name        = "${local.function_names.roller}-${each.key}-${local.region}"
  path        = var.iam_path
  description = "Lets amiroll's roller change the stacks and groups that its policies select"
  policy      = each.value
  tags        = var.tags

  lifecycle {
    precondition {
      condition     = length(local.write_policies) <= 10 && length(each.value) <= 6144
      error_message = "The selected names do not fit in a role's IAM policies, which hold about 250 stacks or 400 groups with names of 40 characters. Select by tags."
    }
  }
}

resource "aws_iam_role_policy_attachment" "roller_writes" {
  for_each = local.write_policies

  role       = aws_iam_role.function["roller"].name
  policy_arn = aws_iam_policy.roller_writes[each.key].arn
}
