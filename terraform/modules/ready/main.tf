# control waits at most 270 seconds per call, so the timeout is cut into turns, which are taken one after the other.
# Only the last fails for want of time. Once the boot has passed, the remaining turns return at once.
locals {
  turn      = 270
  qualifier = var.as_operator ? null : "read-only"

  clock   = [for part in split(":", formatdate("hh:mm:ss", timeadd("2000-01-01T00:00:00Z", var.timeout))) : parseint(part, 10)]
  seconds = local.clock[0] * 3600 + local.clock[1] * 60 + local.clock[2]

  requests = [
    for start in range(0, local.seconds, local.turn) : jsonencode({
      action                                          = "wait"
      (var.instance == null ? "groups" : "instances") = [coalesce(var.instance, var.group)]
      timeout                                         = "${min(local.turn, local.seconds - start)}s"
      must                                            = start + local.turn >= local.seconds
    })
  ]

  # The instances of one resource or module run side by side, so a sequence has to be written out: five times four.
  rounds = concat(chunklist(local.requests, 4), [[], [], [], []])
}

module "first" {
  source = "../turns"

  function  = var.control_function
  requests  = local.rounds[0]
  triggers  = var.triggers
  qualifier = local.qualifier
}

module "second" {
  source = "../turns"

  function  = var.control_function
  requests  = local.rounds[1]
  triggers  = var.triggers
  qualifier = local.qualifier

  depends_on = [module.first]
}

module "third" {
  source = "../turns"

  function  = var.control_function
  requests  = local.rounds[2]
  triggers  = var.triggers
  qualifier = local.qualifier

  depends_on = [module.second]
}

module "fourth" {
  source = "../turns"

  function  = var.control_function
  requests  = local.rounds[3]
  triggers  = var.triggers
  qualifier = local.qualifier

  depends_on = [module.third]
}

module "fifth" {
  source = "../turns"

  function  = var.control_function
  requests  = local.rounds[4]
  triggers  = var.triggers
  qualifier = local.qualifier

  depends_on = [module.fourth]
}
