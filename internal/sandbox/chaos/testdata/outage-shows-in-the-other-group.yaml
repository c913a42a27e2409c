# An old instance of the stack's other group fails its checks too, which is a sign of an outage.
start: 2027-01-04T08:45:00Z
run_for: 2h0m0s
seed: 700770
images:
  ami-0aaaaaaaaaaaaaaa0: {}
  ami-0aaaaaaaaaaaaaaa1: {"boot_time":"90s","created":"2027-01-04T08:53:57Z"}
  ami-0bbbbbbbbbbbbbbb0: {}
parameters:
  /amiroll/pins/web/golden.web: "ami-0aaaaaaaaaaaaaaa0"
  /golden/db: "ami-0bbbbbbbbbbbbbbb0"
  /golden/web: "ami-0aaaaaaaaaaaaaaa0"
  /web/kind: "t3.small"
stacks:
  web: {"parameters":{"Image":"/amiroll/pins/web/golden.web","Secret":"s3cret","Size":"1"},"template":"ssm-signals-twin-classic-heeds.json"}
policies:
  first: {"bake":"0s","gate":{"reach_timeout":"4m","timeout":"8m"},"select":{"stacks":["web"]},"windows":[{"cron":"0 * * * ? *","duration":"40m"}]}
timeline:
  - {"after":"9m57s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa1"}}
  - {"after":"15m3s","fail_targets":{"for":"16m28s"}}
