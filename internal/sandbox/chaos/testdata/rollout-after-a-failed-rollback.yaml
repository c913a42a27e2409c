# A rollout to the last good image follows a failed rollback, and is no part of that.
start: 2027-01-04T08:45:00Z
run_for: 264h0m0s
seed: 1500516
images:
  ami-0aaaaaaaaaaaaaaa0: {}
  ami-0aaaaaaaaaaaaaaa1: {"boot_time":"90s","created":"2027-01-07T07:03:24Z","launches":false}
  ami-0aaaaaaaaaaaaaaa2: {"boot_time":"90s","created":"2027-01-10T07:03:24Z"}
  ami-0aaaaaaaaaaaaaaa3: {"boot":"fails","boot_time":"30s","created":"2027-01-13T07:03:24Z"}
  ami-0aaaaaaaaaaaaaaa4: {"boot_time":"90s","created":"2027-01-16T07:03:24Z"}
  ami-0aaaaaaaaaaaaafff: {"created":"2027-01-16T20:00:03Z","owner":"444455556666"}
  ami-0bbbbbbbbbbbbbbb0: {}
parameters:
  /amiroll/pins/web/golden.web: "ami-0aaaaaaaaaaaaaaa0"
  /golden/db: "ami-0bbbbbbbbbbbbbbb0"
  /golden/web: "ami-0aaaaaaaaaaaaaaa0"
  /web/kind: "t3.small"
stacks:
  cache: {"parameters":{"Image":"/golden/web","Secret":"s3cret","Size":"2"},"tags":{"wave":"api"},"template":"ssm-classic-heeds.json"}
  mail: {"parameters":{"Image":"ami-0aaaaaaaaaaaaaaa0","Secret":"s3cret","Size":"2"},"role":"arn:aws:iam::123456789012:role/deployer","tags":{"wave":"api"},"template":"id-signals-hook.json"}
  web: {"parameters":{"Image":"/amiroll/pins/web/golden.web","Secret":"s3cret","Size":"1"},"tags":{"wave":"api"},"template":"ssm-rolling-declared.json"}
policies:
  prod: {"gate":{"reach_timeout":"4m","timeout":"8m"},"image":{"name":"image-0aaaaaaa*","owners":["self"]},"overrides":{"mail":{"alarms":["{workload}-5xx"],"gate":{"hold":"never"},"refresh":{"max_healthy":200,"min_healthy":100}}},"select":{"tags":{"wave":"api"}},"windows":[{"cron":"0 20 ? * SUN,MON,TUE,WED,THU,FRI,SAT *","duration":"20m"}]}
latencies:
  idle-tick: "5h0m0s"
timeline:
  - {"after":"227h19m56s","fail_boots":{"for":"36m30s"}}
