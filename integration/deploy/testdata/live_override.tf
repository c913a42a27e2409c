module "amiroll" {
  # moto does not speak the protocol in which the provider asks for these.
  create_alarms    = false
  create_dashboard = false

  # Another test has the module build them.
  package_directory = "packages"
}
