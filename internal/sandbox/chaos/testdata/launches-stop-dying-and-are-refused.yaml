# Launches that used to die now reach the gate, which refuses them. Status gives the present cause.
start: 2027-01-04T08:45:00Z
run_for: 2h0m0s
seed: 801576
images:
  ami-0aaaaaaaaaaaaaaa0: {}
  ami-0aaaaaaaaaaaaaaa1: {"boot_time":"3m","created":"2027-01-04T08:46:26Z"}
  ami-0bbbbbbbbbbbbbbb0: {}
parameters:
  /golden/db: "ami-0bbbbbbbbbbbbbbb0"
  /golden/web: "ami-0aaaaaaaaaaaaaaa0"
  /web/kind: "t3.small"
stacks:
  unselected: {"parameters":{"Image":"/golden/web","Secret":"s3cret","Size":"1"},"role":"arn:aws:iam::123456789012:role/deployer","tags":{"team":"shop"},"template":"ssm.json"}
  web: {"boot_needs":["in-service","stack-operation"],"parameters":{"Desired":"2","Image":"/golden/web","Secret":"s3cret","Size":"2"},"role":"arn:aws:iam::123456789012:role/deployer","template":"ssm-signals-hook-twin-script-opaque-cfnsignal-sized.json"}
policies:
  first: {"alarms":["{workload}-5xx"],"bake":"10m","gate":{"reach_timeout":"4m","timeout":"8m"},"max_parallel":1,"select":{"stacks":["web"]},"windows":[{"cron":"0 * * * ? *","duration":"55m"}]}
faults:
  crash: 0.002
  short_pages: 0.1
  stale_reads: 0.6
  timeout: 0.001
  until: "2h0m0s"
timeline:
  - {"after":"2m26s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa1"}}
  - {"after":"9m24s","set_capacity":{"desired":4,"logical_id":"Group","stack":"web"}}
  - {"after":"15m0s","set_capacity":{"desired":5,"logical_id":"Group","stack":"web"}}
  - {"after":"15m59s","fail_launches":{"because":"disabled-key","for":"30m26s"}}
  - {"after":"17m11s","set_capacity":{"desired":3,"logical_id":"Group","stack":"web"}}
  - {"after":"1h10m55s","invoke":{"action":"rollback","reason":"drill","stacks":["web"]}}
  - {"after":"1h15m6s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa0"}}
  - {"after":"1h15m30s","set_alarm":{"name":"web-5xx","state":"ALARM"}}
  - {"after":"1h15m42s","set_policy":{"name":"first","policy":{"alarms":["{workload}-5xx"],"bake":"10m","gate":{"reach_timeout":"4m","timeout":"8m"},"max_parallel":1,"select":{"stacks":["web"]},"windows":[]}}}
  - {"after":"1h20m42s","update_stack":{"name":"web","parameters":{"Note":"edit 6"}}}
  - {"after":"1h29m53s","set_alarm":{"name":"web-5xx","state":"OK"}}
