# Takes each policy apart into sections and fields, whatever shape it has. try() is kept to the keys, since it
# makes a whole result unknown if any part is, and the main module needs the rest at plan time.
locals {
  roots = { for name, policy in local.whole_policies : name => merge(local.blank.policy, { for key in try(keys(policy), []) : key => policy[key] }) }

  given_sections = flatten([
    for name, root in local.roots : [
      { policy = name, kind = "policy", path = name, given = local.whole_policies[name] },
      [for kind in ["select", "image", "refresh", "gate"] : { policy = name, kind = kind, path = "${name}.${kind}", given = root[kind] }],
      [for kind in ["windows", "freezes"] : [
        for index, item in flatten([for list in [root[kind]] : list if list != null]) : { policy = name, kind = kind, path = "${name}.${kind}[${index}]", given = item }
      ]],
    ]
  ])

  # Every key is present, and null if it was left out.
  sections = {
    for section in local.given_sections : section.path => merge(section, {
      values = merge(local.blank[section.kind], { for key in try(keys(section.given), []) : key => section.given[key] })
    })
  }

  fields = merge([
    for path, section in local.sections : {
      for key, rule in local.rules[section.kind] : "${path}.${key}" => { rule = rule, value = section.values[key] }
    }
  ]...)

  lists = { for path, field in local.fields : path => flatten([for list in [field.value] : list if list != null]) if field.rule.list }
  tags  = { for name in keys(local.roots) : name => local.fields["${name}.select.tags"].value }

  windows = {
    for path, section in local.sections : path => {
      policy   = section.policy
      cron     = try(join(" ", regexall("\\S+", replace(upper(trimspace(section.values.cron)), "/^CRON\\(((?s).*)\\)$/", "$1"))), "")
      timezone = try(coalesce(section.values.timezone), "UTC")
    } if section.kind == "windows"
  }
}
