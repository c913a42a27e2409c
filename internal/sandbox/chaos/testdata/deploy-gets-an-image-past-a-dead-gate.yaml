# A deploy's first instance gets in while the gate is down. Until the roller sees that, the image is a new one.
start: 2027-01-04T08:45:00Z
run_for: 2h0m0s
seed: 822451
images:
  ami-0aaaaaaaaaaaaaaa0: {}
  ami-0aaaaaaaaaaaaaaa1: {"boot_time":"40s","created":"2027-01-04T08:53:32Z"}
  ami-0aaaaaaaaaaaaafff: {"created":"2027-01-04T09:28:46Z","owner":"444455556666"}
  ami-0bbbbbbbbbbbbbbb0: {}
parameters:
  /golden/db: "ami-0bbbbbbbbbbbbbbb0"
  /golden/web: "ami-0aaaaaaaaaaaaaaa0"
  /web/kind: "t3.small"
stacks:
  web: {"boot_needs":["in-service"],"parameters":{"Image":"/golden/web","Secret":"s3cret","Size":"1"},"template":"ssm-rolling-script-opaque-alb.json"}
policies:
  first: {"bake":"0s","gate":{"reach_timeout":"4m","timeout":"8m"},"image":{"name":"image-0aaaaaaa*","owners":["self"]},"max_parallel":1,"select":{"stacks":["web"]},"windows":[{"cron":"0 * * * ? *","duration":"55m"}]}
faults:
  crash: 0.02
  late_events: 0.6
  lose_events: 0.1
  repeat_events: 0.6
  throttle: 0.4
  until: "2h0m0s"
latencies:
  stale-read: "10s"
timeline:
  - {"after":"8m55s","set_capacity":{"desired":2,"logical_id":"Group","stack":"web"}}
  - {"after":"9m32s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa1"}}
  - {"after":"15m11s","outage":{"for":"26m58s","service":"ssm"}}
  - {"after":"15m12s","set_capacity":{"desired":3,"logical_id":"Group","stack":"web"}}
  - {"after":"16m23s","outage":{"for":"28m44s","service":"gate"}}
  - {"after":"16m29s","set_alarm":{"name":"web-5xx","state":"ALARM"}}
  - {"after":"29m54s","update_stack":{"name":"web","parameters":{"Note":"edit 1"}}}
  - {"after":"1h6m36s","set_alarm":{"name":"web-5xx","state":"OK"}}
  - {"after":"1h15m2s","invoke":{"action":"refresh","all":true,"image":"ami-0aaaaaaaaaaaaaaa0","reason":"drill"}}
  - {"after":"1h21m55s","set_capacity":{"desired":4,"logical_id":"Group","stack":"web"}}
