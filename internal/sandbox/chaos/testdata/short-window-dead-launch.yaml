# The window has room for only one launch, which dies. The image is found out, and not tried in every window.
start: 2027-01-04T08:45:00Z
run_for: 2h0m0s
seed: 831814
images:
  ami-0aaaaaaaaaaaaaaa0: {}
  ami-0aaaaaaaaaaaaaaa1: {"boot_time":"3m","created":"2027-01-04T08:45:05Z","launches":false}
  ami-0aaaaaaaaaaaaaaa2: {"boot_time":"40s","created":"2027-01-04T10:43:00Z","launches":false}
  ami-0aaaaaaaaaaaaafff: {"created":"2027-01-04T09:00:14Z","owner":"444455556666"}
  ami-0bbbbbbbbbbbbbbb0: {}
parameters:
  /amiroll/pins/web/golden.web: "ami-0aaaaaaaaaaaaaaa0"
  /golden/db: "ami-0bbbbbbbbbbbbbbb0"
  /golden/web: "ami-0aaaaaaaaaaaaaaa0"
  /web/kind: "t3.small"
stacks:
  clients: {"parameters":{"Image":"/golden/web","Secret":"s3cret","Size":"3"},"tags":{"team":"shop"},"template":"ssm.json"}
  legacy: {"parameters":{"Image":"/golden/web","Secret":"s3cret","Size":"1"},"role":"arn:aws:iam::123456789012:role/deployer","tags":{"wave":"legacy"},"template":"ssm.json"}
  node-a: {"parameters":{"Image":"/golden/web","Secret":"s3cret","Size":"1"},"role":"arn:aws:iam::123456789012:role/deployer","template":"ssm.json"}
  node-b: {"parameters":{"Image":"/golden/web","Secret":"s3cret","Size":"1"},"tags":{"team":"shop"},"template":"ssm.json"}
  node-c: {"parameters":{"Image":"/golden/web","Secret":"s3cret","Size":"1"},"role":"arn:aws:iam::123456789012:role/deployer","template":"ssm.json"}
groups:
  web: {"description":"made by Terraform","desired":2,"hooks":[{"name":"amiroll-gate","timeout":"15m"}],"image":"ami-0aaaaaaaaaaaaaaa0","snapshots":{"/dev/sdf":"snap-0123456789abcdef0"},"version":"$Latest"}
policies:
  first: {"accept":["declared-capacity"],"alarms":["{workload}-5xx"],"bake":"0s","edit_launch_templates":true,"gate":{"max_failures":3,"reach_timeout":"4m","timeout":"8m"},"image":{"name":"image-0aaaaaaa*","owners":["self"]},"on_window_close":"stop","select":{"except":["legacy"],"groups":["web"],"tags":{"wave":"legacy"}},"windows":[{"cron":"0 * * * ? *","duration":"5m"}]}
  stateful: {"bake":"2m","gate":{"hold":"never","reach_timeout":"4m","timeout":"8m"},"image":{"name":"image-0aaaaaaa*","owners":["self"]},"max_parallel":1,"order":["node-c","node-a","node-b"],"overrides":{"clients":{"refresh":{"strategy":"launch-first"}}},"refresh":{"strategy":"terminate-first"},"select":{"stacks":["node-a","node-b","node-c","clients"]},"windows":[{"cron":"0 * * * ? *","duration":"5m"}]}
faults:
  crash: 0.02
  late_events: 0.3
  lose_answers: 0.02
  lose_events: 0.6
  repeat_events: 0.6
  until: "2h0m0s"
latencies:
  stale-read: "10s"
timeline:
  - {"after":"1m5s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa1"}}
  - {"after":"10m20s","set_capacity":{"desired":3,"group":"web"}}
  - {"after":"11m46s","cancel_refresh":{"group":"web"}}
  - {"after":"15m37s","set_capacity":{"desired":2,"group":"web"}}
  - {"after":"20m32s","fail_boots":{"for":"35m4s"}}
  - {"after":"1h15m37s","fail_boots":{"for":"19m14s"}}
  - {"after":"1h15m41s","update_group":{"group":"web","image":"ami-0aaaaaaaaaaaaaaa0"}}
  - {"after":"1h20m32s","invoke":{"action":"refresh","max_parallel":20,"policies":["stateful"],"reason":"drill"}}
  - {"after":"1h59m0s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa2"}}
