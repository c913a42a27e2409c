mock_provider "aws" {
  source = "./tests/mocks"
}

variables {
  package_directory = "tests/packages"
  pass_roles        = ["arn:aws-us-gov:iam::111122223333:role/web"]
  policies = {
    prod = {
      select  = { stacks = ["web"], tags = { stage = "prod" }, except = ["legacy"] }
      windows = [{ cron = "0 2 ? * SUN *", duration = "4h" }]
      gate    = { ready_command = "usual", timeout = "3h" }
      overrides = {
        broker = { gate = { ready_command = "broker ping" } }
        batch  = { gate = { mode = "report", report_roles = ["batch"] }, accept = ["downtime"] }
      }
    }
    other = { select = { stacks = ["legacy"] } }
  }
}

run "overrides_and_exceptions" {
  assert {
    condition     = keys(aws_ssm_parameter.policy) == ["other", "prod"] && keys(aws_scheduler_schedule.this) == ["prod.0", "tick"]
    error_message = "An override is no policy, and has no schedule."
  }

  assert {
    condition = (
      keys(aws_ssm_document.probe) == ["amiroll-probe", "amiroll-probe-prod", "amiroll-probe-prod.faa2a9bdcc83"] &&
      strcontains(aws_ssm_document.probe["amiroll-probe-prod.faa2a9bdcc83"].content, base64encode("broker ping")) &&
      strcontains(aws_iam_role_policy.function["gate"].policy, "document/amiroll-probe-prod.faa2a9bdcc83")
    )
    error_message = "An override's own ready command must have its own document, which the gate may send."
  }

  assert {
    condition = jsondecode(aws_ssm_parameter.policy["prod"].insecure_value).overrides == {
      broker = { gate = { ready_command = "broker ping" } }
      batch  = { gate = { mode = "report", report_roles = ["AROAEXAMPLE"] }, accept = ["downtime"] }
    } && aws_iam_role_policy_attachment.self_report["batch"].role == "batch"
    error_message = "An override must be stored as given, but for its reporting role's id, and that role get its permission."
  }

  assert {
    condition     = keys(output.self_report_cloud_config) == ["prod.overrides.batch"] && strcontains(output.self_report_cloud_config["prod.overrides.batch"], base64encode("usual"))
    error_message = "An override in report mode must have a cloud-config part, with what it inherits."
  }

  assert {
    condition = {
      for statement in flatten([for policy in aws_iam_policy.roller_writes : jsondecode(policy.policy).Statement]) :
      statement.Sid => can(statement.NotResource)
      } == {
      ChangeStacks          = false, ChangeGroupsOfStacks = false, ChangeGroupsOfNested = false
      ChangeGroupsOfStacks1 = true, ChangeGroupsOfNested1 = true, ChangeTaggedStacks0 = true, ChangeTaggedGroups0 = true
    }
    error_message = "An exception must narrow its own policy's statements, and no other's."
  }
}

run "an_override_earns_the_permission_to_edit" {
  command = plan

  variables {
    policies = {
      prod = {
        select    = { tags = { stage = "prod" } }
        alias     = "/golden/web"
        overrides = { batch = { image = { owners = ["self"], name = "batch-*" }, edit_launch_templates = true, target_health = false } }
      }
    }
  }

  assert {
    condition     = keys(aws_iam_policy.roller_writes) == ["tags-0", "template-tags-0"]
    error_message = "An override with edit_launch_templates must earn the permission, on templates with its policy's tags."
  }
}
