# Somebody ends a rollout's instances as they boot, which looks like an image that dies. It is undone, and not barred.
start: 2027-01-04T08:45:00Z
run_for: 2h0m0s
seed: 2050056
images:
  ami-0aaaaaaaaaaaaaaa0: {"serves_held":false}
  ami-0aaaaaaaaaaaaaaa1: {"boot_time":"90s","created":"2027-01-04T08:52:02Z","serves_held":false}
  ami-0bbbbbbbbbbbbbbb0: {"serves_held":false}
parameters:
  /golden/db: "ami-0bbbbbbbbbbbbbbb0"
  /golden/web: "ami-0aaaaaaaaaaaaaaa0"
  /web/kind: "t3.small"
stacks:
  web: {"parameters":{"Image":"ami-0aaaaaaaaaaaaaaa0","Secret":"s3cret","Size":"2"},"template":"id-replacing-keep0.json"}
policies:
  first: {"alias":"/golden/web","bake":"10m","gate":{"hold":"auto","reach_timeout":"4m","timeout":"8m"},"select":{"stacks":["web"]},"windows":[{"cron":"0 * * * ? *","duration":"40m"}]}
faults:
  late_events: 0.3
  lose_answers: 0.1
  lose_events: 0.3
  stale_reads: 0.6
  until: "2h0m0s"
latencies:
  stale-read: "20s"
timeline:
  - {"after":"8m2s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa1"}}
  - {"after":"17m35s","terminate":{"count":3,"logical_id":"Group","stack":"web"}}
