# Between a deploy's refused launches the group has no instance of the image, and must not page again.
start: 2027-01-04T08:45:00Z
run_for: 2h0m0s
seed: 116
images:
  ami-0aaaaaaaaaaaaaaa0: {}
  ami-0aaaaaaaaaaaaaaa1: {"boot":"no-agent","boot_time":"3m","created":"2027-01-04T08:48:20Z","deprecated":"2027-01-04T09:28:32Z"}
  ami-0bbbbbbbbbbbbbbb0: {}
parameters:
  /amiroll/pins/api/golden.web: "ami-0aaaaaaaaaaaaaaa0"
  /golden/db: "ami-0bbbbbbbbbbbbbbb0"
  /golden/web: "ami-0aaaaaaaaaaaaaaa0"
  /web/kind: "t3.small"
stacks:
  web: {"parameters":{"Image":"/golden/web","Secret":"s3cret","Size":"2"},"template":"ssm-rolling-keep100.json"}
policies:
  first: {"bake":"5m","gate":{"on_degraded":"abandon","reach_timeout":"4m","ready_command":"curl -f localhost","timeout":"8m"},"select":{"groups":["api"],"stacks":["web"]},"windows":[{"cron":"0 * * * ? *","duration":"5m"}]}
latencies:
  stale-read: "20s"
timeline:
  - {"after":"4m20s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa1"}}
  - {"after":"1h35m9s","update_stack":{"name":"web","parameters":{"Note":"edit 1"}}}
