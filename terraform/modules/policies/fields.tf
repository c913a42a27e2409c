# Each local named *_mistakes holds a message per mistake, and an empty string per check that passed.
locals {
  key_mistakes = flatten([
    local.override_key_mistakes,
    [for name in keys(var.policies) : can(regex("^${local.policy_name.pattern}$", name)) ? "" : "${jsonencode(name)}: use ${local.policy_name.want}."],
    [for path, section in local.sections : [
      section.given == null || can(keys(section.given)) ? "" : "${path}: write an object in { }.",
      [for key in setsubtract(keys(section.values), keys(local.schema[section.kind])) :
        "${path}.${key}: unknown key. Remove it, or use one of ${join(", ", keys(local.schema[section.kind]))}."
      ],
    ]],
  ])

  list_mistakes = [
    for path, items in local.lists :
    contains(["null", jsonencode(items)], jsonencode(local.fields[path].value)) ? "" : "${path}: write one list in [ ]."
  ]

  # Every single value that was given or is required, as text; null if it is missing, a list or an object.
  scalars = {
    for path, field in merge(
      { for path, field in local.fields : path => field if !field.rule.section && !field.rule.list && (field.rule.required || field.value != null) },
      [for path, items in local.lists : { for index, item in items : "${path}[${index}]" => { rule = local.fields[path].rule, value = item } } if !local.fields[path].rule.section]...
    ) : path => merge(field, { text = try(tostring(field.value), null) })
  }

  numbers = { for path, field in local.scalars : path => try(parseint(trimsuffix(trimspace(field.text), ".0"), 10), -1) if field.rule.numbers != null }

  seconds = {
    for path, field in local.scalars : path => try(
      regex("^(0|(\\d+d)?(\\d+h)?(\\d+m)?(\\d+s)?)$", trimspace(field.text))[0] == "" ? -1 : sum(concat([0], [
        for part in regexall("(\\d+)([dhms])", field.text) : part[0] * { d = local.day, h = 3600, m = 60, s = 1 }[part[1]]
      ])),
      -1
    ) if field.rule.seconds != null
  }

  value_mistakes = [
    for path, field in local.scalars : alltrue([
      can(regex("^(?:${field.rule.pattern})$", field.text)),
      !can(regex(field.rule.except, field.text)),
      try(contains(field.rule.choices, field.text), true),
      try(local.numbers[path] >= field.rule.numbers[0] && local.numbers[path] <= field.rule.numbers[1], true),
      try(local.seconds[path] >= field.rule.seconds[0] && local.seconds[path] <= field.rule.seconds[1], true),
      !field.rule.date || can(timeadd("${trimspace(field.text)}T00:00:00Z", "0s")),
    ]) ? "" : "${path}: ${field.value == null ? "there is no value" : "${substr(jsonencode(field.value), 0, 80)} does not fit here"}. Write ${field.rule.want}."
  ]

  tag_mistakes = [
    for path, field in local.fields :
    field.value == null || try(alltrue([for key in keys(field.value) : key != "" && tostring(field.value[key]) != null]), false) ? "" :
    "${path}: give each tag a key and a string, as in { team = \"shop\" }."
    if endswith(path, ".select.tags") || endswith(path, ".image.tags")
  ]
}
