# An observed stack replaces its group, which a stale read does not list. The gate sends its instances nothing.
start: 2027-01-04T08:45:00Z
run_for: 2h0m0s
seed: 821767
images:
  ami-0aaaaaaaaaaaaaaa0: {}
  ami-0aaaaaaaaaaaaaaa1: {"boot_time":"3m","created":"2027-01-04T08:57:28Z"}
  ami-0aaaaaaaaaaaaafff: {"created":"2027-01-04T10:03:58Z","owner":"444455556666"}
  ami-0bbbbbbbbbbbbbbb0: {}
parameters:
  /golden/db: "ami-0bbbbbbbbbbbbbbb0"
  /golden/web: "ami-0aaaaaaaaaaaaaaa0"
  /web/kind: "t3.small"
stacks:
  web: {"parameters":{"Image":"/golden/web","Secret":"s3cret","Size":"2"},"role":"arn:aws:iam::123456789012:role/deployer","template":"ssm-replacing-hook-warm-script-protect.json"}
policies:
  first: {"alarms":["{workload}-5xx"],"bake":"5m","gate":{"hold":"auto","reach_timeout":"4m","timeout":"8m"},"image":{"name":"image-0aaaaaaa*","owners":["self"]},"mode":"observe","on_window_close":"stop","overrides":{"web":{"gate":{"enforce":false}}},"refresh":{"checkpoint_delay":"2m","checkpoints":[50,100],"strategy":"terminate-first"},"select":{"stacks":["web"]},"windows":[{"cron":"0 * * * ? *","duration":"40m"}]}
faults:
  crash: 0.005
  late_events: 0.6
  lose_answers: 0.1
  lose_events: 0.1
  repeat_events: 0.1
  stale_reads: 0.3
  throttle: 0.05
  until: "2h0m0s"
latencies:
  stale-read: "20s"
timeline:
  - {"after":"3m16s","invoke":{"action":"bypass","for":"2h","reason":"drill","stacks":["web"]}}
  - {"after":"6m28s","invoke":{"action":"bypass","end":true,"reason":"drill","stacks":["web"]}}
  - {"after":"13m28s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa1"}}
  - {"after":"1h7m5s","set_capacity":{"desired":3,"logical_id":"Group","stack":"web"}}
  - {"after":"1h19m32s","update_stack":{"boot_needs":[],"name":"web","template":"ssm-replacing-hook-warm.json"}}
