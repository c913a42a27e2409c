# SSM is down when an empty group first boots its image. The instance is probed again, and not replaced.
start: 2027-01-04T08:45:00Z
run_for: 2h0m0s
seed: 713458
images:
  ami-0aaaaaaaaaaaaaaa0: {}
  ami-0aaaaaaaaaaaaaaa1: {"boot_time":"90s","created":"2027-01-04T08:52:50Z"}
  ami-0aaaaaaaaaaaaaaa2: {"boot_time":"40s","created":"2027-01-04T10:43:00Z"}
  ami-0bbbbbbbbbbbbbbb0: {}
parameters:
  /golden/db: "ami-0bbbbbbbbbbbbbbb0"
  /golden/web: "ami-0aaaaaaaaaaaaaaa0"
  /web/kind: "t3.small"
stacks:
  web: {"nested":{"child.json":"id-init-poll-cfnsignal-traffic-keep0.json"},"parameters":{"Image":"/golden/web","Secret":"s3cret","Size":"0"},"role":"arn:aws:iam::123456789012:role/deployer","template":"ssm-nested-traffic-keep0.json"}
policies:
  first: {"bake":"5m","gate":{"reach_timeout":"4m","timeout":"8m"},"max_parallel":1,"overrides":{"web":{"alarms":[]}},"select":{"stacks":["web"]},"windows":[{"cron":"0 * * * ? *","duration":"55m"}]}
faults:
  late_events: 0.3
  lose_events: 0.6
  until: "2h0m0s"
latencies:
  stale-read: "20s"
timeline:
  - {"after":"8m50s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa1"}}
  - {"after":"19m11s","set_policy":{"name":"first","policy":{"bake":"5m","gate":{"mode":"off"},"max_parallel":1,"select":{"stacks":["web"]},"windows":[{"cron":"0 * * * ? *","duration":"55m"}]}}}
  - {"after":"21m5s","set_policy":{"name":"first","policy":{"bake":"5m","gate":{"reach_timeout":"4m","timeout":"8m"},"max_parallel":1,"overrides":{"web":{"alarms":[]}},"select":{"stacks":["web"]},"windows":[{"cron":"0 * * * ? *","duration":"55m"}]}}}
  - {"after":"52m22s","outage":{"for":"20m","service":"ssm"}}
  - {"after":"53m22s","set_capacity":{"desired":1,"logical_id":"Group","stack":"web"}}
  - {"after":"1h17m57s","invoke":{"action":"release","image":"ami-0aaaaaaaaaaaaaaa2","reason":"drill"}}
  - {"after":"1h20m47s","set_capacity":{"desired":2,"logical_id":"Group","stack":"web"}}
  - {"after":"1h35m45s","put_hook":{"answer_after":"30s","logical_id":"Group","name":"register","stack":"web"}}
  - {"after":"1h59m0s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa2"}}
