# A rollback that gives way to a deploy still leaves a bar, of which a person must be told.
start: 2027-01-04T08:45:00Z
run_for: 2h0m0s
seed: 610657
images:
  ami-0aaaaaaaaaaaaaaa0: {}
  ami-0aaaaaaaaaaaaaaa1: {"boot":"fails","boot_time":"90s","created":"2027-01-04T08:46:23Z"}
  ami-0aaaaaaaaaaaaaaa2: {"boot":"fails","boot_time":"40s","created":"2027-01-04T09:18:56Z"}
  ami-0bbbbbbbbbbbbbbb0: {}
  ami-0bbbbbbbbbbbbbbb1: {"boot_time":"3m","created":"2027-01-04T08:45:00Z"}
parameters:
  /golden/db: "ami-0bbbbbbbbbbbbbbb0"
  /golden/web: "ami-0aaaaaaaaaaaaaaa0"
  /web/kind: "t3.small"
data_types:
  /golden/web: "aws:ec2:image"
stacks:
  api: {"parameters":{"Image":"ami-0aaaaaaaaaaaaaaa0","Secret":"s3cret","Size":"1"},"role":"arn:aws:iam::123456789012:role/deployer","template":"id-refresh-dual.json"}
  web: {"parameters":{"Image":"/golden/web","Secret":"s3cret","Size":"1"},"role":"arn:aws:iam::123456789012:role/deployer","template":"launch-warm-kind.json"}
policies:
  first: {"alarms":["{workload}-5xx"],"alias":"/golden/web","bake":"10m","gate":{"reach_timeout":"4m","timeout":"8m"},"max_parallel":1,"min_image_age":"30m","select":{"stacks":["web","api"]},"windows":[{"cron":"0 * * * ? *","duration":"5m"}]}
faults:
  late_events: 0.1
  lose_answers: 0.1
  lose_events: 0.1
  repeat_events: 0.3
  short_pages: 0.3
  throttle: 0.05
  until: "2h0m0s"
latencies:
  stale-read: "10s"
timeline:
  - {"after":"1m0s","set_parameter":{"name":"/golden/db","value":"ami-0bbbbbbbbbbbbbbb1"}}
  - {"after":"2m23s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa1"}}
  - {"after":"16m32s","outage":{"for":"39m10s","service":"gate"}}
  - {"after":"17m6s","set_image":{"id":"ami-0aaaaaaaaaaaaaaa2","state":"disabled"}}
  - {"after":"20m31s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa0"}}
  - {"after":"24m27s","set_image":{"id":"ami-0aaaaaaaaaaaaaaa2","state":"available"}}
  - {"after":"34m56s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa2"}}
  - {"after":"1h15m44s","set_alarm":{"name":"web-5xx","state":"ALARM"}}
  - {"after":"1h15m48s","delete_stack":{"name":"api"}}
  - {"after":"1h17m2s","set_alarm":{"name":"web-5xx","state":"OK"}}
  - {"after":"1h18m43s","set_parameter":{"name":"/web/kind","value":"m5.large"}}
  - {"after":"1h23m43s","update_stack":{"name":"api","parameters":{"Note":"edit 10"}}}
  - {"after":"1h42m29s","invoke":{"action":"release","image":"ami-0aaaaaaaaaaaaaaa1","reason":"drill"}}
