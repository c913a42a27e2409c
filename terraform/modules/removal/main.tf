# One invocation of control detaches about a thousand groups, so a destroy sends these turns, one after the other.
# Once the hooks are off, the remaining ones return at once. Replacing one would detach, so its arguments never vary.
locals {
  requests = [for _ in range(4) : jsonencode({ action = "detach", reason = "terraform destroy", partial = true })]
}

module "first" {
  source = "../turns"

  function        = var.control_function
  requests        = local.requests
  lifecycle_scope = "CRUD"
}

module "second" {
  source = "../turns"

  function        = var.control_function
  requests        = local.requests
  lifecycle_scope = "CRUD"

  depends_on = [module.first]
}

module "third" {
  source = "../turns"

  function        = var.control_function
  requests        = local.requests
  lifecycle_scope = "CRUD"

  depends_on = [module.second]
}
