# A later policy's forecast counts on no second first trial of an image that was proved.
start: 2027-01-04T08:45:00Z
run_for: 96h0m0s
seed: 2020297
images:
  ami-0aaaaaaaaaaaaaaa0: {}
  ami-0aaaaaaaaaaaaaaa1: {"boot_time":"40s","created":"2027-01-04T09:05:47Z"}
  ami-0aaaaaaaaaaaaaaa2: {"boot_time":"40s","created":"2027-01-05T09:05:47Z"}
  ami-0bbbbbbbbbbbbbbb0: {}
parameters:
  /amiroll/pins/legacy/golden.web: "ami-0aaaaaaaaaaaaaaa0"
  /golden/db: "ami-0bbbbbbbbbbbbbbb0"
  /golden/web: "ami-0aaaaaaaaaaaaaaa0"
  /web/kind: "t3.small"
stacks:
  api: {"parameters":{"Image":"/golden/web","Secret":"s3cret","Size":"2"},"template":"ssm-classic.json"}
  stg: {"parameters":{"Image":"/golden/web","Secret":"s3cret","Size":"1"},"tags":{"team":"shop"},"template":"ssm-alb.json"}
  web: {"parameters":{"Image":"ami-0aaaaaaaaaaaaaaa0","Secret":"s3cret","Size":"1"},"template":"id-declared-warm-twin-classic.json"}
policies:
  prod: {"alias":"/golden/web","bake":"2d","gate":{"hold":"never","reach_timeout":"4m","timeout":"8m"},"select":{"except":["legacy"],"stacks":["web","api"],"tags":{"wave":"legacy"}},"windows":[{"cron":"0 13 ? * WED *","duration":"1h"}]}
  stg: {"gate":{"reach_timeout":"4m","timeout":"8m"},"select":{"stacks":["stg"]},"windows":[{"cron":"0 8 ? * TUE,FRI *","duration":"1h"}]}
latencies:
  idle-tick: "10h0m0s"
timeline:
  - {"after":"21m47s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa1"}}
  - {"after":"24h21m47s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa2"}}
