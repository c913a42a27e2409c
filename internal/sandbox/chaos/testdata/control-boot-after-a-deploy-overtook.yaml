# A deploy overtakes a rollout, fails and rolls itself back. The control boot comes after the window.
start: 2027-01-04T08:45:00Z
run_for: 2h0m0s
seed: 1500097
images:
  ami-0aaaaaaaaaaaaaaa0: {}
  ami-0aaaaaaaaaaaaaaa1: {"boot":"fails","boot_time":"30s","created":"2027-01-04T08:47:35Z"}
  ami-0bbbbbbbbbbbbbbb0: {}
parameters:
  /amiroll/pins/web/golden.web: "ami-0aaaaaaaaaaaaaaa0"
  /golden/db: "ami-0bbbbbbbbbbbbbbb0"
  /golden/web: "ami-0aaaaaaaaaaaaaaa0"
  /web/kind: "t3.small"
data_types:
  /amiroll/pins/web/golden.web: "aws:ec2:image"
stacks:
  api: {"nested":{"child.json":"id-rolling-declared.json"},"parameters":{"Image":"/golden/web","Secret":"s3cret","Size":"2"},"role":"arn:aws:iam::123456789012:role/deployer","template":"ssm-rolling-declared-nested.json"}
  unselected: {"parameters":{"Image":"/golden/web","Secret":"s3cret","Size":"1"},"template":"ssm.json"}
  web: {"parameters":{"Image":"/amiroll/pins/web/golden.web","Secret":"s3cret","Size":"0"},"tags":{"team":"shop"},"template":"launch-warm.json"}
policies:
  first: {"alarms":["{workload}-5xx"],"bake":"0s","gate":{"reach_timeout":"4m","timeout":"8m","when_blind":"abandon"},"order":["web","api"],"select":{"stacks":["web","api"]},"windows":[{"cron":"0 * * * ? *","duration":"5m"}]}
faults:
  crash: 0.005
  late_events: 0.3
  lose_events: 0.3
  short_pages: 0.6
  stale_reads: 0.6
  until: "2h0m0s"
latencies:
  stale-read: "10s"
timeline:
  - {"after":"2m46s","invoke":{"action":"bypass","for":"2h","reason":"drill","stacks":["web"]}}
  - {"after":"3m35s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa1"}}
  - {"after":"12m45s","invoke":{"action":"bypass","end":true,"reason":"drill","stacks":["web"]}}
  - {"after":"16m25s","invoke":{"action":"release","image":"ami-0aaaaaaaaaaaaaaa0","reason":"drill"}}
  - {"after":"1h15m11s","set_standby":{"count":1,"logical_id":"Group","stack":"api"}}
  - {"after":"1h15m46s","invoke":{"action":"refresh","reason":"drill","stacks":["web"]}}
  - {"after":"1h20m53s","update_stack":{"name":"api","parameters":{"Note":"edit 2"}}}
  - {"after":"1h32m52s","set_standby":{"count":0,"logical_id":"Group","stack":"api"}}
