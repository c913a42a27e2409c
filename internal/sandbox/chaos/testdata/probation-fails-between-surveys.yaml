# The verdict that fails probation comes after the last survey that saw a launch.
start: 2027-01-04T08:45:00Z
run_for: 2h0m0s
seed: 4081
images:
  ami-0aaaaaaaaaaaaaaa0: {}
  ami-0aaaaaaaaaaaaaaa1: {"boot_time":"40s","created":"2027-01-04T08:46:48Z"}
  ami-0bbbbbbbbbbbbbbb0: {}
parameters:
  /golden/db: "ami-0bbbbbbbbbbbbbbb0"
  /golden/web: "ami-0aaaaaaaaaaaaaaa0"
  /web/kind: "t3.small"
stacks:
  api: {"parameters":{"Image":"/golden/web","Secret":"s3cret","Size":"2"},"tags":{"team":"shop"},"template":"ssm.json"}
  web: {"boot_needs":["in-service"],"parameters":{"Image":"ami-0aaaaaaaaaaaaaaa0","Secret":"s3cret","Size":"2"},"template":"id-signals-config-script-opaque.json"}
policies:
  first: {"alias":"/golden/web","bake":"10m","gate":{"max_failures":3,"reach_timeout":"4m","timeout":"8m"},"select":{"stacks":["web","api"]},"windows":[{"cron":"0 * * * ? *","duration":"20m"}]}
timeline:
  - {"after":"2m48s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa1"}}
  - {"after":"12m39s","set_capacity":{"desired":3,"logical_id":"Group","stack":"web"}}
