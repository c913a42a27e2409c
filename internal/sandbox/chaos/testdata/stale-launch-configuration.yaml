# Just after an update, a stale read shows a launch configuration that no stack owns any more.
start: 2027-01-04T08:45:00Z
run_for: 2h0m0s
seed: 504
images:
  ami-0aaaaaaaaaaaaaaa0: {}
  ami-0aaaaaaaaaaaaaaa1: {"boot_time":"90s","created":"2027-01-04T08:58:06Z"}
  ami-0aaaaaaaaaaaaaaa2: {"boot":"no-agent","boot_time":"40s","created":"2027-01-04T10:14:13Z"}
  ami-0aaaaaaaaaaaaaaa3: {"boot_time":"40s","created":"2027-01-04T10:43:00Z"}
  ami-0bbbbbbbbbbbbbbb0: {}
parameters:
  /golden/db: "ami-0bbbbbbbbbbbbbbb0"
  /golden/web: "ami-0aaaaaaaaaaaaaaa0"
  /web/kind: "t3.small"
stacks:
  web: {"parameters":{"Image":"ami-0aaaaaaaaaaaaaaa0","Secret":"s3cret","Size":"0"},"template":"id-rolling-config-hook.json"}
policies:
  first: {"alias":"/golden/web","bake":"5m","gate":{"hold":"auto","on_degraded":"abandon","reach_timeout":"4m","timeout":"8m"},"select":{"stacks":["web"]},"windows":[{"cron":"0 * * * ? *","duration":"55m"}]}
faults:
  repeat_events: 0.3
  short_pages: 0.3
  stale_reads: 0.3
  until: "2h0m0s"
latencies:
  stale-read: "20s"
timeline:
  - {"after":"14m6s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa1"}}
