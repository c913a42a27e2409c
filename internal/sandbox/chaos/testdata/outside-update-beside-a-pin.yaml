# An update by somebody else is not undone because the rollout meant to write the pin of another launch template.
start: 2027-01-04T08:45:00Z
run_for: 2h0m0s
seed: 1179
images:
  ami-0aaaaaaaaaaaaaaa0: {}
  ami-0aaaaaaaaaaaaaaa1: {"boot_time":"40s","created":"2027-01-04T08:55:44Z"}
  ami-0aaaaaaaaaaaaaaa2: {"boot_time":"3m","created":"2027-01-04T09:17:59Z"}
  ami-0bbbbbbbbbbbbbbb0: {}
  ami-0bbbbbbbbbbbbbbb1: {"boot_time":"3m","created":"2027-01-04T08:45:00Z"}
parameters:
  /amiroll/pins/web/golden.web: "ami-0aaaaaaaaaaaaaaa0"
  /golden/db: "ami-0bbbbbbbbbbbbbbb0"
  /golden/web: "ami-0aaaaaaaaaaaaaaa0"
  /web/kind: "t3.small"
stacks:
  web: {"parameters":{"Image":"/amiroll/pins/web/golden.web","Secret":"s3cret","Size":"2"},"template":"ssm-hook-dual.json"}
policies:
  first: {"bake":"0s","gate":{"reach_timeout":"4m","timeout":"8m"},"select":{"stacks":["web"]},"windows":[{"cron":"0 * * * ? *","duration":"5m"}]}
faults:
  crash: 0.02
  repeat_events: 0.3
  short_pages: 0.1
  stale_reads: 0.1
  throttle: 0.2
  until: "2h0m0s"
timeline:
  - {"after":"1m0s","set_parameter":{"name":"/golden/db","value":"ami-0bbbbbbbbbbbbbbb1"}}
  - {"after":"11m44s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa1"}}
  - {"after":"16m20s","update_stack":{"name":"web","parameters":{"Note":"edit 5"}}}
  - {"after":"18m53s","outage":{"for":"1m32s","service":"autoscaling"}}
  - {"after":"19m29s","set_alarm":{"name":"web-5xx","state":"ALARM"}}
  - {"after":"26m52s","create_change_set":{"name":"review-8","parameters":{"Note":"edit 8"},"stack":"web"}}
  - {"after":"27m50s","update_stack":{"name":"web","parameters":{"Note":"edit 8"}}}
  - {"after":"33m18s","set_alarm":{"name":"web-5xx","state":"OK"}}
  - {"after":"33m59s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa2"}}
  - {"after":"39m25s","set_policy":{"name":"first","policy":{"bake":"0s","gate":{"reach_timeout":"4m","timeout":"8m"},"mode":"observe","select":{"stacks":["web"]},"windows":[{"cron":"0 * * * ? *","duration":"5m"}]}}}
  - {"after":"43m54s","invoke":{"action":"pause","reason":"drill","stacks":["web"]}}
  - {"after":"56m46s","set_policy":{"name":"first","policy":{"bake":"0s","gate":{"reach_timeout":"4m","timeout":"8m"},"select":{"stacks":["web"]},"windows":[{"cron":"0 * * * ? *","duration":"5m"}]}}}
  - {"after":"1h17m48s","capacity_shortage":{"for":"10m41s"}}
  - {"after":"1h20m33s","invoke":{"action":"refresh","force":true,"reason":"drill","stacks":["web"]}}
  - {"after":"1h22m13s","invoke":{"action":"resume","reason":"drill","stacks":["web"]}}
