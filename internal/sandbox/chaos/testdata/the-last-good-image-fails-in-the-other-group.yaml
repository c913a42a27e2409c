# Boots fail in both groups, and the outage ends before the control in the one that failed last.
start: 2027-01-04T08:45:00Z
run_for: 2h0m0s
seed: 1500090
images:
  ami-0aaaaaaaaaaaaaaa0: {}
  ami-0aaaaaaaaaaaaaaa1: {"boot_time":"3m","created":"2027-01-04T08:51:53Z"}
  ami-0aaaaaaaaaaaaaaa2: {"boot_time":"40s","created":"2027-01-04T10:18:44Z"}
  ami-0aaaaaaaaaaaaaaa3: {"boot_time":"40s","created":"2027-01-04T10:43:00Z"}
  ami-0aaaaaaaaaaaaafff: {"created":"2027-01-04T09:05:23Z","owner":"444455556666"}
  ami-0bbbbbbbbbbbbbbb0: {}
parameters:
  /amiroll/pins/web/golden.web: "ami-0aaaaaaaaaaaaaaa0"
  /golden/db: "ami-0bbbbbbbbbbbbbbb0"
  /golden/web: "ami-0aaaaaaaaaaaaaaa0"
  /web/kind: "t3.small"
stacks:
  api: {"parameters":{"Image":"ami-0aaaaaaaaaaaaaaa0","Secret":"s3cret","Size":"1"},"role":"arn:aws:iam::123456789012:role/deployer","tags":{"wave":"web"},"template":"id-rolling-twin.json"}
policies:
  first: {"bake":"10m","gate":{"reach_timeout":"4m","ready_command":"curl -f localhost","timeout":"8m"},"image":{"name":"image-0aaaaaaa*","owners":["self"]},"select":{"tags":{"wave":"web"}},"windows":[{"cron":"0 * * * ? *","duration":"5m"}]}
timeline:
  - {"after":"18m0s","fail_boots":{"for":"14m21s"}}
