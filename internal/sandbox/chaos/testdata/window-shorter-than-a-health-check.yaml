# A window that closes before the load balancer has judged must not have the image tried again for ever.
start: 2027-01-04T08:45:00Z
run_for: 2h0m0s
seed: 600296
images:
  ami-0aaaaaaaaaaaaaaa0: {}
  ami-0aaaaaaaaaaaaaaa1: {"boot_time":"40s","created":"2027-01-04T08:57:19Z","serves_for":"4m"}
  ami-0aaaaaaaaaaaaaaa2: {"boot_time":"40s","created":"2027-01-04T10:14:03Z","serves":false}
  ami-0bbbbbbbbbbbbbbb0: {}
parameters:
  /golden/db: "ami-0bbbbbbbbbbbbbbb0"
  /golden/web: "ami-0aaaaaaaaaaaaaaa0"
  /web/kind: "t3.small"
stacks:
  web: {"fails_on":["ami-0aaaaaaaaaaaaaaa1"],"parameters":{"Image":"/golden/web","Secret":"s3cret","Size":"1"},"tags":{"team":"shop"},"template":"ssm-alb.json"}
policies:
  first: {"bake":"10m","gate":{"reach_timeout":"4m","timeout":"8m"},"on_window_close":"stop","select":{"stacks":["web"]},"windows":[{"cron":"0 * * * ? *","duration":"5m"}]}
timeline:
  - {"after":"1h30m3s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa2"}}
