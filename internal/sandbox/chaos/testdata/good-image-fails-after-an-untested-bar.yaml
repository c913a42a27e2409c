# The last good image fails once a stuck rollback goes on, which lifts the bar that had no control.
start: 2027-01-04T08:45:00Z
run_for: 2h0m0s
seed: 710137
images:
  ami-0aaaaaaaaaaaaaaa0: {}
  ami-0aaaaaaaaaaaaaaa1: {"boot_time":"90s","created":"2027-01-04T08:52:21Z"}
  ami-0aaaaaaaaaaaaaaa2: {"boot_time":"40s","created":"2027-01-04T10:43:00Z"}
  ami-0bbbbbbbbbbbbbbb0: {}
parameters:
  /amiroll/pins/web/golden.web: "ami-0aaaaaaaaaaaaaaa0"
  /golden/db: "ami-0bbbbbbbbbbbbbbb0"
  /golden/web: "ami-0aaaaaaaaaaaaaaa0"
  /web/kind: "t3.small"
stacks:
  api: {"parameters":{"Image":"/golden/web","Secret":"s3cret","Size":"1"},"template":"ssm-replacing-declared-mixed.json"}
  web: {"boot_needs":["no-hook","stack-operation"],"nested":{"child.json":"id-hook-script-opaque.json"},"parameters":{"Image":"/amiroll/pins/web/golden.web","Secret":"s3cret","Size":"1"},"template":"ssm-hook-nested.json"}
policies:
  first: {"bake":"0s","gate":{"reach_timeout":"4m","timeout":"8m"},"max_parallel":1,"overrides":{"api":{}},"refresh":{"strategy":"terminate-first"},"select":{"stacks":["web","api"]},"windows":[{"cron":"0 * * * ? *","duration":"55m"}]}
faults:
  crash: 0.002
  late_events: 0.1
  lose_events: 0.1
  repeat_events: 0.3
  stale_reads: 0.1
  until: "2h0m0s"
latencies:
  stale-read: "20s"
timeline:
  - {"after":"8m21s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa1"}}
  - {"after":"15m15s","cancel_refresh":{"logical_id":"Group","stack":"web"}}
  - {"after":"15m24s","invoke":{"action":"rollback","reason":"drill","stacks":["api"]}}
  - {"after":"17m12s","set_capacity":{"desired":2,"logical_id":"Group","stack":"web"}}
  - {"after":"32m57s","invoke":{"action":"refresh","reason":"drill","stacks":["web"]}}
  - {"after":"37m52s","create_change_set":{"name":"review-4","parameters":{"Note":"edit 4"},"stack":"web"}}
  - {"after":"1h0m52s","update_stack":{"name":"web","parameters":{"Note":"edit 4"}}}
  - {"after":"1h16m49s","invoke":{"action":"rollback","all":true,"reason":"drill"}}
  - {"after":"1h18m34s","update_stack":{"name":"api","parameters":{"Note":"edit 3"}}}
  - {"after":"1h44m26s","set_capacity":{"desired":3,"logical_id":"Group","stack":"web"}}
  - {"after":"1h59m0s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa2"}}
