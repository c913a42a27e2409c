# The last good image fails its control. The next attempt is a rollout, and not the undoing of a trial.
start: 2027-01-04T08:45:00Z
run_for: 2h0m0s
seed: 822616
images:
  ami-0aaaaaaaaaaaaaaa0: {}
  ami-0aaaaaaaaaaaaaaa1: {"boot_time":"40s","created":"2027-01-04T08:54:27Z"}
  ami-0aaaaaaaaaaaaaaa2: {"boot_time":"40s","created":"2027-01-04T10:43:00Z"}
  ami-0bbbbbbbbbbbbbbb0: {}
parameters:
  /amiroll/pins/web/golden.web: "ami-0aaaaaaaaaaaaaaa0"
  /golden/db: "ami-0bbbbbbbbbbbbbbb0"
  /golden/web: "ami-0aaaaaaaaaaaaaaa0"
  /web/kind: "t3.small"
stacks:
  api: {"parameters":{"Image":"ami-0aaaaaaaaaaaaaaa0","Secret":"s3cret","Size":"2"},"template":"id-replacing-gzip-protect-cfnsignal.json"}
  quorum: {"parameters":{"Image":"/golden/web","Secret":"s3cret","Size":"3"},"role":"arn:aws:iam::123456789012:role/deployer","template":"ssm.json"}
  web: {"parameters":{"Image":"/amiroll/pins/web/golden.web","Secret":"s3cret","Size":"2"},"tags":{"team":"shop"},"template":"ssm-config.json"}
policies:
  first: {"bake":"10m","gate":{"reach_timeout":"4m","ready_command":"curl -f localhost","timeout":"8m"},"on_window_close":"stop","select":{"stacks":["web"]},"windows":[{"cron":"0 * * * ? *","duration":"55m"}]}
  second: {"after":["first"],"alias":"/golden/web","bake":"0s","gate":{"reach_timeout":"4m","timeout":"8m"},"select":{"stacks":["api"]},"windows":[{"cron":"0 * * * ? *","duration":"55m"}]}
  stateful: {"bake":"2m","gate":{"reach_timeout":"4m","timeout":"8m"},"refresh":{"strategy":"terminate-first"},"select":{"stacks":["quorum"]},"windows":[{"cron":"0 * * * ? *","duration":"55m"}]}
faults:
  late_events: 0.6
  repeat_events: 0.1
  short_pages: 0.3
  until: "2h0m0s"
timeline:
  - {"after":"10m27s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa1"}}
  - {"after":"10m42s","invoke":{"action":"refresh","max_parallel":20,"policies":["stateful"],"reason":"drill"}}
  - {"after":"15m9s","invoke":{"action":"pause","reason":"drill","stacks":["api"]}}
  - {"after":"15m12s","set_parameter":{"name":"/web/kind","value":"m5.large"}}
  - {"after":"15m18s","fail_boots":{"for":"13m52s"}}
  - {"after":"15m31s","update_stack":{"boot_needs":[],"name":"api","template":"id-replacing.json"}}
  - {"after":"17m13s","fail_rollback":{"name":"web"}}
  - {"after":"18m28s","outage":{"for":"1m10s","service":"dynamodb"}}
  - {"after":"1h5m5s","set_capacity":{"desired":3,"logical_id":"Group","stack":"api"}}
  - {"after":"1h7m37s","invoke":{"action":"resume","reason":"drill","stacks":["api"]}}
  - {"after":"1h15m17s","cancel_refresh":{"logical_id":"Group","stack":"api"}}
  - {"after":"1h16m55s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa0"}}
  - {"after":"1h21m16s","set_standby":{"count":1,"logical_id":"Group","stack":"api"}}
  - {"after":"1h23m26s","set_standby":{"count":0,"logical_id":"Group","stack":"api"}}
  - {"after":"1h59m0s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa2"}}
