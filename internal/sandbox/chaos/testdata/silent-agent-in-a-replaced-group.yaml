# No instance of the new group could show that a silent agent was its image's fault, so the group was replaced twice in every window.
start: 2027-01-04T08:45:00Z
run_for: 2h0m0s
seed: 1300681
images:
  ami-0aaaaaaaaaaaaaaa0: {}
  ami-0aaaaaaaaaaaaaaa1: {"boot":"no-agent","boot_time":"40s","created":"2027-01-04T08:55:32Z"}
  ami-0bbbbbbbbbbbbbbb0: {}
parameters:
  /amiroll/pins/legacy/golden.web: "ami-0aaaaaaaaaaaaaaa0"
  /amiroll/pins/unselected/golden.web: "ami-0aaaaaaaaaaaaaaa0"
  /golden/db: "ami-0bbbbbbbbbbbbbbb0"
  /golden/web: "ami-0aaaaaaaaaaaaaaa0"
  /web/kind: "t3.small"
stacks:
  web: {"parameters":{"Image":"ami-0aaaaaaaaaaaaaaa0","Secret":"s3cret","Size":"3"},"tags":{"wave":"web"},"template":"id-replacing-config.json"}
policies:
  first: {"alarms":["{workload}-5xx"],"alias":"/golden/web","bake":"10m","gate":{"hold":"auto","max_failures":1,"reach_timeout":"4m","timeout":"8m"},"select":{"except":["legacy"],"tags":{"wave":"web"}},"windows":[{"cron":"0 * * * ? *","duration":"40m"}]}
faults:
  crash: 0.002
  stale_reads: 0.1
  until: "2h0m0s"
timeline:
  - {"after":"11m32s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa1"}}
  - {"after":"18m53s","set_alarm":{"name":"web-5xx","state":"ALARM"}}
  - {"after":"19m30s","set_alarm":{"name":"web-5xx","state":"OK"}}
