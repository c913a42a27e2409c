# The owner puts a hook on a group whose probation has failed. The group stays watched.
start: 2027-01-04T08:45:00Z
run_for: 2h0m0s
seed: 820249
images:
  ami-0aaaaaaaaaaaaaaa0: {}
  ami-0aaaaaaaaaaaaaaa1: {"boot_time":"30s","created":"2027-01-04T08:48:45Z"}
  ami-0aaaaaaaaaaaaaaa2: {"boot_time":"40s","created":"2027-01-04T09:15:49Z"}
  ami-0aaaaaaaaaaaaaaa3: {"boot_time":"40s","created":"2027-01-04T10:43:00Z"}
  ami-0bbbbbbbbbbbbbbb0: {}
parameters:
  /golden/db: "ami-0bbbbbbbbbbbbbbb0"
  /golden/web: "ami-0aaaaaaaaaaaaaaa0"
  /web/kind: "t3.small"
stacks:
  api: {"fails_on":["ami-0aaaaaaaaaaaaaaa1"],"parameters":{"Image":"/golden/web","Secret":"s3cret","Size":"1"},"tags":{"team":"shop"},"template":"ssm-config-traffic.json"}
  web: {"parameters":{"Desired":"2","Image":"ami-0aaaaaaaaaaaaaaa0","Secret":"s3cret","Size":"2"},"role":"arn:aws:iam::123456789012:role/deployer","template":"dynamic-traffic-sized.json"}
policies:
  first: {"alarms":["{workload}-5xx"],"bake":"0s","gate":{"reach_timeout":"4m","timeout":"8m","when_blind":"abandon"},"on_window_close":"stop","overrides":{"api":{"accept":["declared-capacity"],"gate":{"ready_command":"test -e /run/ready"},"refresh":{"max_healthy":200,"min_healthy":100}},"web":{"alarms":["{workload}-5xx"],"gate":{"ready_command":"test -e /run/ready"},"refresh":{"max_healthy":200,"min_healthy":100}}},"select":{"stacks":["web","api"]},"windows":[{"cron":"0 * * * ? *","duration":"20m"}]}
faults:
  late_events: 0.3
  lose_answers: 0.02
  until: "2h0m0s"
timeline:
  - {"after":"4m1s","set_capacity":{"desired":4,"logical_id":"Group","stack":"web"}}
  - {"after":"4m45s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa1"}}
  - {"after":"15m33s","fail_boots":{"for":"13m35s"}}
  - {"after":"18m24s","set_capacity":{"desired":2,"logical_id":"Group","stack":"web"}}
  - {"after":"31m49s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa2"}}
  - {"after":"37m52s","set_capacity":{"desired":5,"logical_id":"Group","stack":"web"}}
  - {"after":"48m54s","invoke":{"action":"rollback","all":true,"reason":"drill"}}
  - {"after":"1h15m44s","invoke":{"action":"bypass","for":"10m","reason":"drill","stacks":["web"]}}
  - {"after":"1h18m27s","put_hook":{"logical_id":"Group","name":"amiroll-gate","stack":"api","timeout":"15m"}}
  - {"after":"1h20m59s","outage":{"for":"7m17s","service":"events"}}
  - {"after":"1h59m0s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa3"}}
