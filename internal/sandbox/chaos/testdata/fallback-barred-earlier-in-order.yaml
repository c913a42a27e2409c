# The only image to fall back on is barred in the workload that goes first.
start: 2027-01-04T08:45:00Z
run_for: 2h0m0s
seed: 6023
images:
  ami-0aaaaaaaaaaaaaaa0: {}
  ami-0aaaaaaaaaaaaaaa1: {"boot":"fails","boot_time":"40s","created":"2027-01-04T08:55:22Z"}
  ami-0aaaaaaaaaaaaaaa2: {"boot_time":"40s","created":"2027-01-04T10:43:00Z"}
  ami-0bbbbbbbbbbbbbbb0: {}
parameters:
  /golden/db: "ami-0bbbbbbbbbbbbbbb0"
  /golden/web: "ami-0aaaaaaaaaaaaaaa0"
  /web/kind: "t3.small"
stacks:
  api: {"boot_needs":["in-service","stack-operation"],"parameters":{"Image":"ami-0aaaaaaaaaaaaaaa0","Secret":"s3cret","Size":"3"},"tags":{"wave":"web"},"template":"id-init-opaque.json"}
  web: {"parameters":{"Image":"/golden/web","Secret":"s3cret","Size":"1"},"tags":{"wave":"web"},"template":"ssm-config-hook-twin.json"}
policies:
  first: {"alias":"/golden/web","bake":"0s","gate":{"hold":"always","reach_timeout":"4m","timeout":"8m"},"order":["web","api"],"select":{"tags":{"wave":"web"}},"windows":[{"cron":"0 * * * ? *","duration":"20m"}]}
timeline:
  - {"after":"11m22s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa1"}}
  - {"after":"1h59m0s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa2"}}
