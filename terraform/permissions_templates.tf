# IAM cannot limit a new launch template version to its image. So only a policy with edit_launch_templates earns
# this, and only on templates that have its tags or are listed by id: a template's ARN does not hold its name.
locals {
  editing            = [for needs in local.rolling : needs if needs.edits]
  editable_tags      = distinct([for needs in local.editing : tomap(needs.tags) if length(needs.tags) > 0])
  editable_templates = length(local.editing) > 0 ? lookup(var.also_writable, "launch_templates", []) : []

  edit_template = { Effect = "Allow", Action = ["ec2:CreateLaunchTemplateVersion", "ec2:ModifyLaunchTemplate"] }

  template_writes = merge(
    {
      for index, ids in chunklist(local.editable_templates, 60) : "templates-${index}" => [
        merge(local.edit_template, { Sid = "EditTemplates", Resource = [for id in ids : "${local.arn.ec2}:launch-template/${id}"] }),
      ]
    },
    {
      for index, selectors in chunklist(local.editable_tags, 12) : "template-tags-${index}" => [
        for place, tags in selectors : merge(local.edit_template, {
          Sid       = "EditTaggedTemplates${place}"
          Resource  = "${local.arn.ec2}:launch-template/*"
          Condition = { StringEquals = { for key, value in tags : "aws:ResourceTag/${key}" => value } }
        })
      ]
    },
  )
}

check "launch_templates" {
  assert {
    condition     = length(local.editable_templates) > 0 || alltrue([for needs in local.editing : length(needs.groups) == 0 && length(needs.tags) > 0])
    error_message = "A policy with edit_launch_templates selects by name, and a group's name does not tell IAM which launch template is its own, so AWS will refuse the edit. List the templates' ids in also_writable.launch_templates, or select by tags that the templates have too."
  }
}
