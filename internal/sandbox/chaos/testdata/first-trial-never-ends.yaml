# A rollout that stops at each close took every image's first trial, so a quick workload never moved.
start: 2027-01-04T08:45:00Z
run_for: 480h0m0s
seed: 1300344
images:
  ami-0aaaaaaaaaaaaaa14: {"boot_time":"40s","created":"2027-04-06T06:33:47Z"}
  ami-0aaaaaaaaaaaaaa15: {"boot":"no-agent","boot_time":"90s","created":"2027-04-13T06:33:47Z"}
  ami-0aaaaaaaaaaaaaa16: {"boot":"fails","boot_time":"30s","created":"2027-04-20T06:33:47Z"}
  ami-0aaaaaaaaaaaaaaa0: {}
  ami-0aaaaaaaaaaaaaaa1: {"boot_time":"40s","created":"2027-01-05T06:33:47Z"}
  ami-0aaaaaaaaaaaaaaa2: {"boot_time":"40s","created":"2027-01-12T06:33:47Z"}
  ami-0aaaaaaaaaaaaaaa3: {"boot_time":"40s","created":"2027-01-19T06:33:47Z"}
  ami-0bbbbbbbbbbbbbbb0: {}
parameters:
  /amiroll/pins/quorum/golden.web: "ami-0aaaaaaaaaaaaaaa0"
  /golden/db: "ami-0bbbbbbbbbbbbbbb0"
  /golden/web: "ami-0aaaaaaaaaaaaaaa0"
  /web/kind: "t3.small"
stacks:
  quorum: {"parameters":{"Image":"/amiroll/pins/quorum/golden.web","Secret":"s3cret","Size":"1"},"tags":{"team":"shop"},"template":"ssm-twin.json"}
  web: {"fails_on":["ami-0aaaaaaaaaaaaaa14","ami-0aaaaaaaaaaaaaa15","ami-0aaaaaaaaaaaaaa16"],"parameters":{"Image":"/golden/web","Secret":"s3cret","Size":"2"},"template":"ssm-hook-warm-twin.json"}
policies:
  prod: {"gate":{"hold":"never","reach_timeout":"4m","timeout":"8m"},"on_window_close":"stop","select":{"stacks":["web"]},"windows":[{"cron":"0 16 ? * WED *","duration":"15m"}]}
  stateful: {"bake":"0s","gate":{"reach_timeout":"4m","timeout":"8m"},"select":{"stacks":["quorum","clients"]},"windows":[{"cron":"0 16 ? * WED *","duration":"15m"}]}
latencies:
  idle-tick: "36h0m0s"
timeline:
  - {"after":"21h49m47s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa1"}}
  - {"after":"189h49m47s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa2"}}
  - {"after":"357h49m47s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa3"}}
