# In the middle of a replacing update, one read finds none of the stack's groups.
start: 2027-01-04T08:45:00Z
run_for: 2h0m0s
seed: 425
images:
  ami-0aaaaaaaaaaaaaaa0: {}
  ami-0aaaaaaaaaaaaaaa1: {"boot":"degraded","boot_time":"30s","created":"2027-01-04T08:46:02Z"}
  ami-0aaaaaaaaaaaaaaa2: {"boot":"hangs","boot_time":"40s","created":"2027-01-04T09:18:25Z"}
  ami-0bbbbbbbbbbbbbbb0: {}
  ami-0bbbbbbbbbbbbbbb1: {"boot_time":"40s","created":"2027-01-04T08:45:00Z"}
parameters:
  /amiroll/pins/api/golden.web: "ami-0aaaaaaaaaaaaaaa0"
  /golden/db: "ami-0bbbbbbbbbbbbbbb0"
  /golden/web: "ami-0aaaaaaaaaaaaaaa0"
  /web/kind: "t3.small"
stacks:
  api: {"parameters":{"Image":"/amiroll/pins/api/golden.web","Secret":"s3cret","Size":"2"},"role":"arn:aws:iam::123456789012:role/deployer","template":"ssm-dual.json"}
  web: {"parameters":{"Image":"ami-0aaaaaaaaaaaaaaa0","Secret":"s3cret","Size":"0"},"template":"id-replacing.json"}
policies:
  first: {"alias":"/golden/web","bake":"10m","gate":{"reach_timeout":"4m","ready_command":"curl -f localhost","timeout":"8m"},"select":{"stacks":["web"]},"windows":[{"cron":"0 * * * ? *","duration":"55m"}]}
  second: {"alarms":["{workload}-5xx"],"bake":"10m","gate":{"reach_timeout":"4m","timeout":"8m"},"select":{"stacks":["api"]},"windows":[{"cron":"0 * * * ? *","duration":"55m"}]}
faults:
  late_events: 0.3
  lose_answers: 0.1
  lose_events: 0.1
  stale_reads: 0.3
  until: "2h0m0s"
latencies:
  stale-read: "10s"
timeline:
  - {"after":"2m2s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa1"}}
