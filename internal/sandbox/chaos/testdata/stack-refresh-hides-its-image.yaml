# Somebody's deploy takes the pin's new image into the stack's own refresh, where the group does not show it.
start: 2027-01-04T08:45:00Z
run_for: 2h0m0s
seed: 105068
images:
  ami-0aaaaaaaaaaaaaaa0: {}
  ami-0aaaaaaaaaaaaaaa1: {"boot_time":"40s","created":"2027-01-04T08:45:42Z"}
  ami-0bbbbbbbbbbbbbbb0: {}
parameters:
  /amiroll/pins/api/golden.web: "ami-0aaaaaaaaaaaaaaa0"
  /amiroll/pins/jobs/golden.web: "ami-0aaaaaaaaaaaaaaa0"
  /amiroll/pins/web/golden.web: "ami-0aaaaaaaaaaaaaaa0"
  /golden/db: "ami-0bbbbbbbbbbbbbbb0"
  /golden/web: "ami-0aaaaaaaaaaaaaaa0"
  /web/kind: "t3.small"
data_types:
  /amiroll/pins/api/golden.web: "aws:ec2:image"
stacks:
  api: {"parameters":{"Image":"/amiroll/pins/api/golden.web","Secret":"s3cret","Size":"1"},"tags":{"team":"shop"},"template":"launch.json"}
  jobs: {"parameters":{"Image":"/amiroll/pins/jobs/golden.web","Secret":"s3cret","Size":"1"},"role":"arn:aws:iam::123456789012:role/deployer","template":"ssm-refresh.json"}
  web: {"parameters":{"Image":"/amiroll/pins/web/golden.web","Secret":"s3cret","Size":"1"},"template":"ssm-rolling-declared.json"}
policies:
  first: {"bake":"0s","gate":{"reach_timeout":"4m","timeout":"8m"},"select":{"stacks":["web","api","jobs"]},"windows":[{"cron":"0 * * * ? *","duration":"20m"}]}
faults:
  crash: 0.002
  repeat_events: 0.3
  short_pages: 0.6
  stale_reads: 0.1
  throttle: 0.05
  until: "2h0m0s"
timeline:
  - {"after":"1m42s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa1"}}
  - {"after":"19m39s","update_stack":{"name":"jobs","template":"ssm-refresh-cloudconfig-waiter.json"}}
