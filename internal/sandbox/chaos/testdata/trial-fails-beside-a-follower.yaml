# One group's trial is undone. The other reads its alias at launch, and is no part of that.
start: 2027-01-04T08:45:00Z
run_for: 2h0m0s
seed: 801503
images:
  ami-0aaaaaaaaaaaaaaa0: {}
  ami-0aaaaaaaaaaaaaaa1: {"architecture":"arm64","boot_time":"40s","created":"2027-01-04T08:53:21Z","launches":false}
  ami-0bbbbbbbbbbbbbbb0: {}
  ami-0bbbbbbbbbbbbbbb1: {"boot":"degraded","boot_time":"30s","created":"2027-01-04T08:45:00Z"}
parameters:
  /golden/db: "ami-0bbbbbbbbbbbbbbb0"
  /golden/web: "ami-0aaaaaaaaaaaaaaa0"
  /web/kind: "t3.small"
data_types:
  /golden/web: "aws:ec2:image"
stacks:
  web: {"parameters":{"Image":"/golden/web","Secret":"s3cret","Size":"2"},"template":"launch-replacing-dual.json"}
policies:
  first: {"bake":"10m","gate":{"max_failures":1,"on_degraded":"abandon","reach_timeout":"4m","timeout":"8m"},"overrides":{"web":{"alarms":["{workload}-5xx"],"refresh":{"protected":"refresh","standby":"terminate"}}},"refresh":{"max_healthy":200},"select":{"stacks":["web"]},"windows":[{"cron":"0 * * * ? *","duration":"40m"}]}
faults:
  late_events: 0.1
  repeat_events: 0.1
  stale_reads: 0.3
  until: "2h0m0s"
timeline:
  - {"after":"1m0s","set_parameter":{"name":"/golden/db","value":"ami-0bbbbbbbbbbbbbbb1"}}
  - {"after":"9m21s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa1"}}
  - {"after":"15m15s","invoke":{"action":"release","image":"ami-0aaaaaaaaaaaaaaa0","reason":"drill"}}
  - {"after":"19m31s","set_alarm":{"name":"web-5xx","state":"ALARM"}}
  - {"after":"19m46s","reboot":{"count":1,"logical_id":"Group","stack":"web"}}
  - {"after":"22m14s","capacity_shortage":{"for":"54m42s"}}
  - {"after":"32m57s","update_stack":{"name":"web","parameters":{"Note":"edit 9"}}}
  - {"after":"36m54s","set_alarm":{"name":"web-5xx","state":"OK"}}
  - {"after":"38m52s","set_protected":{"count":1,"logical_id":"Group","stack":"web"}}
  - {"after":"40m36s","set_protected":{"count":0,"logical_id":"Group","stack":"web"}}
