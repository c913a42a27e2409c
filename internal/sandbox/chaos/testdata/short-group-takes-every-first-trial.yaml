# A group that stayed short was served first in every window, so its first trial, which got nowhere, starved the other.
start: 2027-01-04T08:45:00Z
run_for: 2h0m0s
seed: 712669
images:
  ami-0aaaaaaaaaaaaaaa0: {}
  ami-0aaaaaaaaaaaaaaa1: {"boot_time":"90s","created":"2027-01-04T08:45:33Z","launches":false}
  ami-0bbbbbbbbbbbbbbb0: {}
parameters:
  /amiroll/pins/api/golden.web: "ami-0aaaaaaaaaaaaaaa0"
  /golden/db: "ami-0bbbbbbbbbbbbbbb0"
  /golden/web: "ami-0aaaaaaaaaaaaaaa0"
  /web/kind: "t3.small"
data_types:
  /golden/web: "aws:ec2:image"
stacks:
  api: {"boot_needs":["in-service"],"parameters":{"Image":"/amiroll/pins/api/golden.web","Secret":"s3cret","Size":"1"},"tags":{"team":"shop"},"template":"ssm-warm-cloudconfig-opaque-alb-keep50.json"}
  web: {"parameters":{"Image":"/golden/web","Secret":"s3cret","Size":"1"},"tags":{"wave":"web"},"template":"launch-mixed-kind-cloudconfig-cfnsignal-keep50.json"}
policies:
  first: {"bake":"10m","gate":{"reach_timeout":"4m","timeout":"8m"},"refresh":{"checkpoint_delay":"2m","checkpoints":[50,100]},"select":{"tags":{"wave":"web"}},"windows":[{"cron":"0 * * * ? *","duration":"40m"}]}
  second: {"alarms":["{workload}-5xx"],"bake":"5m","gate":{"max_failures":3,"reach_timeout":"4m","timeout":"8m"},"on_window_close":"stop","select":{"stacks":["api"]},"windows":[{"cron":"0 * * * ? *","duration":"40m"}]}
faults:
  crash: 0.02
  late_events: 0.6
  lose_events: 0.1
  repeat_events: 0.3
  short_pages: 0.6
  throttle: 0.4
  until: "2h0m0s"
latencies:
  stale-read: "10s"
timeline:
  - {"after":"1m33s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa1"}}
  - {"after":"8m4s","set_capacity":{"desired":2,"logical_id":"Group","stack":"api"}}
  - {"after":"21m29s","set_capacity":{"desired":2,"logical_id":"Group","stack":"web"}}
  - {"after":"54m45s","outage":{"for":"20m","service":"ssm"}}
  - {"after":"55m45s","set_capacity":{"desired":2,"logical_id":"Group","stack":"api"}}
  - {"after":"1h26m4s","set_capacity":{"desired":3,"logical_id":"Group","stack":"api"}}
