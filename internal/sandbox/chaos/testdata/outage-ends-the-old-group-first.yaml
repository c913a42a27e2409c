# An outage failed an instance of the old group too, but that was deleted, with its history, before the new one's failure was weighed.
start: 2027-01-04T08:45:00Z
run_for: 264h0m0s
seed: 1600582
images:
  ami-0aaaaaaaaaaaaaaa0: {}
  ami-0aaaaaaaaaaaaaaa9: {"boot_time":"30s","created":"2027-01-13T06:01:37Z"}
  ami-0bbbbbbbbbbbbbbb0: {}
parameters:
  /amiroll/pins/web/golden.web: "ami-0aaaaaaaaaaaaaaa0"
  /golden/db: "ami-0bbbbbbbbbbbbbbb0"
  /golden/web: "ami-0aaaaaaaaaaaaaaa0"
  /web/kind: "t3.small"
stacks:
  api: {"parameters":{"Image":"ami-0aaaaaaaaaaaaaaa0","Secret":"s3cret","Size":"0"},"tags":{"team":"shop"},"template":"id-refresh-warm-twin-alb-heeds.json"}
  cache: {"parameters":{"Image":"/golden/web","Secret":"s3cret","Size":"1"},"template":"ssm-replacing-hook-warm-alb-heeds.json"}
policies:
  prod: {"alias":"/golden/web","gate":{"reach_timeout":"4m","timeout":"8m"},"refresh":{"monitoring_time":"3m"},"select":{"groups":["web"],"stacks":["api","cache","jobs","mail"]},"windows":[{"cron":"0 23 ? * MON,THU *","duration":"20m"}]}
latencies:
  idle-tick: "5h0m0s"
timeline:
  - {"after":"213h17m37s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa9"}}
  - {"after":"254h18m3s","fail_targets":{"for":"7m26s"}}
