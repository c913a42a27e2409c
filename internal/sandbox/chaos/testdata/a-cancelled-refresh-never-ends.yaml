# An outage stops the rollout of an image that never serves, whose turnover keeps the cancelled refresh from ending.
start: 2027-01-04T08:45:00Z
run_for: 288h0m0s
seed: 1500989
images:
  ami-0aaaaaaaaaaaaaaa0: {}
  ami-0aaaaaaaaaaaaaaa1: {"boot_time":"90s","created":"2027-01-06T10:35:24Z"}
  ami-0aaaaaaaaaaaaaaa2: {"boot_time":"90s","created":"2027-01-09T10:35:24Z"}
  ami-0aaaaaaaaaaaaaaa3: {"boot_time":"90s","created":"2027-01-12T10:35:24Z"}
  ami-0aaaaaaaaaaaaaaa4: {"boot_time":"90s","created":"2027-01-15T10:35:24Z","serves":false}
  ami-0aaaaaaaaaaaaaaa5: {"boot_time":"90s","created":"2027-01-18T10:35:24Z","launches":false}
  ami-0aaaaaaaaaaaaaaa6: {"boot_time":"90s","created":"2027-01-21T10:35:24Z","serves":false}
  ami-0aaaaaaaaaaaaafff: {"created":"2027-01-12T15:23:41Z","owner":"444455556666"}
  ami-0bbbbbbbbbbbbbbb0: {}
parameters:
  /amiroll/pins/broker/golden.web: "ami-0aaaaaaaaaaaaaaa0"
  /amiroll/pins/jobs/golden.web: "ami-0aaaaaaaaaaaaaaa0"
  /golden/db: "ami-0bbbbbbbbbbbbbbb0"
  /golden/web: "ami-0aaaaaaaaaaaaaaa0"
  /web/kind: "t3.small"
stacks:
  api: {"parameters":{"Image":"ami-0aaaaaaaaaaaaaaa0","Secret":"s3cret","Size":"3"},"role":"arn:aws:iam::123456789012:role/deployer","tags":{"wave":"web"},"template":"id-declared-traffic-heeds.json"}
policies:
  prod: {"gate":{"reach_timeout":"4m","timeout":"8m"},"image":{"name":"image-0aaaaaaa*","owners":["self"]},"select":{"tags":{"wave":"web"}},"windows":[{"cron":"0 15 ? * SUN,MON,TUE,WED,THU,FRI,SAT *","duration":"1h"}]}
latencies:
  idle-tick: "6h0m0s"
timeline:
  - {"after":"270h20m59s","fail_targets":{"for":"6m8s"}}
