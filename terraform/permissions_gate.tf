locals {
  send_probes   = { Sid = "SendProbes", Effect = "Allow", Action = "ssm:SendCommand" }
  document_arns = [for name in keys(local.ready_commands) : "${local.arn.ssm}:document/${name}"]

  gate_statements = concat(local.table_statements.gate, [
    local.read_policies,
    local.notify,
    {
      Sid    = "ReadInstances"
      Effect = "Allow"
      Action = [
        "autoscaling:DescribeAutoScalingGroups",
        "autoscaling:DescribeAutoScalingInstances",
        "autoscaling:DescribeLifecycleHooks",
        "autoscaling:DescribeWarmPool",
        "cloudformation:DescribeStacks",
        "ec2:DescribeInstances",
        "ssm:DescribeInstanceInformation",
        "ssm:GetCommandInvocation",
      ]
      Resource  = "*"
      Condition = local.in_region
    },
    # An inline hook may be on a group that no policy selects, and must be answered all the same.
    {
      Sid      = "AnswerHooks"
      Effect   = "Allow"
      Action   = ["autoscaling:CompleteLifecycleAction", "autoscaling:RecordLifecycleActionHeartbeat"]
      Resource = local.any_group_arn
    },
    # Which load balancers a group has is known only once it has been read, and they need not be its stack's.
    {
      Sid      = "RegisterHeldInstances"
      Effect   = "Allow"
      Action   = ["elasticloadbalancing:RegisterInstancesWithLoadBalancer", "elasticloadbalancing:RegisterTargets"]
      Resource = ["${local.arn.elasticloadbalancing}:loadbalancer/*", "${local.arn.elasticloadbalancing}:targetgroup/*"]
    },
    # A command needs permission for its document and for its instance.
    merge(local.send_probes, { Resource = concat(local.shares.documents.inline, ["${local.arn.ec2}:instance/*"]) }),
    { Sid = "PollByRedelivery", Effect = "Allow", Action = "sqs:ChangeMessageVisibility", Resource = local.queue_arn },
    { Sid = "ForLambdaPolling", Effect = "Allow", Action = ["sqs:DeleteMessage", "sqs:GetQueueAttributes", "sqs:ReceiveMessage"], Resource = local.queue_arn },
  ])
}
