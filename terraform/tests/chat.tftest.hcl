mock_provider "aws" {
  source = "./tests/mocks"
}

override_resource {
  target = aws_sns_topic.chat
  values = { arn = "arn:aws-us-gov:sns:us-gov-west-1:111122223333:amiroll-chat" }
}

variables {
  package_directory = "tests/packages"
  policies          = {}
}

run "no_chat_unless_asked_for" {
  command = plan

  assert {
    condition     = output.chat_topic_arn == null && !strcontains(aws_iam_role_policy.function["roller"].policy, "amiroll-chat")
    error_message = "Without chat there must be no second topic, and no permission for one."
  }
}

run "chat" {
  variables {
    chat = {}
  }

  assert {
    condition = alltrue([for name in ["roller", "gate"] :
      strcontains(aws_iam_role_policy.function[name].policy, output.chat_topic_arn) &&
      aws_lambda_function.this[name].environment[0].variables.AMIROLL_CHAT_TOPIC_ARN == output.chat_topic_arn &&
      aws_lambda_function.this[name].environment[0].variables.AMIROLL_CHAT_SEVERITY == "critical"
    ])
    error_message = "The roller and the gate must know the chat topic, be allowed to publish to it, and send only what needs a person."
  }

  assert {
    condition = (
      contains(aws_cloudwatch_metric_alarm.this["roller-silent"].alarm_actions, output.chat_topic_arn) &&
      !contains(aws_cloudwatch_metric_alarm.this["action-needed"].alarm_actions, output.chat_topic_arn)
    )
    error_message = "The chat must hear that the roller has stopped, and hear of a workload only once."
  }
}

run "an_unknown_severity" {
  command = plan

  variables {
    chat = { min_severity = "error" }
  }

  expect_failures = [var.chat]
}
