# One image is rolled back while the stack's other group follows an alias that has moved.
start: 2027-01-04T08:45:00Z
run_for: 2h0m0s
seed: 101520
images:
  ami-0aaaaaaaaaaaaaaa0: {}
  ami-0aaaaaaaaaaaaaaa1: {"architecture":"arm64","boot_time":"3m","created":"2027-01-04T08:45:53Z"}
  ami-0bbbbbbbbbbbbbbb0: {}
  ami-0bbbbbbbbbbbbbbb1: {"boot":"fails","boot_time":"90s","created":"2027-01-04T08:45:00Z"}
parameters:
  /amiroll/pins/unselected/golden.web: "ami-0aaaaaaaaaaaaaaa0"
  /golden/db: "ami-0bbbbbbbbbbbbbbb0"
  /golden/web: "ami-0aaaaaaaaaaaaaaa0"
  /web/kind: "t3.small"
data_types:
  /golden/web: "aws:ec2:image"
stacks:
  web: {"parameters":{"Image":"/golden/web","Secret":"s3cret","Size":"2"},"template":"launch-declared-warm-dual.json"}
policies:
  first: {"bake":"0s","gate":{"hold":"always","reach_timeout":"4m","timeout":"8m"},"select":{"stacks":["web"]},"windows":[{"cron":"0 * * * ? *","duration":"40m"}]}
timeline:
  - {"after":"1m0s","set_parameter":{"name":"/golden/db","value":"ami-0bbbbbbbbbbbbbbb1"}}
  - {"after":"1m53s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa1"}}
