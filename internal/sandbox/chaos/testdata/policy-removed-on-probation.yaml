# The policy goes during a deploy whose boots fail under the hook, which is never free to come off.
start: 2027-01-04T08:45:00Z
run_for: 2h0m0s
seed: 109847
images:
  ami-0aaaaaaaaaaaaaaa0: {}
  ami-0aaaaaaaaaaaaaaa1: {"boot":"hangs","boot_time":"90s","created":"2027-01-04T08:57:11Z"}
  ami-0aaaaaaaaaaaaaaa2: {"boot_time":"30s","created":"2027-01-04T10:14:20Z"}
  ami-0bbbbbbbbbbbbbbb0: {}
parameters:
  /amiroll/pins/web/golden.web: "ami-0aaaaaaaaaaaaaaa0"
  /golden/db: "ami-0bbbbbbbbbbbbbbb0"
  /golden/web: "ami-0aaaaaaaaaaaaaaa0"
  /web/kind: "t3.small"
stacks:
  api: {"parameters":{"Image":"ami-0aaaaaaaaaaaaaaa0","Secret":"s3cret","Size":"3"},"tags":{"team":"shop"},"template":"id-signals-warm-twin.json"}
policies:
  second: {"alias":"/golden/web","bake":"10m","gate":{"on_degraded":"abandon","reach_timeout":"4m","timeout":"8m"},"select":{"stacks":["api"]},"windows":[{"cron":"0 * * * ? *","duration":"40m"}]}
timeline:
  - {"after":"15m26s","update_stack":{"name":"api","template":"id-signals-warm-twin-mime-protect.json"}}
  - {"after":"17m5s","remove_policy":{"name":"second"}}
