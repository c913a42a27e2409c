# An empty group scales out in the second in which its window opens, and must get its hook before its stack rolls.
start: 2027-01-04T08:45:00Z
run_for: 2h0m0s
seed: 308109
images:
  ami-0aaaaaaaaaaaaaaa0: {}
  ami-0aaaaaaaaaaaaaaa1: {"boot":"hangs","boot_time":"90s","created":"2027-01-04T08:49:23Z"}
  ami-0bbbbbbbbbbbbbbb0: {}
parameters:
  /golden/db: "ami-0bbbbbbbbbbbbbbb0"
  /golden/web: "ami-0aaaaaaaaaaaaaaa0"
  /web/kind: "t3.small"
stacks:
  web: {"parameters":{"Image":"/golden/web","Secret":"s3cret","Size":"0"},"template":"ssm-signals-warm.json"}
policies:
  first: {"alarms":["{workload}-5xx"],"bake":"10m","gate":{"reach_timeout":"4m","timeout":"8m"},"select":{"stacks":["web"]},"windows":[{"cron":"0 * * * ? *","duration":"40m"}]}
faults:
  crash: 0.005
  late_events: 0.6
  short_pages: 0.6
  stale_reads: 0.3
  throttle: 0.05
  until: "2h0m0s"
timeline:
  - {"after":"5m23s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa1"}}
  - {"after":"15m1s","set_capacity":{"desired":2,"logical_id":"Group","stack":"web"}}
