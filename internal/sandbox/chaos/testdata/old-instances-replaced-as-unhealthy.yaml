# An outage that took old instances too, and ended just before the control boot, must not bar a sound image.
start: 2027-01-04T08:45:00Z
run_for: 2h0m0s
seed: 601263
images:
  ami-0aaaaaaaaaaaaaaa0: {}
  ami-0aaaaaaaaaaaaaaa1: {"boot_time":"30s","created":"2027-01-04T08:45:30Z"}
  ami-0bbbbbbbbbbbbbbb0: {}
parameters:
  /amiroll/pins/legacy/golden.web: "ami-0aaaaaaaaaaaaaaa0"
  /amiroll/pins/unselected/golden.web: "ami-0aaaaaaaaaaaaaaa0"
  /golden/db: "ami-0bbbbbbbbbbbbbbb0"
  /golden/web: "ami-0aaaaaaaaaaaaaaa0"
  /web/kind: "t3.small"
stacks:
  legacy: {"parameters":{"Image":"/amiroll/pins/legacy/golden.web","Secret":"s3cret","Size":"1"},"tags":{"wave":"legacy"},"template":"ssm.json"}
  unselected: {"parameters":{"Image":"/amiroll/pins/unselected/golden.web","Secret":"s3cret","Size":"1"},"template":"ssm.json"}
  web: {"parameters":{"Image":"/golden/web","Secret":"s3cret","Size":"2"},"template":"ssm-alb-heeds.json"}
policies:
  first: {"alarms":["{workload}-5xx"],"bake":"0s","gate":{"max_failures":1,"mode":"report","on_degraded":"abandon","reach_timeout":"4m","timeout":"8m"},"select":{"except":["legacy"],"stacks":["web"],"tags":{"wave":"legacy"}},"windows":[{"cron":"0 * * * ? *","duration":"40m"}]}
faults:
  late_events: 0.3
  lose_events: 0.3
  short_pages: 0.3
  stale_reads: 0.1
  until: "2h0m0s"
latencies:
  stale-read: "20s"
timeline:
  - {"after":"1m30s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa1"}}
  - {"after":"14m26s","fail_targets":{"for":"20m3s"}}
  - {"after":"16m30s","outage":{"for":"38m23s","service":"gate"}}
  - {"after":"1h19m29s","fail_targets":{"for":"13m19s"}}
