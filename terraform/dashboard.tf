locals {
  install_metric = { for name in ["Workloads", "Behind", "InFlight", "Overdue", "Blocked", "Failed", "ActionNeeded", "Problems", "GateErrors", "Admitted", "Abandoned", "AdmittedBlind", "BootSeconds", "Heartbeat", "Surveys"] :
    name => ["amiroll", name, "Install", var.name_prefix]
  }

  graphs = [
    { title = "Workloads", stat = "Maximum", metrics = [for name in ["Workloads", "Behind", "InFlight"] : local.install_metric[name]] },
    { title = "Needing a person", stat = "Maximum", metrics = [for name in ["ActionNeeded", "Overdue", "Blocked", "Failed", "Problems"] : local.install_metric[name]] },
    {
      title   = "Behind, by policy", stat = "Maximum"
      metrics = [[{ id = "behind", expression = "SEARCH('{amiroll,Install,Policy} MetricName=\"Behind\" Install=\"${var.name_prefix}\"', 'Maximum', 300)" }]]
    },
    { title = "The gate's answers", stat = "Sum", metrics = [for name in ["Admitted", "Abandoned", "AdmittedBlind"] : local.install_metric[name]] },
    { title = "Boot time in seconds", stat = "p50", metrics = [for stat in ["p50", "p99"] : concat(local.install_metric.BootSeconds, [{ stat = stat, label = stat }])] },
    {
      title   = "Messages waiting", stat = "Maximum"
      metrics = [for queue in concat([aws_sqs_queue.gate.name], values(local.dead_letter_names)) : ["AWS/SQS", "ApproximateNumberOfMessagesVisible", "QueueName", queue]]
    },
    { title = "The roller's passes", stat = "Sum", metrics = [for name in ["Heartbeat", "Surveys"] : local.install_metric[name]] },
    { title = "Function errors", stat = "Sum", metrics = concat([for function in values(local.function_names) : ["AWS/Lambda", "Errors", "FunctionName", function]], [local.install_metric.GateErrors]) },
    { title = "Longest invocation", stat = "Maximum", metrics = [for function in values(local.function_names) : ["AWS/Lambda", "Duration", "FunctionName", function]] },
  ]

  alarm_widgets = [for _ in range(var.create_alarms ? 1 : 0) : {
    type       = "alarm", width = 24, height = 3
    properties = { title = "Alarms", alarms = [for name in keys(local.alarms) : "${local.arn.cloudwatch}:alarm:${var.name_prefix}-${name}"] }
  }]

  graph_widgets = [for graph in local.graphs : {
    type       = "metric", width = 8, height = 6
    properties = merge(graph, { region = local.region, period = 300, view = "timeSeries", yAxis = { left = { min = 0 } } })
  } if var.metrics == "all" || !endswith(graph.title, "by policy")]
}

resource "aws_cloudwatch_dashboard" "this" {
  count = var.create_dashboard ? 1 : 0

  # Dashboard names are global, and each region has its own install.
  dashboard_name = "${var.name_prefix}-${local.region}"
  dashboard_body = jsonencode({ start = "-P7D", widgets = concat(local.alarm_widgets, local.graph_widgets) })
}
