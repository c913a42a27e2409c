locals {
  # A policy in observe mode earns no permission to change anything.
  rolling = [for needs in values(local.needs) : needs if needs.rolls]

  any_pin_arn      = "${local.parameter_arn}/amiroll/pins/*"
  write_parameters = { Sid = "WritePins", Effect = "Allow", Action = "ssm:PutParameter" }

  # Whether a policy has the key is known at the plan, even where its value is not.
  published_arns = [
    for name, policy in module.policies.checked :
    local.needs[name].publish_to == "" ? local.any_pin_arn : "${local.parameter_arn}/${trimprefix(local.needs[name].publish_to, "/")}"
    if local.needs[name].rolls && contains(keys(policy), "publish_to")
  ]

  roller_statements = concat(
    local.read_fleet,
    local.table_statements.roller,
    [for statement in local.attribute_statements : statement if length(local.rolling) > 0 && var.stacks_without_service_role],
    [local.ask_gate, local.delete_rehearsals, local.detach_hooks, local.notify],
    [for statement in local.rolling_statements : statement if length(local.rolling) > 0],
    [for statement in local.cloudformation_statements : statement if length(local.rolling) > 0 && var.stacks_without_service_role],
  )

  rolling_statements = [
    merge(local.write_parameters, { Resource = distinct(concat([local.any_pin_arn], local.shares.published.inline)) }),
    {
      Sid      = "ForTransforms"
      Effect   = "Allow"
      Action   = "cloudformation:CreateChangeSet"
      Resource = "arn:${local.partition}:cloudformation:${local.region}:aws:transform/*"
    },
    # Auto Scaling tries a dry run of the launch, as the caller, before it updates or refreshes a group.
    {
      Sid    = "ForAutoScalingLaunch"
      Effect = "Allow"
      Action = "ec2:RunInstances"
      Resource = [
        "arn:${local.partition}:ec2:${local.region}:*:*",
        "arn:${local.partition}:license-manager:${local.region}:*:license-configuration:*",
        "arn:${local.partition}:resource-groups:${local.region}:*:group/*",
      ]
    },
    {
      Sid       = "ForAutoScalingTags"
      Effect    = "Allow"
      Action    = "ec2:CreateTags"
      Resource  = "${local.arn.ec2}:*"
      Condition = { StringEquals = { "ec2:CreateAction" = "RunInstances" } }
    },
  ]
}
