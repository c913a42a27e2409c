locals {
  # The longest ARN of a role with no path. A role's name is unique in its account, so a path that makes an ARN
  # longer can be left to a wildcard. That bounds a policy's size even where the plan does not know the ARNs.
  longest_role_arn = 104

  passed_arns = [
    for arn in var.pass_roles : length(arn) <= local.longest_role_arn || strcontains(arn, "*") ? arn : replace(arn, "/:role/.+//", ":role/*/")
    if length(local.rolling) > 0
  ]

  pass_roles = {
    Sid       = "ForAutoScalingRoles"
    Effect    = "Allow"
    Action    = "iam:PassRole"
    Condition = { StringLike = { "iam:PassedToService" = ["autoscaling.amazonaws.com*", "ec2.amazonaws.com*"] } }
  }
}

check "pass_roles" {
  assert {
    condition     = length(local.rolling) == 0 || length(var.pass_roles) > 0
    error_message = "pass_roles is empty, so AWS will refuse to update or refresh any group whose instances have a role, and a stack with no service role may be left unable to roll back. List the ARNs of the roles in the selected groups' instance profiles."
  }
}
