# An alarm fires seconds after the first new instance has entered service, and a read still shows it held.
start: 2027-01-04T08:45:00Z
run_for: 2h0m0s
seed: 1300778
images:
  ami-0aaaaaaaaaaaaaaa0: {}
  ami-0aaaaaaaaaaaaaaa1: {"boot":"degraded","boot_time":"90s","created":"2027-01-04T08:46:59Z"}
  ami-0bbbbbbbbbbbbbbb0: {}
parameters:
  /amiroll/pins/web/golden.web: "ami-0aaaaaaaaaaaaaaa0"
  /golden/db: "ami-0bbbbbbbbbbbbbbb0"
  /golden/web: "ami-0aaaaaaaaaaaaaaa0"
  /web/kind: "t3.small"
stacks:
  web: {"parameters":{"Image":"/amiroll/pins/web/golden.web","Secret":"s3cret","Size":"2"},"template":"ssm-mixed.json"}
policies:
  first: {"alarms":["{workload}-5xx"],"bake":"10m","gate":{"reach_timeout":"4m","timeout":"8m"},"select":{"stacks":["web"]},"windows":[{"cron":"0 * * * ? *","duration":"20m"}]}
faults:
  lose_answers: 0.02
  repeat_events: 0.1
  stale_reads: 0.3
  throttle: 0.4
  until: "2h0m0s"
timeline:
  - {"after":"2m59s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa1"}}
  - {"after":"20m24s","set_alarm":{"name":"web-5xx","state":"ALARM"}}
