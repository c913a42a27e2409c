# The roller's changes to stacks and groups, held to those that the policies select. A role's inline policies
# have room for few names, so these are managed policies, each with a share of the names.
locals {
  # An override selects nothing. In a policy a name is exact, even if it holds one of IAM's wildcards.
  selections = [
    for name in keys(var.policies) : merge(local.needs[name], {
      for list in ["groups", "except"] : list => [for each in local.needs[name][list] : replace(each, "/([*?$])/", join("", ["$$", "{$1}"]))]
    }) if local.needs[name].rolls
  ]

  # A policy's exceptions need statements of their own, for which unfilled places keep room.
  plain_stacks = concat(flatten([for selection in local.selections : selection.stacks if length(selection.except) == 0]), lookup(var.also_writable, "stacks", []))
  stack_places = flatten([
    [for name in local.plain_stacks : { filled = true, name = name, except = "[]" }],
    [for selection in local.selections : [
      [for _ in range(8) : { filled = false, name = "", except = "" }],
      [for name in selection.stacks : { filled = true, name = name, except = jsonencode(selection.except) }],
    ] if length(selection.except) > 0 && length(selection.stacks) > 0],
  ])
  writable_stacks = [for share in chunklist(local.stack_places, 25) : [for place in share : place if place.filled]]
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
        outside = { StringNotEquals = { (local.stack_tag) = jsondecode(except) } }
      },
    ][except == "[]" ? 0 : 1]
  }

  change_stack = {
    Effect = "Allow"
    Action = ["cloudformation:CancelUpdateStack", "cloudformation:CreateChangeSet", "cloudformation:DeleteChangeSet", "cloudformation:ExecuteChangeSet"]
  }
  own_change_sets = { StringLikeIfExists = { "cloudformation:ChangeSetName" = ["amiroll-*", "arn:*:changeSet/amiroll-*"] } }

  own_group_changes = [
    "autoscaling:CancelInstanceRefresh", "autoscaling:PutLifecycleHook", "autoscaling:StartInstanceRefresh",
    "autoscaling:TerminateInstanceInAutoScalingGroup", "autoscaling:UpdateAutoScalingGroup",
  ]
  # Those, and what CloudFormation does to a group. There is no room to spell them out beside each list of names,
  # so S* is Set, Start and Suspend, and a Deny in permissions_cloudformation.tf holds the roller to its own.
  all_group_changes = [for verb in ["Attach", "Cancel", "Delete", "Enable", "Put", "Resume", "S", "Terminate", "Update"] : "autoscaling:${verb}*"]
  change_group      = { Effect = "Allow", Action = var.stacks_without_service_role ? local.all_group_changes : local.own_group_changes }

  # A stack's groups have generated names, but carry its name as a tag. A nested stack is ROOT-LOGICALID-RANDOM, and
  # ends in eleven or more capitals and digits. IAM can only say what that is not: a later hyphen, or a small letter last.
  stack_tag = "aws:ResourceTag/aws:cloudformation:stack-name"
  not_generated = concat(
    [for after in range(11) : "*-${substr("??????????", 0, after)}"],
    formatlist("*%s", split("", "abcdefghijklmnopqrstuvwxyz")),
  )
  stack_kinds = {
    Stacks = { ending = "", also = {} }
    Nested = { ending = "-*-*", also = { StringNotLike = { (local.stack_tag) = local.not_generated } } }
  }

  writes = merge(
    local.template_writes,
    {
      for index, stacks in local.writable_stacks : "stacks-${index}" => flatten([
        # One condition on the region takes less room than the region and account in each ARN.
        merge(local.change_stack, {
          Sid       = "ChangeStacks"
          Resource  = [for stack in stacks : "arn:${local.partition}:cloudformation:*:*:stack/${stack.name}/*"]
          Condition = merge(local.own_change_sets, local.in_region)
        }),
        [for place, except in distinct(stacks[*].except) : [
          for kind, form in local.stack_kinds : merge(local.change_group, local.reach[except].groups, {
            Sid = "ChangeGroupsOf${kind}${place == 0 ? "" : place}"
            Condition = merge(local.reach[except].outside, { for operator, region in local.in_region : operator => region if except != "[]" }, form.also, {
              StringLike = { (local.stack_tag) = [for stack in stacks : "${stack.name}${form.ending}" if stack.except == except] }
            })
          })
        ]],
      ]) if length(stacks) > 0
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
}
