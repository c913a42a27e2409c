# An instance leaves a running warm pool, and the event that says so is late.
start: 2027-01-04T08:45:00Z
run_for: 2h0m0s
seed: 109832
images:
  ami-0aaaaaaaaaaaaaaa0: {}
  ami-0aaaaaaaaaaaaaaa1: {"boot":"no-agent","boot_time":"30s","created":"2027-01-04T08:58:06Z"}
  ami-0aaaaaaaaaaaaaaa2: {"boot_time":"40s","created":"2027-01-04T10:43:00Z"}
  ami-0bbbbbbbbbbbbbbb0: {}
parameters:
  /amiroll/pins/api/golden.web: "ami-0aaaaaaaaaaaaaaa0"
  /golden/db: "ami-0bbbbbbbbbbbbbbb0"
  /golden/web: "ami-0aaaaaaaaaaaaaaa0"
  /web/kind: "t3.small"
groups:
  api: {"boot_needs":["in-service","stack-operation"],"desired":2,"image":"resolve:ssm:/amiroll/pins/api/golden.web","user_data":"mime-opaque-cfnsignal.txt","warm_pool":{"max_prepared":0,"min":1,"state":"Running"}}
policies:
  first: {"alias":"/golden/web","bake":"10m","gate":{"hold":"always","reach_timeout":"4m","timeout":"8m"},"select":{"stacks":["web"]},"windows":[{"cron":"0 * * * ? *","duration":"5m"}]}
  second: {"bake":"0s","gate":{"reach_timeout":"4m","ready_command":"curl -f localhost","timeout":"8m"},"select":{"groups":["api"]},"windows":[{"cron":"0 * * * ? *","duration":"5m"}]}
faults:
  late_events: 0.3
  lose_events: 0.1
  repeat_events: 0.6
  until: "2h0m0s"
latencies:
  stale-read: "20s"
timeline:
  - {"after":"12m3s","set_capacity":{"desired":3,"group":"api"}}
  - {"after":"21m59s","set_capacity":{"desired":4,"group":"api"}}
