# Faults put off the undoing of a trial. The image has failed there all the same, so an empty group leaves it again.
start: 2027-01-04T08:45:00Z
run_for: 2h0m0s
seed: 831401
images:
  ami-0aaaaaaaaaaaaaaa0: {}
  ami-0aaaaaaaaaaaaaaa1: {"boot_time":"90s","created":"2027-01-04T08:48:02Z","serves":false}
  ami-0aaaaaaaaaaaaaaa2: {"architecture":"arm64","boot_time":"30s","created":"2027-01-04T10:16:47Z"}
  ami-0bbbbbbbbbbbbbbb0: {}
parameters:
  /golden/db: "ami-0bbbbbbbbbbbbbbb0"
  /golden/web: "ami-0aaaaaaaaaaaaaaa0"
  /web/kind: "t3.small"
stacks:
  unselected: {"parameters":{"Image":"/golden/web","Secret":"s3cret","Size":"1"},"role":"arn:aws:iam::123456789012:role/deployer","template":"ssm.json"}
  web: {"parameters":{"Image":"/golden/web","Secret":"s3cret","Size":"0"},"role":"arn:aws:iam::123456789012:role/deployer","template":"ssm-config-declared-alb.json"}
policies:
  first: {"bake":"2m","gate":{"reach_timeout":"4m","timeout":"8m"},"max_parallel":1,"select":{"stacks":["web"]},"windows":[{"cron":"0 * * * ? *","duration":"55m"}]}
faults:
  crash: 0.002
  late_events: 0.1
  lose_answers: 0.1
  lose_events: 0.6
  repeat_events: 0.1
  short_pages: 0.6
  throttle: 0.05
  timeout: 0.001
  until: "2h0m0s"
latencies:
  stale-read: "10s"
timeline:
  - {"after":"4m2s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa1"}}
  - {"after":"15m4s","invoke":{"action":"pause","reason":"drill","stacks":["web"]}}
  - {"after":"15m56s","fail_targets":{"for":"26m12s"}}
  - {"after":"17m19s","invoke":{"action":"resume","reason":"drill","stacks":["web"]}}
  - {"after":"19m34s","set_capacity":{"desired":1,"logical_id":"Group","stack":"web"}}
  - {"after":"19m52s","set_parameter":{"name":"/web/kind","value":"m5.large"}}
  - {"after":"20m37s","set_policy":{"name":"first","policy":{"bake":"2m","gate":{"mode":"off"},"max_parallel":1,"select":{"stacks":["web"]},"windows":[{"cron":"0 * * * ? *","duration":"55m"}]}}}
  - {"after":"25m6s","invoke":{"action":"release","image":"ami-0aaaaaaaaaaaaaaa2","reason":"drill"}}
  - {"after":"1h10m8s","set_policy":{"name":"first","policy":{"bake":"2m","gate":{"reach_timeout":"4m","timeout":"8m"},"max_parallel":1,"select":{"stacks":["web"]},"windows":[{"cron":"0 * * * ? *","duration":"55m"}]}}}
  - {"after":"1h16m25s","update_stack":{"name":"web","parameters":{"Note":"edit 2"}}}
  - {"after":"1h32m47s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa2"}}
