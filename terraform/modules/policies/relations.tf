# Rules that span several values. Where one of the values is itself wrong, fields.tf says so and these pass.
locals {
  policy_mistakes = flatten([
    for name, root in local.roots : [
      length(local.lists["${name}.select.stacks"]) + length(local.lists["${name}.select.groups"]) + try(length(keys(local.tags[name])), 0) > 0 ? "" :
      "${name}.select: it selects nothing. Give stacks, groups or tags, such as { stacks = [\"web\"] }.",

      [for excepted in local.lists["${name}.select.except"] :
        contains(concat(local.lists["${name}.select.stacks"], local.lists["${name}.select.groups"]), excepted) ?
        "${name}.select.except: ${jsonencode(excepted)} is also selected by name. Keep it in one of the lists." : "" if excepted != null
      ],

      try(root.publish_to != "" && trimprefix(root.publish_to, "/") == trimprefix(root.alias, "/"), false) ?
      "${name}.publish_to: it is also the alias, so a proved image would overwrite a newer one. Use another name." : "",

      try(local.seconds["${name}.max_image_age"] > 0 && local.seconds["${name}.max_image_age"] <= local.seconds["${name}.min_image_age"], false) ?
      "${name}.max_image_age: no image could be both old enough and young enough. Make it longer than min_image_age." : "",

      [for mistake in [
        length(local.lists["${name}.image.owners"]) > 0 ? "" :
        "${name}.image.owners: without owners, anybody's public image of that name can match. List the accounts that publish it, such as [\"111122223333\"] or [\"self\"].",
        local.fields["${name}.image.name"].value != null ? "" : "${name}.image.name: there is no value. Write ${local.schema.image.name.want}.",
        contains(["null", "\"\""], jsonencode(root.alias)) ? "" : "${name}.image: the policy has an alias too, and can follow only one. Remove alias or image.",
      ] : mistake if root.image != null],

      try(length(distinct(root.order)) < length(root.order), false) ? "${name}.order: a workload is listed twice. Keep one." : "",

      [for index, alarm in local.lists["${name}.alarms"] :
        can(regex("\\{\\w+\\}", replace(alarm, "{workload}", ""))) ? "${name}.alarms[${index}]: the only placeholder is {workload}." : ""
      ],

      # The fallbacks are internal/policy's defaults. They are used for this check only, and never written.
      lookup(local.numbers, "${name}.refresh.max_healthy", 110) - lookup(local.numbers, "${name}.refresh.min_healthy", 100) <= 100 ? "" :
      "${name}.refresh.max_healthy: Auto Scaling refuses more than 100 above min_healthy. Lower it, or raise min_healthy.",

      lookup(local.seconds, "${name}.gate.timeout", 0) + lookup(local.seconds, "${name}.gate.reach_timeout", 0) < 25 * 3600 ? "" :
      "${name}.gate.reach_timeout: with timeout it must come to less than 25h, after which a lifecycle hook lets go. Shorten one of them.",

      local.fields["${name}.gate.mode"].value == "report" && length(local.lists["${name}.gate.report_roles"]) == 0 ?
      "${name}.gate.report_roles: in report mode no instance could pass without it. List the names of the instances' IAM roles." : "",
      local.fields["${name}.gate.on_ignored_user_data"].value == "ready-command" && try(trimspace(local.fields["${name}.gate.ready_command"].value), "") == "" ?
      "${name}.gate.on_ignored_user_data: there is no ready_command to decide. Set one that shows that the instance works." : "",
    ]
  ])

  checkpoints = { for name in keys(local.roots) : name => [
    for index in range(length(local.lists["${name}.refresh.checkpoints"])) : local.numbers["${name}.refresh.checkpoints[${index}]"]
  ] }

  checkpoint_mistakes = [
    for name, percents in local.checkpoints :
    alltrue([for index, percent in percents : try(percent < percents[index + 1], percent == 100)]) ? "" :
    "${name}.refresh.checkpoints: list each percentage once, in ascending order, and end with 100."
  ]

  freeze_mistakes = [
    for path, section in local.sections :
    try(timecmp("${trimspace(section.values.from)}T00:00:00Z", "${trimspace(section.values.until)}T00:00:00Z") > 0, false) ?
    "${path}.until: the last day is before the first. Swap them, or correct the year." : ""
    if section.kind == "freezes"
  ]

  # The policies that each one waits for within so many links. Terraform has no recursion, and 128 covers the most there may be.
  within_1   = { for name in keys(var.policies) : name => [for other in keys(var.policies) : other if contains(local.lists["${name}.after"], other)] }
  within_2   = { for name, near in local.within_1 : name => setunion(near, [for other in near : local.within_1[other]]...) }
  within_4   = { for name, near in local.within_2 : name => setunion(near, [for other in near : local.within_2[other]]...) }
  within_8   = { for name, near in local.within_4 : name => setunion(near, [for other in near : local.within_4[other]]...) }
  within_16  = { for name, near in local.within_8 : name => setunion(near, [for other in near : local.within_8[other]]...) }
  within_32  = { for name, near in local.within_16 : name => setunion(near, [for other in near : local.within_16[other]]...) }
  within_64  = { for name, near in local.within_32 : name => setunion(near, [for other in near : local.within_32[other]]...) }
  within_128 = { for name, near in local.within_64 : name => setunion(near, [for other in near : local.within_64[other]]...) }

  after_mistakes = flatten([
    for name in keys(var.policies) : [
      contains(local.within_128[name], name) ? "${name}.after: it leads back to ${name}, which would wait for itself. Remove one of the links." : "",
      [for other in local.lists["${name}.after"] :
        try(contains(keys(var.policies), tostring(other)), true) ? "" : "${name}.after: there is no policy ${jsonencode(other)}. Add it, or remove the name."
      ],
    ]
  ])

  size_mistakes = [
    for name, policy in var.policies : length(base64encode(jsonencode(policy))) * 3 / 4 <= 8192 ? "" :
    "${name}: an SSM parameter holds 8192 bytes. Select by tags, or split the policy."
  ]

  # An override repeats the mistakes that it inherits, so its own wait until the policies have none.
  own_mistakes = [for mistake in local.all_mistakes : mistake if !can(regex("^[\\w-]+\\.overrides\\.", mistake))]
  mistakes     = length(local.own_mistakes) > 0 ? tolist(local.own_mistakes) : local.all_mistakes

  all_mistakes = compact(concat(
    local.list_mistakes, local.value_mistakes, local.tag_mistakes, local.cron_mistakes, local.policy_mistakes,
    local.checkpoint_mistakes, local.freeze_mistakes, local.after_mistakes, local.size_mistakes,
  ))
}
