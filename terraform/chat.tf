# It is a topic of its own because Amazon Q Developer takes only JSON, which is no text for an email.
resource "aws_sns_topic" "chat" {
  count = length(local.chat_arns)

  name              = "${var.name_prefix}-chat"
  kms_master_key_id = var.kms_key_arn
  tags              = var.tags
}

locals {
  chat_settings = var.chat == null ? {} : {
    AMIROLL_CHAT_TOPIC_ARN = one(local.chat_arns)
    AMIROLL_CHAT_SEVERITY  = var.chat.min_severity
  }

  # The chat has each workload's own message for these. The other alarms say what amiroll may be unable to.
  notified_alarms = ["action-needed", "failed", "overdue"]
}
