# The forecast must wait for the last instance of another workload's first trial.
start: 2027-01-04T08:45:00Z
run_for: 1608h0m0s
seed: 1400489
images:
  ami-0aaaaaaaaaaaaaa64: {"boot_time":"40s","created":"2027-03-09T00:05:37Z"}
  ami-0aaaaaaaaaaaaaaa0: {}
  ami-0bbbbbbbbbbbbbbb0: {}
parameters:
  /golden/db: "ami-0bbbbbbbbbbbbbbb0"
  /golden/web: "ami-0aaaaaaaaaaaaaaa0"
  /web/kind: "t3.small"
stacks:
  broker: {"parameters":{"Image":"/golden/web","Secret":"s3cret","Size":"1"},"role":"arn:aws:iam::123456789012:role/deployer","tags":{"team":"shop"},"template":"ssm-script-volume.json"}
  web: {"parameters":{"Image":"/golden/web","Secret":"s3cret","Size":"3"},"role":"arn:aws:iam::123456789012:role/deployer","template":"ssm-traffic-heeds.json"}
policies:
  prod: {"bake":"2h","deadline":"7d","gate":{"reach_timeout":"4m","timeout":"8m"},"select":{"stacks":["web"]},"windows":[{"cron":"0 18 ? * SUN,WED *","duration":"30m"}]}
  stateful: {"bake":"0s","gate":{"reach_timeout":"4m","timeout":"8m"},"refresh":{"strategy":"terminate-first"},"select":{"stacks":["broker"]},"windows":[{"cron":"0 18 ? * SUN,WED *","duration":"30m"}]}
latencies:
  idle-tick: "21h0m0s"
timeline:
  - {"after":"1527h21m37s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaa64"}}
