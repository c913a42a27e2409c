# An instance that leaves the warm pool ran its scripts before there was a hook.
start: 2027-01-04T08:45:00Z
run_for: 2h0m0s
seed: 624
images:
  ami-0aaaaaaaaaaaaaaa0: {}
  ami-0aaaaaaaaaaaaaaa1: {"boot":"hangs","boot_time":"30s","created":"2027-01-04T08:51:15Z"}
  ami-0bbbbbbbbbbbbbbb0: {}
parameters:
  /golden/db: "ami-0bbbbbbbbbbbbbbb0"
  /golden/web: "ami-0aaaaaaaaaaaaaaa0"
  /web/kind: "t3.small"
stacks:
  api: {"parameters":{"Image":"ami-0aaaaaaaaaaaaaaa0","Secret":"s3cret","Size":"1"},"template":"id-warm.json"}
groups:
  web: {"desired":1,"hooks":[{"answer_after":"40s","name":"register"}],"image":"resolve:ssm:/golden/web"}
policies:
  first: {"bake":"2m","gate":{"reach_timeout":"4m","timeout":"8m"},"select":{"groups":["web"]},"windows":[{"cron":"0 * * * ? *","duration":"55m"}]}
  second: {"alias":"/golden/web","bake":"0s","gate":{"on_degraded":"abandon","reach_timeout":"4m","timeout":"8m"},"select":{"stacks":["api","jobs"]},"windows":[{"cron":"0 * * * ? *","duration":"20m"}]}
timeline:
  - {"after":"7m15s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa1"}}
  - {"after":"16m50s","remove_policy":{"name":"first"}}
  - {"after":"17m49s","update_stack":{"boot_needs":["in-service"],"name":"api","template":"id-warm-init-opaque.json"}}
  - {"after":"18m25s","set_capacity":{"desired":2,"logical_id":"Group","stack":"api"}}
