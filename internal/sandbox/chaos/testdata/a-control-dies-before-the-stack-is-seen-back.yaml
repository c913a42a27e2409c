# The control dies at launch after the stack has gone back, and before a throttled roller has seen that.
start: 2027-01-04T08:45:00Z
run_for: 2h0m0s
seed: 1030277
images:
  ami-0aaaaaaaaaaaaaaa0: {}
  ami-0aaaaaaaaaaaaaaa1: {"boot_time":"3m","created":"2027-01-04T08:56:11Z"}
  ami-0aaaaaaaaaaaaaaa2: {"boot_time":"40s","created":"2027-01-04T10:43:00Z"}
  ami-0bbbbbbbbbbbbbbb0: {}
parameters:
  /amiroll/pins/node-a/golden.web: "ami-0aaaaaaaaaaaaaaa0"
  /golden/db: "ami-0bbbbbbbbbbbbbbb0"
  /golden/web: "ami-0aaaaaaaaaaaaaaa0"
  /web/kind: "t3.small"
stacks:
  legacy: {"parameters":{"Image":"/golden/web","Secret":"s3cret","Size":"1"},"role":"arn:aws:iam::123456789012:role/deployer","tags":{"wave":"legacy"},"template":"ssm.json"}
  node-a: {"parameters":{"Image":"/amiroll/pins/node-a/golden.web","Secret":"s3cret","Size":"1"},"role":"arn:aws:iam::123456789012:role/deployer","template":"ssm.json"}
  node-b: {"parameters":{"Image":"/golden/web","Secret":"s3cret","Size":"1"},"template":"ssm.json"}
  node-c: {"parameters":{"Image":"/golden/web","Secret":"s3cret","Size":"1"},"role":"arn:aws:iam::123456789012:role/deployer","template":"ssm.json"}
  web: {"parameters":{"Image":"/golden/web","Secret":"s3cret","Size":"0"},"tags":{"team":"shop"},"template":"ssm-signals-hook.json"}
policies:
  first: {"alarms":["{workload}-5xx"],"bake":"5m","gate":{"reach_timeout":"4m","timeout":"8m"},"max_parallel":1,"min_image_age":"30m","overrides":{"web":{"accept":[],"gate":{"on_degraded":"abandon","when_blind":"abandon"},"refresh":{"max_healthy":200,"min_healthy":100}}},"select":{"except":["legacy"],"stacks":["web"],"tags":{"wave":"legacy"}},"windows":[{"cron":"0 * * * ? *","duration":"20m"}]}
  stateful: {"bake":"10m","gate":{"hold":"never","reach_timeout":"4m","timeout":"8m"},"refresh":{"strategy":"terminate-first"},"select":{"stacks":["node-a","node-b","node-c"]},"windows":[{"cron":"0 * * * ? *","duration":"20m"}]}
faults:
  late_events: 0.6
  lose_events: 0.1
  short_pages: 0.3
  stale_reads: 0.3
  throttle: 0.4
  until: "2h0m0s"
timeline:
  - {"after":"12m11s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa1"}}
  - {"after":"13m15s","invoke":{"action":"refresh","max_parallel":20,"policies":["stateful"],"reason":"drill"}}
  - {"after":"15m25s","set_policy":{"name":"first","policy":{"alarms":["{workload}-5xx"],"bake":"5m","gate":{"reach_timeout":"4m","timeout":"8m"},"max_parallel":1,"min_image_age":"30m","mode":"observe","select":{"except":["legacy"],"stacks":["web"],"tags":{"wave":"legacy"}},"windows":[{"cron":"0 * * * ? *","duration":"20m"}]}}}
  - {"after":"15m45s","fail_launches":{"because":"disabled-key","for":"17m29s"}}
  - {"after":"16m8s","set_policy":{"name":"first","policy":{"alarms":["{workload}-5xx"],"bake":"5m","gate":{"reach_timeout":"4m","timeout":"8m"},"max_parallel":1,"min_image_age":"30m","overrides":{"web":{"accept":[],"gate":{"on_degraded":"abandon","when_blind":"abandon"},"refresh":{"max_healthy":200,"min_healthy":100}}},"select":{"except":["legacy"],"stacks":["web"],"tags":{"wave":"legacy"}},"windows":[{"cron":"0 * * * ? *","duration":"20m"}]}}}
  - {"after":"39m43s","set_protected":{"count":1,"logical_id":"Group","stack":"web"}}
  - {"after":"56m30s","set_protected":{"count":0,"logical_id":"Group","stack":"web"}}
  - {"after":"1h59m0s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa2"}}
