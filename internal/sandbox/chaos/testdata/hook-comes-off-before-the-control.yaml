# The hook fails its probation between the new image's boots and the control boot.
start: 2027-01-04T08:45:00Z
run_for: 2h0m0s
seed: 3338
images:
  ami-0aaaaaaaaaaaaaaa0: {}
  ami-0aaaaaaaaaaaaaaa1: {"boot":"degraded","boot_time":"3m","created":"2027-01-04T08:55:50Z"}
  ami-0bbbbbbbbbbbbbbb0: {}
parameters:
  /amiroll/pins/web/golden.web: "ami-0aaaaaaaaaaaaaaa0"
  /golden/db: "ami-0bbbbbbbbbbbbbbb0"
  /golden/web: "ami-0aaaaaaaaaaaaaaa0"
  /web/kind: "t3.small"
data_types:
  /amiroll/pins/web/golden.web: "aws:ec2:image"
stacks:
  web: {"boot_needs":["in-service","stack-operation"],"parameters":{"Image":"/amiroll/pins/web/golden.web","Secret":"s3cret","Size":"2"},"template":"launch-script-opaque-cfnsignal-keep100.json"}
policies:
  first: {"bake":"2m","gate":{"reach_timeout":"4m","timeout":"8m","when_blind":"abandon"},"select":{"stacks":["web"]},"windows":[{"cron":"0 * * * ? *","duration":"40m"}]}
faults:
  late_events: 0.6
  lose_events: 0.3
  throttle: 0.4
  until: "2h0m0s"
latencies:
  stale-read: "20s"
timeline:
  - {"after":"11m50s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa1"}}
  - {"after":"14m13s","set_capacity":{"desired":3,"logical_id":"Group","stack":"web"}}
