# The functions' roles, within IAM's limits: 10,240 characters inline, and a few managed policies of 6,144 each.
# Lists are shared out by their count, which the plan knows even where it does not know the entries.
locals {
  shares = {
    for name, list in {
      passed    = { arns = local.passed_arns, inline = 5, each = 55 }
      published = { arns = local.published_arns, inline = 5, each = 40 }
      documents = { arns = local.document_arns, inline = 30, each = 30 }
    } :
    name => {
      inline  = slice(list.arns, 0, min(list.inline, length(list.arns)))
      managed = chunklist([for place, arn in list.arns : arn if place >= list.inline], list.each)
    }
  }

  managed_statements = {
    roller = merge(
      { for key, statements in local.writes : key => statements if length(local.rolling) > 0 },
      { for index, arns in local.shares.passed.managed : "roles-${index}" => [merge(local.pass_roles, { Resource = arns })] },
      { for index, arns in local.shares.published.managed : "published-${index}" => [merge(local.write_parameters, { Resource = distinct(arns) })] },
    )
    gate    = { for index, arns in local.shares.documents.managed : "documents-${index}" => [merge(local.send_probes, { Resource = arns })] }
    control = {}
  }
  managed_policies = {
    for name, policies in local.managed_statements : name => { for key, statements in policies : key => jsonencode({ Version = "2012-10-17", Statement = statements }) }
  }

  plain_statements = {
    for name, function in local.function_names : name => concat(local.functions[name].statements, [{
      Sid      = "ForLambdaLogs"
      Effect   = "Allow"
      Action   = ["logs:CreateLogStream", "logs:PutLogEvents"]
      Resource = "${local.arn.logs}:log-group:/aws/lambda/${function}:*"
    }])
  }

  # A key and roles are often made in the same apply. The plan then cannot measure their statements, so keeps them room.
  late_room = 1600
  late_statements = {
    for name in keys(local.function_names) : name => concat(
      local.key_use.function,
      local.key_use_for_logs,
      [for arns in [local.shares.passed.inline] : merge(local.pass_roles, { Resource = arns }) if name == "roller" && length(arns) > 0],
    )
  }

  inline_policies = {
    for name in keys(local.function_names) : name => jsonencode({ Version = "2012-10-17", Statement = concat(local.plain_statements[name], local.late_statements[name]) })
  }
}

resource "aws_iam_role" "function" {
  for_each = local.function_names

  # IAM names are global, and each region has its own install.
  name                 = "${each.value}-${local.region}"
  path                 = var.iam_path
  permissions_boundary = var.permissions_boundary_arn
  tags                 = var.tags

  assume_role_policy = jsonencode({
    Version   = "2012-10-17"
    Statement = [{ Effect = "Allow", Action = "sts:AssumeRole", Principal = { Service = "lambda.amazonaws.com" } }]
  })
}

resource "aws_iam_role_policy" "function" {
  for_each = local.function_names

  name   = "amiroll"
  role   = aws_iam_role.function[each.key].name
  policy = local.inline_policies[each.key]

  # What moves from here to a managed policy is granted there first.
  depends_on = [aws_iam_role_policy_attachment.gate_documents, aws_iam_role_policy_attachment.roller_writes]

  lifecycle {
    precondition {
      condition     = length(keys(local.managed_statements[each.key])) <= var.policies_per_role
      error_message = "The role of ${each.key} would need ${length(keys(local.managed_statements[each.key]))} managed policies (${join(", ", keys(local.managed_statements[each.key]))}), and may have ${var.policies_per_role}. One holds 25 stacks, 40 groups, 6 selections by tag, 55 of pass_roles, 40 of publish_to or 30 of ready_command. Select by tags, use a * in pass_roles (role/web-*), or have AWS raise the quota of managed policies per role and set policies_per_role."
    }

    precondition {
      condition     = length(jsonencode(local.plain_statements[each.key])) + local.late_room <= 10240
      error_message = "The inline policy of ${each.key} would pass IAM's 10,240 characters. Give fewer or shorter template_locations and attribute_reads (a * may stand for part of one), or shorter names in publish_to."
    }

    precondition {
      condition     = length(local.inline_policies[each.key]) <= 10240
      error_message = "The inline policy of ${each.key} would pass IAM's 10,240 characters. Shorten the patterns in pass_roles, or template_locations."
    }
  }
}

resource "aws_iam_policy" "roller_writes" {
  for_each = local.managed_policies.roller

  name        = "${local.function_names.roller}-${each.key}-${local.region}"
  path        = var.iam_path
  description = "Lets amiroll's roller change the stacks and groups that its policies select"
  policy      = each.value
  tags        = var.tags

  lifecycle {
    precondition {
      condition     = length(each.value) <= 6144
      error_message = "The roller's managed policy ${each.key} would have ${length(each.value)} characters, and IAM allows 6,144. It has room for names of about 40 characters, and few exceptions. Select by tags, with short keys and values, or use a * in also_writable and pass_roles."
    }
  }
}

resource "aws_iam_role_policy_attachment" "roller_writes" {
  for_each = local.managed_policies.roller

  role       = aws_iam_role.function["roller"].name
  policy_arn = aws_iam_policy.roller_writes[each.key].arn
}

# A document's name has at most 128 characters, so its share always fits.
resource "aws_iam_policy" "gate_documents" {
  for_each = local.managed_policies.gate

  name        = "${local.function_names.gate}-${each.key}-${local.region}"
  path        = var.iam_path
  description = "Lets amiroll's gate send the documents of its policies"
  policy      = each.value
  tags        = var.tags
}

resource "aws_iam_role_policy_attachment" "gate_documents" {
  for_each = local.managed_policies.gate

  role       = aws_iam_role.function["gate"].name
  policy_arn = aws_iam_policy.gate_documents[each.key].arn
}
