# An image that got in by a waiver counted as running there, and so was let off where it had failed.
start: 2027-01-04T08:45:00Z
run_for: 240h0m0s
seed: 2044149
images:
  ami-0aaaaaaaaaaaaaaa0: {}
  ami-0aaaaaaaaaaaaaaa1: {"boot_time":"30s","created":"2027-01-04T09:24:08Z"}
  ami-0bbbbbbbbbbbbbbb0: {}
parameters:
  /amiroll/pins/api/golden.web: "ami-0aaaaaaaaaaaaaaa0"
  /amiroll/pins/cache/golden.web: "ami-0aaaaaaaaaaaaaaa0"
  /golden/db: "ami-0bbbbbbbbbbbbbbb0"
  /golden/web: "ami-0aaaaaaaaaaaaaaa0"
  /web/kind: "t3.small"
data_types:
  /amiroll/pins/cache/golden.web: "aws:ec2:image"
stacks:
  jobs: {"parameters":{"Image":"ami-0aaaaaaaaaaaaaaa0","Secret":"s3cret","Size":"1"},"template":"id-mixed.json"}
groups:
  api: {"desired":2,"fails_on":["ami-0aaaaaaaaaaaaaaa1"],"image":"resolve:ssm:/amiroll/pins/api/golden.web","target_groups":["api"],"warm_pool":{"max_prepared":0,"min":1,"state":"Running"}}
policies:
  prod: {"alias":"/golden/web","gate":{"reach_timeout":"4m","timeout":"8m"},"overrides":{"jobs":{"gate":{"enforce":false}},"mail":{"alarms":[],"gate":{"ready_command":"test -e /run/ready"},"refresh":{"max_healthy":200,"min_healthy":100}}},"select":{"groups":["api"],"stacks":["cache","jobs","mail","web"]},"windows":[{"cron":"0 12 ? * WED *","duration":"20m"}]}
latencies:
  idle-tick: "36h0m0s"
timeline:
  - {"after":"40m8s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa1"}}
  - {"after":"41m8s","set_image":{"id":"ami-0aaaaaaaaaaaaaaa0","state":"deregistered"}}
  - {"after":"51h15m1s","fail_boots":{"for":"3m24s"}}
