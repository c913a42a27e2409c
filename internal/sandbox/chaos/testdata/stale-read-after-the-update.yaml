# A stale read just after the update leads to an empty change set, which is no reason to undo anything.
start: 2027-01-04T08:45:00Z
run_for: 2h0m0s
seed: 713419
images:
  ami-0aaaaaaaaaaaaaaa0: {}
  ami-0aaaaaaaaaaaaaaa1: {"boot":"fails","boot_time":"40s","created":"2027-01-04T08:58:31Z"}
  ami-0aaaaaaaaaaaaaaa2: {"boot_time":"3m","created":"2027-01-04T09:14:33Z"}
  ami-0aaaaaaaaaaaaaaa3: {"boot_time":"40s","created":"2027-01-04T10:43:00Z"}
  ami-0bbbbbbbbbbbbbbb0: {}
parameters:
  /golden/db: "ami-0bbbbbbbbbbbbbbb0"
  /golden/web: "ami-0aaaaaaaaaaaaaaa0"
  /web/kind: "t3.small"
stacks:
  web: {"parameters":{"Image":"/golden/web","Secret":"s3cret","Size":"3"},"role":"arn:aws:iam::123456789012:role/deployer","tags":{"wave":"web"},"template":"ssm-declared-warm.json"}
policies:
  first: {"bake":"10m","gate":{"reach_timeout":"4m","timeout":"8m"},"overrides":{"web":{"refresh":{"protected":"refresh","standby":"terminate"}}},"refresh":{"strategy":"terminate-first"},"select":{"tags":{"wave":"web"}},"windows":[{"cron":"0 * * * ? *","duration":"20m"}]}
faults:
  crash: 0.005
  stale_reads: 0.3
  until: "2h0m0s"
latencies:
  stale-read: "20s"
timeline:
  - {"after":"14m31s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa1"}}
  - {"after":"18m5s","set_capacity":{"desired":5,"logical_id":"Group","stack":"web"}}
  - {"after":"30m33s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa2"}}
  - {"after":"34m9s","invoke":{"action":"refresh","reason":"drill","stacks":["web"]}}
  - {"after":"34m49s","set_capacity":{"desired":3,"logical_id":"Group","stack":"web"}}
  - {"after":"1h15m0s","invoke":{"action":"release","image":"ami-0aaaaaaaaaaaaaaa1","reason":"drill"}}
  - {"after":"1h59m0s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa3"}}
