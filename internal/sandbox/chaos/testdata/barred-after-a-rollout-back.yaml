# A deploy brings a barred image back, and a window takes it out again. That the workload still needs a person is told.
start: 2027-01-04T08:45:00Z
run_for: 2h0m0s
seed: 800938
images:
  ami-0aaaaaaaaaaaaaaa0: {}
  ami-0aaaaaaaaaaaaaaa1: {"boot":"degraded","boot_time":"90s","created":"2027-01-04T08:58:29Z"}
  ami-0bbbbbbbbbbbbbbb0: {}
parameters:
  /golden/db: "ami-0bbbbbbbbbbbbbbb0"
  /golden/web: "ami-0aaaaaaaaaaaaaaa0"
  /web/kind: "t3.small"
stacks:
  api: {"parameters":{"Image":"/golden/web","Secret":"s3cret","Size":"2"},"template":"ssm-config-declared.json"}
  web: {"parameters":{"Image":"ami-0aaaaaaaaaaaaaaa0","Secret":"s3cret","Size":"2"},"role":"arn:aws:iam::123456789012:role/deployer","template":"dynamic.json"}
policies:
  first: {"accept":["declared-capacity"],"bake":"5m","gate":{"on_degraded":"abandon","reach_timeout":"4m","timeout":"8m"},"select":{"stacks":["web","api"]},"windows":[{"cron":"0 * * * ? *","duration":"40m"}]}
faults:
  crash: 0.005
  lose_events: 0.3
  stale_reads: 0.6
  until: "2h0m0s"
timeline:
  - {"after":"14m29s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa1"}}
  - {"after":"16m29s","outage":{"for":"20m27s","service":"gate"}}
  - {"after":"1h0m58s","invoke":{"action":"quarantine","image":"ami-0aaaaaaaaaaaaaaa1","reason":"drill"}}
  - {"after":"1h3m6s","remove_policy":{"name":"first"}}
  - {"after":"1h15m40s","update_stack":{"name":"api","parameters":{"Note":"edit 6"}}}
  - {"after":"1h17m0s","set_policy":{"name":"first","policy":{"accept":["declared-capacity"],"bake":"5m","gate":{"on_degraded":"abandon","reach_timeout":"4m","timeout":"8m"},"select":{"stacks":["web","api"]},"windows":[{"cron":"0 * * * ? *","duration":"40m"}]}}}
  - {"after":"1h17m23s","set_capacity":{"desired":4,"logical_id":"Group","stack":"web"}}
  - {"after":"1h24m56s","set_capacity":{"desired":2,"logical_id":"Group","stack":"web"}}
