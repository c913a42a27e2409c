# Boots that an inline hook spoilt, before the gate knew of the new group, do not count against their image.
start: 2027-01-04T08:45:00Z
run_for: 2h0m0s
seed: 600378
images:
  ami-0aaaaaaaaaaaaaaa0: {}
  ami-0aaaaaaaaaaaaaaa2: {"boot_time":"3m","created":"2027-01-04T09:14:05Z"}
  ami-0bbbbbbbbbbbbbbb0: {}
parameters:
  /golden/db: "ami-0bbbbbbbbbbbbbbb0"
  /golden/web: "ami-0aaaaaaaaaaaaaaa0"
  /web/kind: "t3.small"
stacks:
  legacy: {"parameters":{"Image":"/golden/web","Secret":"s3cret","Size":"1"},"tags":{"wave":"legacy"},"template":"ssm.json"}
  web: {"parameters":{"Desired":"2","Image":"/golden/web","Secret":"s3cret","Size":"2"},"template":"ssm-replacing-hook-sized.json"}
policies:
  first: {"alarms":["{workload}-5xx"],"bake":"2m","gate":{"reach_timeout":"4m","timeout":"8m"},"keep_capacity":true,"select":{"except":["legacy"],"stacks":["web"],"tags":{"wave":"legacy"}},"windows":[{"cron":"0 * * * ? *","duration":"20m"}]}
faults:
  crash: 0.005
  late_events: 0.6
  until: "2h0m0s"
latencies:
  stale-read: "20s"
timeline:
  - {"after":"9m11s","set_capacity":{"desired":4,"logical_id":"Group","stack":"web"}}
  - {"after":"15m20s","update_stack":{"name":"web","template":"ssm-replacing-hook-cloudconfig-protect-sized.json"}}
  - {"after":"20m23s","set_capacity":{"desired":4,"logical_id":"Group","stack":"web"}}
  - {"after":"30m5s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa2"}}
