# The control's time runs out before it could be asked for.
start: 2027-01-04T08:45:00Z
run_for: 2h0m0s
seed: 2021349
images:
  ami-0aaaaaaaaaaaaaaa0: {}
  ami-0aaaaaaaaaaaaaaa1: {"boot":"fails","boot_time":"40s","created":"2027-01-04T08:50:53Z"}
  ami-0bbbbbbbbbbbbbbb0: {}
parameters:
  /amiroll/pins/web/golden.web: "ami-0aaaaaaaaaaaaaaa0"
  /golden/db: "ami-0bbbbbbbbbbbbbbb0"
  /golden/web: "ami-0aaaaaaaaaaaaaaa0"
  /web/kind: "t3.small"
data_types:
  /golden/web: "aws:ec2:image"
stacks:
  api: {"parameters":{"Image":"/golden/web","Secret":"s3cret","Size":"2"},"role":"arn:aws:iam::123456789012:role/deployer","tags":{"team":"shop"},"template":"launch-rolling-warm.json"}
groups:
  web: {"desired":1,"image":"resolve:ssm:/amiroll/pins/web/golden.web"}
policies:
  first: {"bake":"0s","gate":{"reach_timeout":"4m","timeout":"8m"},"select":{"groups":["web"]},"windows":[{"cron":"0 * * * ? *","duration":"40m"}]}
  second: {"alarms":["{workload}-5xx"],"bake":"10m","gate":{"mode":"report","reach_timeout":"4m","timeout":"8m"},"select":{"stacks":["api"]},"windows":[{"cron":"0 * * * ? *","duration":"5m"}]}
faults:
  crash: 0.02
  late_events: 0.1
  lose_answers: 0.1
  short_pages: 0.6
  stale_reads: 0.1
  timeout: 0.001
  until: "2h0m0s"
latencies:
  stale-read: "20s"
timeline:
  - {"after":"6m53s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa1"}}
