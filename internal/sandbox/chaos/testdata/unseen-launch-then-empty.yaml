# A group whose last launch the gate could not see stays blocked while it is empty.
start: 2027-01-04T08:45:00Z
run_for: 2h0m0s
seed: 700191
images:
  ami-0aaaaaaaaaaaaaaa0: {}
  ami-0aaaaaaaaaaaaaaa1: {"boot_time":"40s","created":"2027-01-04T08:45:22Z"}
  ami-0bbbbbbbbbbbbbbb0: {}
  ami-0bbbbbbbbbbbbbbb1: {"boot_time":"40s","created":"2027-01-04T09:03:31Z"}
parameters:
  /amiroll/pins/legacy/golden.web: "ami-0aaaaaaaaaaaaaaa0"
  /golden/db: "ami-0bbbbbbbbbbbbbbb0"
  /golden/web: "ami-0aaaaaaaaaaaaaaa0"
  /web/kind: "t3.small"
stacks:
  legacy: {"parameters":{"Image":"/amiroll/pins/legacy/golden.web","Secret":"s3cret","Size":"1"},"role":"arn:aws:iam::123456789012:role/deployer","tags":{"wave":"legacy"},"template":"ssm.json"}
  quorum: {"parameters":{"Image":"/golden/web","Secret":"s3cret","Size":"3"},"template":"ssm.json"}
  web: {"parameters":{"Desired":"0","Image":"ami-0aaaaaaaaaaaaaaa0","Secret":"s3cret","Size":"0"},"template":"id-refresh-dual-alb-sized.json"}
policies:
  first: {"alias":"/golden/web","bake":"0s","gate":{"hold":"never","max_failures":1,"reach_timeout":"4m","timeout":"8m","when_blind":"abandon"},"overrides":{"web":{"gate":{"hold":"never"},"refresh":{"max_healthy":200,"min_healthy":100}}},"select":{"except":["legacy"],"stacks":["web"],"tags":{"wave":"legacy"}},"windows":[{"cron":"0 * * * ? *","duration":"55m"}]}
  stateful: {"bake":"2m","gate":{"reach_timeout":"4m","timeout":"8m"},"refresh":{"max_healthy":100,"min_healthy":0},"select":{"stacks":["quorum"]},"windows":[{"cron":"0 * * * ? *","duration":"55m"}]}
faults:
  crash: 0.005
  late_events: 0.6
  lose_events: 0.1
  repeat_events: 0.3
  stale_reads: 0.3
  throttle: 0.4
  until: "2h0m0s"
timeline:
  - {"after":"1m22s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa1"}}
  - {"after":"2m45s","update_stack":{"name":"web","parameters":{"Image":"ami-0aaaaaaaaaaaaaaa1","Note":"edit 2"}}}
  - {"after":"13m46s","set_capacity":{"desired":1,"logical_id":"Group","stack":"web"}}
  - {"after":"15m6s","update_stack":{"name":"web","template":"id-refresh-dual-gzip-cfnsignal-alb-sized.json"}}
  - {"after":"19m31s","set_parameter":{"name":"/golden/db","value":"ami-0bbbbbbbbbbbbbbb1"}}
  - {"after":"19m37s","suspend":{"logical_id":"Group","processes":["Terminate"],"stack":"web"}}
  - {"after":"21m31s","resume":{"logical_id":"Group","processes":["Terminate"],"stack":"web"}}
  - {"after":"48m34s","outage":{"for":"20m","service":"ssm"}}
  - {"after":"49m34s","set_capacity":{"desired":1,"logical_id":"Group","stack":"web"}}
  - {"after":"58m1s","cancel_refresh":{"logical_id":"Group","stack":"web"}}
  - {"after":"1h17m4s","fail_boots":{"for":"7m36s"}}
  - {"after":"1h17m32s","set_capacity":{"desired":0,"logical_id":"Group","stack":"web"}}
  - {"after":"1h18m3s","terminate":{"count":1,"logical_id":"Group","stack":"quorum"}}
