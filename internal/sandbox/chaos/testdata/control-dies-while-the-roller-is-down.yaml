# The pin is back, and a control dies before the roller looks again. That still clears the image.
start: 2027-01-04T08:45:00Z
run_for: 2h0m0s
seed: 840781
images:
  ami-0aaaaaaaaaaaaaaa0: {}
  ami-0aaaaaaaaaaaaaaa1: {"boot":"degraded","boot_time":"90s","created":"2027-01-04T08:57:00Z"}
  ami-0aaaaaaaaaaaaaaa2: {"boot_time":"40s","created":"2027-01-04T10:43:00Z"}
  ami-0bbbbbbbbbbbbbbb0: {}
parameters:
  /amiroll/pins/web/golden.web: "ami-0aaaaaaaaaaaaaaa0"
  /golden/db: "ami-0bbbbbbbbbbbbbbb0"
  /golden/web: "ami-0aaaaaaaaaaaaaaa0"
  /web/kind: "t3.small"
groups:
  web: {"desired":2,"image":"resolve:ssm:/amiroll/pins/web/golden.web"}
policies:
  first: {"bake":"0s","gate":{"reach_timeout":"4m","timeout":"8m"},"refresh":{"strategy":"terminate-first"},"select":{"groups":["web"]},"windows":[{"cron":"0 * * * ? *","duration":"55m"}]}
faults:
  crash: 0.02
  late_events: 0.3
  lose_answers: 0.1
  lose_events: 0.1
  repeat_events: 0.3
  stale_reads: 0.1
  until: "2h0m0s"
timeline:
  - {"after":"13m0s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa1"}}
  - {"after":"15m0s","fail_launches":{"because":"disabled-key","for":"12m30s"}}
  - {"after":"18m50s","invoke":{"action":"pause","groups":["web"],"reason":"drill"}}
  - {"after":"24m46s","invoke":{"action":"resume","groups":["web"],"reason":"drill"}}
  - {"after":"1h59m0s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa2"}}
