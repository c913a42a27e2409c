# The roller's changes to stacks and groups, held to those that the policies select. A role's inline policies
# have room for few names, so these are managed policies, each with a share of the names.
locals {
  # An override selects nothing. In a policy a name is exact, even if it holds one of IAM's wildcards.
  selections = [
    for name in keys(var.policies) : merge(local.needs[name], {
      for list in ["groups", "except"] : list => [for each in local.needs[name][list] : replace(each, "/([*?$])/", join("", ["$$", "{$1}"]))]
    }) if local.needs[name].rolls
  ]

  writable_stacks = concat(
    flatten([for selection in local.selections : [for name in selection.stacks : { name = name, except = jsonencode(selection.except) }]]),
    [for name in lookup(var.also_writable, "stacks", []) : { name = name, except = "[]" }],
  )
  writable_tags   = [for selection in local.selections : { tags = tomap(selection.tags), except = jsonencode(selection.except) } if length(selection.tags) > 0]
  writable_groups = concat(flatten(local.selections[*].groups), lookup(var.also_writable, "groups", []))

  # What a statement reaches, by its policy's exceptions. They narrow that policy's own statements, where a Deny
  # would also bind another policy that selects what this one leaves out.
  reach = {
    for except in distinct(concat(["[]"], [for selection in local.selections : jsonencode(selection.except)])) : except => [
      { stacks = { Resource = "${local.arn.cloudformation}:stack/*" }, groups = { Resource = local.any_group_arn }, region = {}, outside = {} },
      {
        stacks  = { NotResource = [for name in jsondecode(except) : "${local.arn.cloudformation}:stack/${name}/*"] }
        groups  = { NotResource = [for name in jsondecode(except) : "${trimsuffix(local.any_group_arn, "*")}${name}"] }
        region  = local.in_region.StringEquals
        outside = { StringNotEquals = { "aws:ResourceTag/aws:cloudformation:stack-name" = jsondecode(except) } }
      },
    ][except == "[]" ? 0 : 1]
  }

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
    local.template_writes,
    {
      for index, stacks in chunklist(local.writable_stacks, 25) : "stacks-${index}" => flatten([
        merge(local.change_stack, {
          Sid       = "ChangeStacks"
          Resource  = [for stack in stacks : "${local.arn.cloudformation}:stack/${stack.name}/*"]
          Condition = local.own_change_sets
        }),
        # A stack's groups have generated names, but carry its name as a tag. A nested stack is ROOT-LOGICALID-RANDOM.
        [for place, except in distinct(stacks[*].except) : merge(local.change_group, local.reach[except].groups, {
          Sid = "ChangeGroupsOfStacks${place == 0 ? "" : place}"
          Condition = merge(local.reach[except].outside, { for operator, region in { StringEquals = local.reach[except].region } : operator => region if except != "[]" }, {
            StringLike = { "aws:ResourceTag/aws:cloudformation:stack-name" = flatten([for stack in stacks : [stack.name, "${stack.name}-*-???????????*"] if stack.except == except]) }
          })
        })],
      ])
    },
    {
      for index, names in chunklist(local.writable_groups, 40) : "groups-${index}" => [
        merge(local.change_group, { Sid = "ChangeGroups", Resource = [for name in names : "${trimsuffix(local.any_group_arn, "*")}${name}"] }),
      ]
    },
    {
      for index, selectors in chunklist(local.writable_tags, 6) : "tags-${index}" => flatten([
        for place, selector in selectors : [
          for tagged in [{ StringEquals = merge(local.reach[selector.except].region, { for key, value in selector.tags : "aws:ResourceTag/${key}" => value }) }] : [
            merge(local.change_stack, local.reach[selector.except].stacks, { Sid = "ChangeTaggedStacks${place}", Condition = merge(tagged, local.own_change_sets) }),
            merge(local.change_group, local.reach[selector.except].groups, { Sid = "ChangeTaggedGroups${place}", Condition = merge(tagged, local.reach[selector.except].outside) }),
          ]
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
