# The control is terminated as unhealthy before its verdict. The last good image has done no better, so the new one is tried again.
start: 2027-01-04T08:45:00Z
run_for: 2h0m0s
seed: 713738
images:
  ami-0aaaaaaaaaaaaaaa0: {}
  ami-0aaaaaaaaaaaaaaa1: {"boot":"fails","boot_time":"90s","created":"2027-01-04T08:56:17Z"}
  ami-0bbbbbbbbbbbbbbb0: {}
parameters:
  /amiroll/pins/api/golden.web: "ami-0aaaaaaaaaaaaaaa0"
  /golden/db: "ami-0bbbbbbbbbbbbbbb0"
  /golden/web: "ami-0aaaaaaaaaaaaaaa0"
  /web/kind: "t3.small"
data_types:
  /golden/web: "aws:ec2:image"
stacks:
  unselected: {"parameters":{"Image":"/golden/web","Secret":"s3cret","Size":"1"},"tags":{"team":"shop"},"template":"ssm.json"}
  web: {"parameters":{"Image":"/golden/web","Secret":"s3cret","Size":"2"},"role":"arn:aws:iam::123456789012:role/deployer","tags":{"wave":"web"},"template":"launch-signals-hook.json"}
groups:
  api: {"desired":2,"image":"resolve:ssm:/amiroll/pins/api/golden.web","tags":{"wave":"web"}}
policies:
  first: {"alarms":["{workload}-5xx"],"bake":"10m","freezes":[{"from":"2027-01-04","reason":"a sale","timezone":"Pacific/Kiritimati","until":"2027-01-04"}],"gate":{"max_failures":1,"reach_timeout":"4m","timeout":"8m"},"select":{"tags":{"wave":"web"}},"windows":[{"cron":"0 * * * ? *","duration":"40m"}]}
faults:
  crash: 0.002
  late_events: 0.6
  lose_answers: 0.1
  stale_reads: 0.1
  until: "2h0m0s"
timeline:
  - {"after":"12m17s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa1"}}
  - {"after":"1h16m2s","invoke":{"action":"pause","groups":["api"],"reason":"drill"}}
  - {"after":"1h17m0s","set_capacity":{"desired":4,"logical_id":"Group","stack":"web"}}
  - {"after":"1h18m45s","terminate":{"count":3,"group":"api"}}
  - {"after":"1h26m53s","set_capacity":{"desired":2,"logical_id":"Group","stack":"web"}}
  - {"after":"1h36m26s","invoke":{"action":"resume","groups":["api"],"reason":"drill"}}
