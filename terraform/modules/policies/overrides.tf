# Each override is laid over its policy and checked as a whole policy, under the name POLICY.overrides.WORKLOAD.
# The three tables mirror internal/policy/overrides.go.
locals {
  overridable       = ["alias", "image", "parameter", "accept", "alarms", "refresh", "gate", "edit_launch_templates", "keep_capacity", "target_health"]
  override_sections = ["refresh", "gate"]
  displaces         = { alias = ["image"], image = ["alias"] }

  own_roots = { for name, policy in var.policies : name => merge(local.blank.policy, { for key in try(keys(policy), []) : key => policy[key] }) }

  overrides = merge([
    for name, root in local.own_roots : {
      for workload in try(keys(root.overrides), []) : "${name}.overrides.${workload}" => {
        policy   = name
        workload = workload
        given    = root.overrides[workload]
        own      = merge(local.blank.policy, { for key in try(keys(root.overrides[workload]), []) : key => root.overrides[workload][key] })
      }
    }
  ]...)

  # The two layers of each object that is merged: the policy itself, and its sections.
  layers = merge([
    for path, override in local.overrides : merge(
      { (path) = { own = override.own, usual = local.own_roots[override.policy] } },
      { for kind in local.override_sections : "${path}.${kind}" => {
        for layer, section in { own = override.own[kind], usual = local.own_roots[override.policy][kind] } :
        layer => merge(local.blank[kind], { for key in try(keys(section), []) : key => section[key] })
      } },
    )
  ]...)

  # Key by key, so that a value that is unknown in the plan leaves the others known.
  overlaid = {
    for path, layer in local.layers : path => {
      for key in keys(layer.own) : key => concat(
        [for value in [layer.own[key]] : value if value != null],
        [for value in [lookup(layer.usual, key, null)] : value
        if !anytrue([for other, gone in local.displaces : lookup(layer.own, other, null) != null if contains(gone, key)])],
        [null],
      )[0]
    }
  }

  whole_policies = merge(var.policies, {
    for path, override in local.overrides : path => merge(
      { for key in ["select", "mode", "publish_to"] : key => local.own_roots[override.policy][key] },
      { for key in setintersection(local.overridable, keys(local.blank.policy)) : key => local.overlaid[path][key] },
      { for kind in local.override_sections : kind => local.overlaid["${path}.${kind}"] },
    )
  })

  override_key_mistakes = flatten([
    [for name, root in local.own_roots : root.overrides == null || can(keys(root.overrides)) ? "" : "${name}.overrides: write an object in { }, by workload."],
    [for path, override in local.overrides : [
      can(regex("^${local.group_name.pattern}$", override.workload)) ? "" : "${path}: this is no workload's name. Write the exact name of its root stack, or of its group if it has no stack.",
      [for place, given in merge({ (path) = override.given }, { for kind in local.override_sections : "${path}.${kind}" => override.own[kind] }) :
        given == null || can(keys(given)) ? "" : "${place}: write an object in { }."
      ],
      [for key in setsubtract(try(keys(override.given), []), setintersection(local.overridable, keys(local.blank.policy))) :
        "${path}.${key}: a workload cannot override this. Remove it, or use one of ${join(", ", local.overridable)}."
      ],
    ]],
  ])
}
