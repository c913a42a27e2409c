# After two refusals, a launch gets in because the gate never hears of it. None has passed, so the workload stays blocked.
start: 2027-01-04T08:45:00Z
run_for: 2h0m0s
seed: 800500
images:
  ami-0aaaaaaaaaaaaaaa0: {}
  ami-0aaaaaaaaaaaaaaa1: {"boot_time":"30s","created":"2027-01-04T08:46:47Z"}
  ami-0bbbbbbbbbbbbbbb0: {}
parameters:
  /amiroll/pins/api/golden.web: "ami-0aaaaaaaaaaaaaaa0"
  /amiroll/pins/web/golden.web: "ami-0aaaaaaaaaaaaaaa0"
  /golden/db: "ami-0bbbbbbbbbbbbbbb0"
  /golden/web: "ami-0aaaaaaaaaaaaaaa0"
  /web/kind: "t3.small"
stacks:
  api: {"parameters":{"Image":"/amiroll/pins/api/golden.web","Secret":"s3cret","Size":"2"},"tags":{"wave":"api"},"template":"ssm.json"}
  jobs: {"parameters":{"Image":"/golden/web","Secret":"s3cret","Size":"2"},"tags":{"wave":"api"},"template":"ssm-replacing.json"}
  legacy: {"parameters":{"Image":"/golden/web","Secret":"s3cret","Size":"1"},"tags":{"wave":"api"},"template":"ssm.json"}
groups:
  web: {"boot_needs":["in-service","stack-operation"],"desired":2,"hooks":[{"default_result":"CONTINUE","direct":true,"name":"amiroll-gate","timeout":"15m"}],"image":"resolve:ssm:/amiroll/pins/web/golden.web","user_data":"gzip-opaque-cfnsignal.txt"}
policies:
  first: {"bake":"5m","gate":{"reach_timeout":"4m","timeout":"8m"},"select":{"groups":["web"]},"windows":[{"cron":"0 * * * ? *","duration":"40m"}]}
  second: {"bake":"5m","gate":{"reach_timeout":"4m","timeout":"8m"},"select":{"except":["legacy"],"tags":{"wave":"api"}},"windows":[{"cron":"0 * * * ? *","duration":"40m"}]}
timeline:
  - {"after":"1m5s","invoke":{"action":"bypass","for":"2h","reason":"drill","stacks":["api"]}}
  - {"after":"2m47s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa1"}}
  - {"after":"5m40s","set_capacity":{"desired":3,"group":"web"}}
  - {"after":"14m3s","invoke":{"action":"bypass","end":true,"reason":"drill","stacks":["api"]}}
  - {"after":"15m25s","outage":{"for":"48m36s","service":"events"}}
  - {"after":"17m59s","update_stack":{"name":"api","template":"ssm-init-protect.json"}}
  - {"after":"21m3s","set_capacity":{"desired":3,"logical_id":"Group","stack":"api"}}
  - {"after":"21m3s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa0"}}
  - {"after":"1h16m48s","set_capacity":{"desired":4,"logical_id":"Group","stack":"jobs"}}
  - {"after":"1h46m8s","outage":{"for":"13m50s","service":"sns"}}
