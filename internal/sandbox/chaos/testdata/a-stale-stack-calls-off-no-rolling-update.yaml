# A stale read shows the stack idle, and a fresh one the MinSize that its rolling update has raised for a while.
start: 2027-01-04T08:45:00Z
run_for: 2h0m0s
seed: 1061484
images:
  ami-0aaaaaaaaaaaaaaa0: {}
  ami-0aaaaaaaaaaaaaaa1: {"boot_time":"90s","created":"2027-01-04T08:57:53Z","ready":"fails"}
  ami-0aaaaaaaaaaaaafff: {"created":"2027-01-04T09:02:18Z","owner":"444455556666"}
  ami-0bbbbbbbbbbbbbbb0: {}
parameters:
  /golden/db: "ami-0bbbbbbbbbbbbbbb0"
  /golden/web: "ami-0aaaaaaaaaaaaaaa0"
  /web/kind: "t3.small"
stacks:
  web: {"parameters":{"Image":"ami-0aaaaaaaaaaaaaaa0","Secret":"s3cret","Size":"1"},"tags":{"team":"shop"},"template":"id-signals.json"}
policies:
  first: {"bake":"2m","gate":{"max_failures":1,"on_degraded":"abandon","reach_timeout":"4m","timeout":"8m"},"image":{"name":"image-0aaaaaaa*","owners":["self"]},"refresh":{"protected":"refresh","standby":"terminate"},"select":{"stacks":["web"]},"windows":[{"cron":"0 * * * ? *","duration":"40m"}]}
faults:
  late_events: 0.6
  lose_events: 0.6
  repeat_events: 0.3
  short_pages: 0.1
  stale_reads: 0.6
  throttle: 0.4
  until: "2h0m0s"
latencies:
  stale-read: "20s"
timeline:
  - {"after":"13m53s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa1"}}
  - {"after":"16m8s","update_stack":{"name":"web","tags":{"cost":"shop"}}}
  - {"after":"1h15m26s","invoke":{"action":"rollback","reason":"drill","stacks":["web"]}}
  - {"after":"1h18m46s","set_policy":{"name":"first","policy":{"bake":"2m","gate":{"max_failures":1,"on_degraded":"abandon","reach_timeout":"4m","timeout":"8m"},"image":{"name":"image-0aaaaaaa*","owners":["self"]},"refresh":{"protected":"refresh","standby":"terminate"},"select":{"stacks":["web"]},"windows":[]}}}
