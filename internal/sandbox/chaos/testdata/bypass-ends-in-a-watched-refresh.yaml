# With no warm-up the old instance may be gone already, so the new one must stay. It then fails during the undo.
start: 2027-01-04T08:45:00Z
run_for: 2h0m0s
seed: 436
images:
  ami-0aaaaaaaaaaaaaaa0: {}
  ami-0aaaaaaaaaaaaaaa1: {"boot":"degraded","boot_time":"3m","created":"2027-01-04T08:52:20Z"}
  ami-0bbbbbbbbbbbbbbb0: {}
parameters:
  /golden/db: "ami-0bbbbbbbbbbbbbbb0"
  /golden/web: "ami-0aaaaaaaaaaaaaaa0"
  /web/kind: "t3.small"
stacks:
  api: {"fails_on":["ami-0aaaaaaaaaaaaaaa1"],"nested":{"child.json":"id-config-script-waiter-cfnsignal.json"},"parameters":{"Image":"/golden/web","Secret":"s3cret","Size":"1"},"template":"ssm-config-nested.json"}
  web: {"parameters":{"Image":"ami-0aaaaaaaaaaaaaaa0","Secret":"s3cret","Size":"3"},"role":"arn:aws:iam::123456789012:role/deployer","tags":{"team":"shop"},"template":"id-rolling-hook-init-poll.json"}
policies:
  first: {"alias":"/golden/web","bake":"2m","gate":{"reach_timeout":"4m","timeout":"8m"},"select":{"stacks":["web","api"]},"windows":[{"cron":"0 * * * ? *","duration":"20m"}]}
faults:
  crash: 0.02
  lose_events: 0.3
  stale_reads: 0.6
  until: "2h0m0s"
timeline:
  - {"after":"1m43s","invoke":{"action":"bypass","for":"2h","reason":"drill","stacks":["api"]}}
  - {"after":"8m20s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa1"}}
  - {"after":"11m10s","set_capacity":{"desired":4,"logical_id":"Group","stack":"web"}}
  - {"after":"15m39s","invoke":{"action":"bypass","end":true,"reason":"drill","stacks":["api"]}}
  - {"after":"16m59s","set_capacity":{"desired":2,"logical_id":"Group","stack":"api"}}
  - {"after":"19m6s","set_capacity":{"desired":5,"logical_id":"Group","stack":"web"}}
