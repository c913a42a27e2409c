# A stack's refresh launches from a version that the group does not show until the update ends.
start: 2027-01-04T08:45:00Z
run_for: 2h0m0s
seed: 748
images:
  ami-0aaaaaaaaaaaaaaa0: {}
  ami-0aaaaaaaaaaaaaaa1: {"boot_time":"3m","created":"2027-01-04T08:57:18Z"}
  ami-0bbbbbbbbbbbbbbb0: {}
parameters:
  /golden/db: "ami-0bbbbbbbbbbbbbbb0"
  /golden/web: "ami-0aaaaaaaaaaaaaaa0"
  /web/kind: "t3.small"
stacks:
  web: {"parameters":{"Image":"/golden/web","Secret":"s3cret","Size":"1"},"role":"arn:aws:iam::123456789012:role/deployer","tags":{"team":"shop"},"template":"ssm-refresh-kind.json"}
policies:
  first: {"bake":"5m","gate":{"reach_timeout":"4m","timeout":"8m"},"select":{"stacks":["web","api"]},"windows":[{"cron":"0 * * * ? *","duration":"55m"}]}
timeline:
  - {"after":"13m18s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa1"}}
  - {"after":"1h26m14s","update_stack":{"name":"web","template":"ssm-refresh-kind-cloudconfig-poll-cfnsignal.json"}}
