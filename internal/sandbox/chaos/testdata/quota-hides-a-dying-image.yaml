# A volume quota ends each launch before its image could, so nothing is blamed.
start: 2027-01-04T08:45:00Z
run_for: 600h0m0s
seed: 1500605
images:
  ami-0aaaaaaaaaaaaaa24: {"boot_time":"90s","created":"2027-01-28T00:27:10Z","launches":false}
  ami-0aaaaaaaaaaaaaaa0: {}
  ami-0bbbbbbbbbbbbbbb0: {}
parameters:
  /amiroll/pins/broker/golden.web: "ami-0aaaaaaaaaaaaaaa0"
  /golden/db: "ami-0bbbbbbbbbbbbbbb0"
  /golden/web: "ami-0aaaaaaaaaaaaaaa0"
  /web/kind: "t3.small"
groups:
  web: {"desired":2,"image":"resolve:ssm:/golden/web"}
policies:
  prod: {"bake":"1d","gate":{"hold":"never","reach_timeout":"4m","timeout":"8m"},"select":{"groups":["web"],"stacks":["api"]},"windows":[{"cron":"0 21 ? * MON,THU *","duration":"30m"}]}
latencies:
  idle-tick: "10h0m0s"
timeline:
  - {"after":"567h43m10s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaa24"}}
  - {"after":"588h15m22s","fail_launches":{"because":"volume-quota","for":"33m58s"}}
