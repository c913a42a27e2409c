# An instance that finishes its boot while it drains shows nothing about the launch hook.
start: 2027-01-04T08:45:00Z
run_for: 2h0m0s
seed: 610070
images:
  ami-0aaaaaaaaaaaaaaa0: {}
  ami-0aaaaaaaaaaaaaaa1: {"boot_time":"40s","created":"2027-01-04T08:54:10Z"}
  ami-0bbbbbbbbbbbbbbb0: {}
parameters:
  /amiroll/pins/api/golden.web: "ami-0aaaaaaaaaaaaaaa0"
  /golden/db: "ami-0bbbbbbbbbbbbbbb0"
  /golden/web: "ami-0aaaaaaaaaaaaaaa0"
  /web/kind: "t3.small"
groups:
  api: {"boot_needs":["no-hook"],"capacity_provider":{"protection":false},"desired":2,"image":"resolve:ssm:/amiroll/pins/api/golden.web","tags":{"wave":"api"},"user_data":"gzip-opaque.txt"}
policies:
  second: {"bake":"5m","gate":{"reach_timeout":"4m","timeout":"8m"},"overrides":{"api":{"accept":["declared-capacity"],"gate":{"ready_command":"test -e /run/ready"},"refresh":{"max_healthy":200,"min_healthy":100}}},"select":{"tags":{"wave":"api"}},"windows":[{"cron":"0 * * * ? *","duration":"5m"}]}
latencies:
  stale-read: "20s"
timeline:
  - {"after":"10m10s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa1"}}
