# The rollout ends with the gate down and one of its launches still held.
start: 2027-01-04T08:45:00Z
run_for: 2h0m0s
seed: 102008
images:
  ami-0aaaaaaaaaaaaaaa0: {}
  ami-0aaaaaaaaaaaaaaa1: {"boot_time":"3m","created":"2027-01-04T08:58:19Z"}
  ami-0aaaaaaaaaaaaaaa2: {"boot":"fails","boot_time":"30s","created":"2027-01-04T09:05:08Z"}
  ami-0bbbbbbbbbbbbbbb0: {}
parameters:
  /golden/db: "ami-0bbbbbbbbbbbbbbb0"
  /golden/web: "ami-0aaaaaaaaaaaaaaa0"
  /web/kind: "t3.small"
data_types:
  /golden/web: "aws:ec2:image"
stacks:
  web: {"parameters":{"Image":"/golden/web","Secret":"s3cret","Size":"2"},"template":"launch-declared.json"}
policies:
  first: {"bake":"10m","gate":{"reach_timeout":"4m","timeout":"8m"},"select":{"stacks":["web"]},"windows":[{"cron":"0 * * * ? *","duration":"40m"}]}
timeline:
  - {"after":"14m19s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa1"}}
  - {"after":"15m3s","outage":{"for":"20m44s","service":"gate"}}
  - {"after":"19m33s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa0"}}
  - {"after":"21m8s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa2"}}
