locals {
  report_roles = toset(flatten([for needs in values(local.needs) : needs.report_roles]))

  self_report_policy = jsonencode({
    Version   = "2012-10-17"
    Statement = concat([{ Effect = "Allow", Action = "sqs:SendMessage", Resource = local.queue_arn }], local.key_use.sender)
  })

  # User data has little room. report.sh keeps its indentation, which its Python needs.
  self_report_probe  = replace(local.scripts["probe.sh"], "/(?m)^ *(#.*\\n)?/", "")
  self_report_sender = replace(local.scripts["report.sh"], "/(?m)^ *#.*\\n/", "")

  self_report_parts = {
    for name, needs in local.needs : name => templatefile("${path.module}/files/report.yaml.tftpl", {
      probe           = base64gzip(local.self_report_probe)
      sender          = base64gzip(local.self_report_sender)
      queue_url       = local.queue_url
      region          = local.region
      ready_command   = base64encode(needs.ready_command)
      tail            = needs.log_tail
      timeout_seconds = max(2 * 3600, needs.gate_timeout_seconds + 600)
    }) if needs.self_reports
  }
}

resource "aws_iam_policy" "self_report" {
  count = length(local.report_roles) > 0 ? 1 : 0

  name        = "${var.name_prefix}-self-report-${local.region}"
  path        = var.iam_path
  description = "Lets an instance report its own boot to amiroll"
  policy      = local.self_report_policy
  tags        = var.tags
}

resource "aws_iam_role_policy_attachment" "self_report" {
  for_each = local.report_roles

  role       = each.key
  policy_arn = aws_iam_policy.self_report[0].arn
}

data "aws_iam_role" "reporter" {
  for_each = local.report_roles

  name = each.key

  # This puts the lookup off until the apply if the role is new in the same one.
  depends_on = [aws_iam_role_policy_attachment.self_report]
}
