# A service waits to be in service, and in two attempts the control's hold runs out before it is seen to fail.
start: 2027-01-04T08:45:00Z
run_for: 2h0m0s
seed: 1066060
images:
  ami-0aaaaaaaaaaaaaaa0: {"serves_held":false}
  ami-0aaaaaaaaaaaaaaa1: {"boot_time":"30s","created":"2027-01-04T08:47:30Z","serves_held":false}
  ami-0bbbbbbbbbbbbbbb0: {"serves_held":false}
parameters:
  /amiroll/pins/web/golden.web: "ami-0aaaaaaaaaaaaaaa0"
  /golden/db: "ami-0bbbbbbbbbbbbbbb0"
  /golden/web: "ami-0aaaaaaaaaaaaaaa0"
  /web/kind: "t3.small"
stacks:
  api: {"parameters":{"Image":"/golden/web","Secret":"s3cret","Size":"2"},"template":"ssm-warm.json"}
  web: {"parameters":{"Image":"/amiroll/pins/web/golden.web","Secret":"s3cret","Size":"1"},"template":"ssm-refresh-declared-classic-heeds.json"}
policies:
  first: {"bake":"2m","gate":{"reach_timeout":"4m","timeout":"8m"},"select":{"stacks":["web"]},"windows":[{"cron":"0 * * * ? *","duration":"40m"}]}
  second: {"after":["first"],"bake":"0s","gate":{"reach_timeout":"4m","timeout":"8m"},"select":{"stacks":["api"]},"windows":[{"cron":"0 * * * ? *","duration":"40m"}]}
faults:
  crash: 0.002
  lose_answers: 0.1
  stale_reads: 0.6
  throttle: 0.05
  timeout: 0.005
  until: "2h0m0s"
latencies:
  stale-read: "10s"
timeline:
  - {"after":"56s","set_capacity":{"desired":4,"logical_id":"Group","stack":"api"}}
  - {"after":"3m30s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa1"}}
