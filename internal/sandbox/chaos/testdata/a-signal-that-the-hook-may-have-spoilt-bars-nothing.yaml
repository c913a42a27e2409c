# A boot fails under its inline hook as the launch event is lost, and ends before it is judged. The control is let go in time.
start: 2027-01-04T08:45:00Z
run_for: 2h0m0s
seed: 2020412
images:
  ami-0aaaaaaaaaaaaaaa0: {}
  ami-0aaaaaaaaaaaaaaa1: {"boot_time":"40s","created":"2027-01-04T08:49:59Z"}
  ami-0bbbbbbbbbbbbbbb0: {}
parameters:
  /amiroll/pins/web/golden.web: "ami-0aaaaaaaaaaaaaaa0"
  /golden/db: "ami-0bbbbbbbbbbbbbbb0"
  /golden/web: "ami-0aaaaaaaaaaaaaaa0"
  /web/kind: "t3.small"
stacks:
  web: {"parameters":{"Image":"/amiroll/pins/web/golden.web","Secret":"s3cret","Size":"2"},"template":"ssm-signals-hook-mixed-script-protect.json"}
policies:
  first: {"bake":"2m","gate":{"reach_timeout":"4m","timeout":"8m"},"select":{"stacks":["web"]},"windows":[{"cron":"0 * * * ? *","duration":"55m"}]}
faults:
  late_events: 0.3
  lose_events: 0.6
  stale_reads: 0.6
  until: "2h0m0s"
timeline:
  - {"after":"3m22s","invoke":{"action":"refresh","reason":"drill","stacks":["web"]}}
  - {"after":"5m59s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa1"}}
