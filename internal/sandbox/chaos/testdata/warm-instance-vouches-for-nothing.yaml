# An image that only a warm pool held counted as running there, and so was let off where it had failed.
start: 2027-01-04T08:45:00Z
run_for: 96h0m0s
seed: 1500093
images:
  ami-0aaaaaaaaaaaaaaa0: {}
  ami-0aaaaaaaaaaaaaaa1: {"boot":"fails","boot_time":"30s","created":"2027-01-05T09:59:08Z"}
  ami-0bbbbbbbbbbbbbbb0: {}
parameters:
  /amiroll/pins/api/golden.web: "ami-0aaaaaaaaaaaaaaa0"
  /amiroll/pins/cache/golden.web: "ami-0aaaaaaaaaaaaaaa0"
  /amiroll/pins/mail/golden.web: "ami-0aaaaaaaaaaaaaaa0"
  /golden/db: "ami-0bbbbbbbbbbbbbbb0"
  /golden/web: "ami-0aaaaaaaaaaaaaaa0"
  /web/kind: "t3.small"
stacks:
  mail: {"parameters":{"Image":"/amiroll/pins/mail/golden.web","Secret":"s3cret","Size":"1"},"template":"ssm-hook-kind-ecs.json"}
groups:
  api: {"capacity_provider":{"protection":true},"description":"made by Terraform","desired":0,"image":"ami-0aaaaaaaaaaaaaaa0","version":"$Default","warm_pool":{"max_prepared":0,"min":1,"state":"Running"}}
  jobs: {"capacity_provider":{"protection":false},"desired":1,"image":"ami-0aaaaaaaaaaaaaaa0","snapshots":{"/dev/sdf":"snap-0123456789abcdef0"},"version":"1","warm_pool":{"max_prepared":0,"min":1,"state":"Running"}}
policies:
  prod: {"alias":"/golden/web","edit_launch_templates":true,"gate":{"reach_timeout":"4m","timeout":"8m"},"overrides":{"mail":{"accept":["declared-capacity"],"alarms":["{workload}-5xx"],"gate":{"enforce":false},"refresh":{"max_healthy":200,"min_healthy":100}}},"select":{"groups":["api","jobs"],"stacks":["cache","mail","web"]},"windows":[{"cron":"0 7 ? * SUN,MON,TUE,WED,THU,FRI,SAT *","duration":"20m"}]}
latencies:
  idle-tick: "8h0m0s"
timeline:
  - {"after":"25h15m8s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa1"}}
  - {"after":"25h16m8s","set_image":{"id":"ami-0aaaaaaaaaaaaaaa0","state":"deregistered"}}
