# The instance of a scale-out is not ended in the place of a control boot.
start: 2027-01-04T08:45:00Z
run_for: 2h0m0s
seed: 600474
images:
  ami-0aaaaaaaaaaaaaaa0: {}
  ami-0aaaaaaaaaaaaaaa1: {"boot_time":"90s","created":"2027-01-04T08:51:45Z"}
  ami-0aaaaaaaaaaaaaaa2: {"boot":"no-agent","boot_time":"30s","created":"2027-01-04T09:19:06Z"}
  ami-0bbbbbbbbbbbbbbb0: {}
parameters:
  /amiroll/pins/api/golden.web: "ami-0aaaaaaaaaaaaaaa0"
  /amiroll/pins/jobs/golden.web: "ami-0aaaaaaaaaaaaaaa0"
  /amiroll/pins/web/golden.web: "ami-0aaaaaaaaaaaaaaa0"
  /golden/db: "ami-0bbbbbbbbbbbbbbb0"
  /golden/web: "ami-0aaaaaaaaaaaaaaa0"
  /web/kind: "t3.small"
stacks:
  api: {"parameters":{"Image":"/amiroll/pins/api/golden.web","Secret":"s3cret","Size":"2"},"template":"ssm-replacing.json"}
  jobs: {"parameters":{"Image":"/amiroll/pins/jobs/golden.web","Secret":"s3cret","Size":"2"},"template":"ssm-declared-warm.json"}
groups:
  web: {"desired":1,"image":"resolve:ssm:/amiroll/pins/web/golden.web","user_data":"script-cfnsignal.txt","warm_pool":{"max_prepared":0,"min":1,"state":"Running"}}
policies:
  first: {"alarms":["{workload}-5xx"],"bake":"5m","gate":{"max_failures":1,"on_degraded":"abandon","reach_timeout":"4m","timeout":"8m"},"order":["web","api","jobs"],"select":{"groups":["web"],"stacks":["api","jobs"]},"windows":[{"cron":"0 * * * ? *","duration":"40m"}]}
faults:
  crash: 0.002
  late_events: 0.3
  lose_answers: 0.1
  lose_events: 0.1
  repeat_events: 0.3
  short_pages: 0.1
  throttle: 0.4
  until: "2h0m0s"
latencies:
  stale-read: "20s"
timeline:
  - {"after":"7m45s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa1"}}
  - {"after":"35m6s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa2"}}
  - {"after":"1h16m21s","invoke":{"action":"refresh","groups":["web"],"reason":"drill"}}
  - {"after":"1h17m2s","update_stack":{"name":"jobs","template":"ssm-declared-warm-gzip-protect.json"}}
  - {"after":"1h30m33s","set_capacity":{"desired":2,"group":"web"}}
