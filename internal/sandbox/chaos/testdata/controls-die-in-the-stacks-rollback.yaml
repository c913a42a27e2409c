# Launches of the good image that die while the stack is still rolling back are controls too.
start: 2027-01-04T08:45:00Z
run_for: 2h0m0s
seed: 701788
images:
  ami-0aaaaaaaaaaaaaaa0: {}
  ami-0aaaaaaaaaaaaaaa2: {"boot_time":"30s","created":"2027-01-04T09:15:02Z"}
  ami-0bbbbbbbbbbbbbbb0: {}
parameters:
  /amiroll/pins/api/golden.web: "ami-0aaaaaaaaaaaaaaa0"
  /golden/db: "ami-0bbbbbbbbbbbbbbb0"
  /golden/web: "ami-0aaaaaaaaaaaaaaa0"
  /web/kind: "t3.small"
stacks:
  api: {"parameters":{"Desired":"1","Image":"/amiroll/pins/api/golden.web","Secret":"s3cret","Size":"1"},"tags":{"wave":"web"},"template":"ssm-rolling-sized-keep100.json"}
policies:
  first: {"alias":"/golden/web","bake":"10m","gate":{"hold":"always","reach_timeout":"4m","timeout":"8m"},"keep_capacity":true,"select":{"tags":{"wave":"web"}},"windows":[{"cron":"0 * * * ? *","duration":"5m"}]}
latencies:
  stale-read: "10s"
timeline:
  - {"after":"11m49s","set_capacity":{"desired":2,"logical_id":"Group","stack":"api"}}
  - {"after":"31m2s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa2"}}
  - {"after":"1h15m24s","fail_launches":{"because":"disabled-key","for":"7m57s"}}
