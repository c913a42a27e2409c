# A forced refresh terminated first in a stack that replaces its group, without waiting for its turn.
start: 2027-01-04T08:45:00Z
run_for: 2h0m0s
seed: 1501846
images:
  ami-0aaaaaaaaaaaaaaa0: {}
  ami-0bbbbbbbbbbbbbbb0: {}
parameters:
  /golden/db: "ami-0bbbbbbbbbbbbbbb0"
  /golden/web: "ami-0aaaaaaaaaaaaaaa0"
  /web/kind: "t3.small"
stacks:
  api: {"parameters":{"Image":"/golden/web","Secret":"s3cret","Size":"1"},"tags":{"wave":"web"},"template":"ssm-signals-hook.json"}
  web: {"parameters":{"Image":"/golden/web","Secret":"s3cret","Size":"2"},"tags":{"wave":"web"},"template":"ssm-replacing-config-hook.json"}
policies:
  first: {"bake":"5m","gate":{"max_failures":3,"on_degraded":"abandon","reach_timeout":"4m","ready_command":"curl -f localhost","timeout":"8m"},"refresh":{"strategy":"terminate-first"},"select":{"tags":{"wave":"web"}},"windows":[{"cron":"0 * * * ? *","duration":"40m"}]}
timeline:
  - {"after":"25m23s","invoke":{"action":"refresh","all":true,"force":true,"reason":"drill"}}
