# A sound image has failed checks to make up for when its stack goes on.
start: 2027-01-04T08:45:00Z
run_for: 2h0m0s
seed: 1300319
images:
  ami-0aaaaaaaaaaaaaaa0: {"serves_held":false}
  ami-0aaaaaaaaaaaaaaa1: {"boot_time":"3m","created":"2027-01-04T08:50:51Z","serves_held":false}
  ami-0bbbbbbbbbbbbbbb0: {"serves_held":false}
parameters:
  /amiroll/pins/node-c/golden.web: "ami-0aaaaaaaaaaaaaaa0"
  /amiroll/pins/web/golden.web: "ami-0aaaaaaaaaaaaaaa0"
  /golden/db: "ami-0bbbbbbbbbbbbbbb0"
  /golden/web: "ami-0aaaaaaaaaaaaaaa0"
  /web/kind: "t3.small"
stacks:
  api: {"parameters":{"Image":"ami-0aaaaaaaaaaaaaaa0","Secret":"s3cret","Size":"2"},"role":"arn:aws:iam::123456789012:role/deployer","template":"id-signals-alb.json"}
  jobs: {"parameters":{"Image":"ami-0aaaaaaaaaaaaaaa0","Secret":"s3cret","Size":"3"},"template":"id-mixed.json"}
  legacy: {"parameters":{"Image":"/golden/web","Secret":"s3cret","Size":"1"},"role":"arn:aws:iam::123456789012:role/deployer","tags":{"wave":"legacy"},"template":"ssm.json"}
  node-a: {"parameters":{"Image":"/golden/web","Secret":"s3cret","Size":"1"},"tags":{"team":"shop"},"template":"ssm.json"}
  node-b: {"parameters":{"Image":"/golden/web","Secret":"s3cret","Size":"1"},"template":"ssm.json"}
policies:
  first: {"accept":["stack-outruns-health"],"alias":"/golden/web","bake":"2m","gate":{"reach_timeout":"4m","timeout":"8m"},"order":["web","api","jobs"],"select":{"except":["legacy"],"groups":["web"],"stacks":["api","jobs"],"tags":{"wave":"legacy"}},"windows":[{"cron":"0 * * * ? *","duration":"40m"}]}
  stateful: {"bake":"0s","gate":{"hold":"never","reach_timeout":"4m","timeout":"8m"},"refresh":{"strategy":"terminate-first"},"select":{"stacks":["node-a","node-b","node-c"]},"windows":[{"cron":"0 * * * ? *","duration":"40m"}]}
faults:
  crash: 0.002
  late_events: 0.6
  lose_events: 0.3
  short_pages: 0.1
  timeout: 0.001
  until: "2h0m0s"
timeline:
  - {"after":"6m51s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa1"}}
  - {"after":"12m43s","terminate":{"count":1,"logical_id":"Group","stack":"node-a"}}
  - {"after":"15m4s","invoke":{"action":"refresh","max_parallel":20,"policies":["stateful"],"reason":"drill"}}
  - {"after":"15m23s","invoke":{"action":"rollback","groups":["web"],"reason":"drill"}}
  - {"after":"15m50s","outage":{"for":"39m26s","service":"gate"}}
  - {"after":"16m57s","set_standby":{"count":1,"logical_id":"Group","stack":"api"}}
  - {"after":"18m7s","outage":{"for":"10m11s","service":"events"}}
  - {"after":"19m14s","set_standby":{"count":0,"logical_id":"Group","stack":"api"}}
  - {"after":"22m25s","set_capacity":{"desired":4,"logical_id":"Group","stack":"jobs"}}
  - {"after":"55m17s","set_capacity":{"desired":5,"logical_id":"Group","stack":"jobs"}}
  - {"after":"1h15m34s","update_stack":{"boot_needs":["no-hook"],"name":"jobs","template":"id-mixed-mime-opaque.json"}}
  - {"after":"1h15m38s","update_stack":{"name":"api","template":"id-signals-init-protect-cfnsignal-alb.json"}}
  - {"after":"1h20m58s","set_capacity":{"desired":4,"logical_id":"Group","stack":"api"}}
  - {"after":"1h29m49s","fail_launches":{"because":"full-subnet","for":"30m9s"}}
