# A held instance was let go, and took an old one's place, between the read and its termination as surplus.
start: 2027-01-04T08:45:00Z
run_for: 2h0m0s
seed: 1201517
images:
  ami-0aaaaaaaaaaaaaaa0: {}
  ami-0aaaaaaaaaaaaaaa1: {"boot":"no-agent","boot_time":"40s","created":"2027-01-04T08:50:17Z"}
  ami-0bbbbbbbbbbbbbbb0: {}
parameters:
  /amiroll/pins/quorum/golden.web: "ami-0aaaaaaaaaaaaaaa0"
  /amiroll/pins/web/golden.web: "ami-0aaaaaaaaaaaaaaa0"
  /golden/db: "ami-0bbbbbbbbbbbbbbb0"
  /golden/web: "ami-0aaaaaaaaaaaaaaa0"
  /web/kind: "t3.small"
stacks:
  quorum: {"parameters":{"Image":"/amiroll/pins/quorum/golden.web","Secret":"s3cret","Size":"3"},"template":"ssm.json"}
groups:
  web: {"boot_needs":["in-service","stack-operation"],"desired":1,"image":"resolve:ssm:/amiroll/pins/web/golden.web","user_data":"mime-opaque-cfnsignal.txt"}
policies:
  first: {"bake":"2m","gate":{"reach_timeout":"4m","ready_command":"curl -f localhost","timeout":"8m"},"select":{"groups":["web"]},"windows":[{"cron":"0 * * * ? *","duration":"40m"}]}
  stateful: {"bake":"10m","gate":{"reach_timeout":"4m","timeout":"8m"},"select":{"stacks":["quorum"]},"windows":[{"cron":"0 * * * ? *","duration":"40m"}]}
faults:
  crash: 0.005
  late_events: 0.1
  repeat_events: 0.3
  short_pages: 0.6
  throttle: 0.4
  until: "2h0m0s"
timeline:
  - {"after":"6m17s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa1"}}
  - {"after":"8m27s","set_capacity":{"desired":2,"group":"web"}}
