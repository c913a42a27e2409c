mock_provider "aws" {
  source = "./tests/mocks"
}

variables {
  package_directory = "tests/packages"
  policies          = {}
}

run "wrong_forms" {
  command = plan

  variables {
    name_prefix              = "Ami_Roll"
    pass_roles               = ["web"]
    also_writable            = { stack = ["web"] }
    kms_key_arn              = "alias/amiroll"
    permissions_boundary_arn = "boundary"
    iam_path                 = "platform"
    log_retention_days       = 10
    alarm_actions            = ["pager"]
    use_existing_table       = true
    delete_table_on_destroy  = true
    package_directory        = "tests/mocks"
    template_locations       = ["s3://artifacts"]
    policies_per_role        = 0
    roller_memory_mb         = 64
    gate_concurrency         = 1
  }

  expect_failures = [
    var.name_prefix,
    var.pass_roles,
    var.also_writable,
    var.kms_key_arn,
    var.permissions_boundary_arn,
    var.iam_path,
    var.log_retention_days,
    var.alarm_actions,
    var.use_existing_table,
    var.package_directory,
    var.template_locations,
    var.policies_per_role,
    var.roller_memory_mb,
    var.gate_concurrency,
  ]
}

run "well_formed_but_refused" {
  command = plan

  variables {
    name_prefix   = "aws-roller"
    pass_roles    = ["arn:aws:iam::111122223333:role/*"]
    also_writable = { stacks = ["arn:aws:cloudformation:us-east-1:111122223333:stack/web/1"] }
  }

  expect_failures = [var.name_prefix, var.pass_roles, var.also_writable]
}

run "a_table_that_is_not_amirolls" {
  command = plan

  variables {
    use_existing_table = true
  }

  expect_failures = [data.aws_dynamodb_table.existing]
}

run "a_dashboard_needs_its_metrics" {
  command = plan

  variables {
    metrics = "alarms"
  }

  expect_failures = [var.metrics]
}
