# An alarm fires before the target has reached the group that it is new to, while the stack's other group has long run it.
start: 2027-01-04T08:45:00Z
run_for: 2h0m0s
seed: 711170
images:
  ami-0aaaaaaaaaaaaaaa0: {}
  ami-0aaaaaaaaaaaaaaa1: {"boot":"fails","boot_time":"30s","created":"2027-01-04T08:55:40Z"}
  ami-0aaaaaaaaaaaaaaa2: {"boot_time":"40s","created":"2027-01-04T09:18:06Z"}
  ami-0bbbbbbbbbbbbbbb0: {}
parameters:
  /amiroll/pins/jobs/golden.web: "ami-0aaaaaaaaaaaaaaa0"
  /golden/db: "ami-0bbbbbbbbbbbbbbb0"
  /golden/web: "ami-0aaaaaaaaaaaaaaa0"
  /web/kind: "t3.small"
stacks:
  api: {"parameters":{"Image":"/golden/web","Secret":"s3cret","Size":"1"},"template":"ssm-dual-init-waiter.json"}
  jobs: {"parameters":{"Image":"/amiroll/pins/jobs/golden.web","Secret":"s3cret","Size":"3"},"template":"ssm-config.json"}
  web: {"boot_needs":["no-hook"],"fails_on":["ami-0aaaaaaaaaaaaaaa1"],"parameters":{"Image":"ami-0aaaaaaaaaaaaaaa0","Secret":"s3cret","Size":"1"},"template":"id-replacing-hook-declared-script-opaque.json"}
policies:
  first: {"alarms":["{workload}-5xx"],"alias":"/golden/web","bake":"10m","gate":{"reach_timeout":"4m","timeout":"8m"},"min_image_age":"30m","overrides":{"web":{"gate":{"ready_command":"test -e /run/ready"},"refresh":{"protected":"refresh","standby":"terminate"}}},"refresh":{"checkpoint_delay":"2m","checkpoints":[50,100]},"select":{"stacks":["web","api","jobs"]},"windows":[{"cron":"0 * * * ? *","duration":"20m"}]}
faults:
  crash: 0.005
  late_events: 0.3
  lose_answers: 0.02
  stale_reads: 0.6
  timeout: 0.001
  until: "2h0m0s"
timeline:
  - {"after":"2m3s","set_capacity":{"desired":2,"logical_id":"Group","stack":"web"}}
  - {"after":"11m40s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa1"}}
  - {"after":"12m43s","set_capacity":{"desired":2,"logical_id":"Group","stack":"api"}}
  - {"after":"15m12s","set_capacity":{"desired":3,"logical_id":"Group","stack":"web"}}
  - {"after":"15m24s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa0"}}
  - {"after":"16m28s","terminate":{"count":3,"logical_id":"Group","stack":"jobs"}}
  - {"after":"16m38s","fail_launches":{"because":"no-capacity","for":"39m10s"}}
  - {"after":"20m44s","set_capacity":{"desired":3,"logical_id":"Group","stack":"api"}}
  - {"after":"26m17s","set_alarm":{"name":"api-5xx","state":"ALARM"}}
  - {"after":"27m23s","set_alarm":{"name":"api-5xx","state":"OK"}}
  - {"after":"34m6s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa2"}}
  - {"after":"56m59s","set_capacity":{"desired":4,"logical_id":"Group","stack":"web"}}
  - {"after":"1h1m3s","set_capacity":{"desired":4,"logical_id":"Group","stack":"api"}}
  - {"after":"1h48m38s","invoke":{"action":"bypass","for":"10m","reason":"drill","stacks":["web"]}}
