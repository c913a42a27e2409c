# An image fails in a deploy that overtook a rollout, and the empty group next door does not take it.
start: 2027-01-04T08:45:00Z
run_for: 2h0m0s
seed: 1501222
images:
  ami-0aaaaaaaaaaaaaaa0: {}
  ami-0aaaaaaaaaaaaaaa1: {"boot":"fails","boot_time":"40s","created":"2027-01-04T08:46:17Z"}
  ami-0bbbbbbbbbbbbbbb0: {}
parameters:
  /golden/db: "ami-0bbbbbbbbbbbbbbb0"
  /golden/web: "ami-0aaaaaaaaaaaaaaa0"
  /web/kind: "t3.small"
stacks:
  api: {"parameters":{"Image":"/golden/web","Secret":"s3cret","Size":"0"},"template":"ssm.json"}
  web: {"parameters":{"Image":"/golden/web","Secret":"s3cret","Size":"3"},"template":"ssm-rolling-dual.json"}
policies:
  first: {"bake":"10m","gate":{"reach_timeout":"4m","timeout":"8m"},"order":["web","api"],"select":{"stacks":["web","api"]},"windows":[{"cron":"0 * * * ? *","duration":"55m"}]}
faults:
  crash: 0.02
  lose_answers: 0.02
  repeat_events: 0.1
  stale_reads: 0.3
  until: "2h0m0s"
timeline:
  - {"after":"2m17s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa1"}}
  - {"after":"29m46s","update_stack":{"name":"web","tags":{"cost":"shop"}}}
