start: 2027-01-04T08:45:00Z
run_for: 2h0m0s
seed: 161
images:
  ami-0aaaaaaaaaaaaaaa0: {}
  ami-0aaaaaaaaaaaaaaa1: {"boot":"fails","boot_time":"30s","created":"2027-01-04T08:56:56Z"}
  ami-0bbbbbbbbbbbbbbb0: {}
  ami-0bbbbbbbbbbbbbbb1: {"boot_time":"30s","created":"2027-01-04T08:45:00Z"}
parameters:
  /amiroll/pins/jobs/golden.web: "ami-0aaaaaaaaaaaaaaa0"
  /golden/db: "ami-0bbbbbbbbbbbbbbb0"
  /golden/web: "ami-0aaaaaaaaaaaaaaa0"
  /web/kind: "t3.small"
data_types:
  /amiroll/pins/jobs/golden.web: "aws:ec2:image"
stacks:
  jobs: {"parameters":{"Image":"/amiroll/pins/jobs/golden.web","Secret":"s3cret","Size":"1"},"tags":{"wave":"web"},"template":"launch-refresh-declared.json"}
  unselected: {"parameters":{"Image":"/golden/web","Secret":"s3cret","Size":"1"},"role":"arn:aws:iam::123456789012:role/deployer","tags":{"team":"shop"},"template":"ssm.json"}
  web: {"parameters":{"Image":"ami-0aaaaaaaaaaaaaaa0","Secret":"s3cret","Size":"2"},"tags":{"wave":"web"},"template":"id-dual.json"}
groups:
  api: {"desired":1,"image":"resolve:ssm:/golden/web","tags":{"wave":"web"},"user_data":"cloudconfig-cfnsignal.txt"}
policies:
  first: {"alarms":["{workload}-5xx"],"alias":"/golden/web","bake":"0s","gate":{"reach_timeout":"4m","timeout":"8m"},"select":{"tags":{"wave":"web"}},"windows":[{"cron":"0 * * * ? *","duration":"5m"}]}
faults:
  late_events: 0.3
  lose_answers: 0.1
  lose_events: 0.3
  repeat_events: 0.1
  stale_reads: 0.6
  until: "2h0m0s"
latencies:
  stale-read: "20s"
timeline:
  - {"after":"4m3s","invoke":{"action":"bypass","for":"2h","reason":"drill","stacks":["web"]}}
  - {"after":"9m29s","invoke":{"action":"bypass","all":true,"end":true,"reason":"drill"}}
  - {"after":"12m56s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa1"}}
  - {"after":"18m29s","set_capacity":{"desired":2,"group":"api"}}
