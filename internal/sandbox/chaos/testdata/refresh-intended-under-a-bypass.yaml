# A refresh that was intended under a bypass is started after it has ended, and needs its warm-up.
start: 2027-01-04T08:45:00Z
run_for: 2h0m0s
seed: 1275
images:
  ami-0aaaaaaaaaaaaaaa0: {}
  ami-0aaaaaaaaaaaaaaa1: {"boot_time":"3m","created":"2027-01-04T08:48:18Z"}
  ami-0aaaaaaaaaaaaaaa2: {"boot_time":"40s","created":"2027-01-04T10:43:00Z"}
  ami-0bbbbbbbbbbbbbbb0: {}
parameters:
  /golden/db: "ami-0bbbbbbbbbbbbbbb0"
  /golden/web: "ami-0aaaaaaaaaaaaaaa0"
  /web/kind: "t3.small"
groups:
  web: {"desired":2,"image":"resolve:ssm:/golden/web"}
policies:
  first: {"bake":"0s","gate":{"hold":"never","max_failures":1,"reach_timeout":"4m","ready_command":"curl -f localhost","timeout":"8m"},"select":{"groups":["web"]},"windows":[{"cron":"0 * * * ? *","duration":"40m"}]}
faults:
  crash: 0.005
  lose_answers: 0.1
  lose_events: 0.6
  repeat_events: 0.1
  short_pages: 0.6
  throttle: 0.2
  timeout: 0.001
  until: "2h0m0s"
timeline:
  - {"after":"4m18s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa1"}}
  - {"after":"17m53s","invoke":{"action":"bypass","all":true,"for":"10m","reason":"drill"}}
  - {"after":"19m38s","invoke":{"action":"refresh","force":true,"groups":["web"],"reason":"drill"}}
