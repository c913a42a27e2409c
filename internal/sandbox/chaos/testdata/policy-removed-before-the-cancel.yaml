# The policy goes when a rollback has been decided, and the forward refresh is still running.
start: 2027-01-04T08:45:00Z
run_for: 2h0m0s
seed: 108802
images:
  ami-0aaaaaaaaaaaaaaa0: {}
  ami-0aaaaaaaaaaaaaaa1: {"boot":"fails","boot_time":"90s","created":"2027-01-04T08:45:14Z"}
  ami-0aaaaaaaaaaaaaaa2: {"boot":"fails","boot_time":"90s","created":"2027-01-04T09:14:26Z"}
  ami-0bbbbbbbbbbbbbbb0: {}
parameters:
  /amiroll/pins/web/golden.web: "ami-0aaaaaaaaaaaaaaa0"
  /golden/db: "ami-0bbbbbbbbbbbbbbb0"
  /golden/web: "ami-0aaaaaaaaaaaaaaa0"
  /web/kind: "t3.small"
data_types:
  /amiroll/pins/web/golden.web: "aws:ec2:image"
stacks:
  unselected: {"parameters":{"Image":"/golden/web","Secret":"s3cret","Size":"1"},"tags":{"team":"shop"},"template":"ssm.json"}
  web: {"fails_on":["ami-0aaaaaaaaaaaaaaa1"],"parameters":{"Image":"/amiroll/pins/web/golden.web","Secret":"s3cret","Size":"1"},"role":"arn:aws:iam::123456789012:role/deployer","template":"launch.json"}
policies:
  first: {"alarms":["{workload}-5xx"],"bake":"0s","gate":{"hold":"auto","on_degraded":"abandon","reach_timeout":"4m","timeout":"8m"},"select":{"stacks":["web"]},"windows":[{"cron":"0 * * * ? *","duration":"55m"}]}
faults:
  crash: 0.02
  late_events: 0.6
  lose_answers: 0.1
  repeat_events: 0.6
  timeout: 0.005
  until: "2h0m0s"
latencies:
  stale-read: "20s"
timeline:
  - {"after":"1m14s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa1"}}
  - {"after":"25m15s","invoke":{"action":"release","image":"ami-0aaaaaaaaaaaaaaa2","reason":"drill"}}
  - {"after":"30m26s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa2"}}
  - {"after":"1h15m28s","remove_policy":{"name":"first"}}
