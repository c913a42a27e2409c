# An owner's stack refresh has its launches refused, on an image that the group does not show yet.
start: 2027-01-04T08:45:00Z
run_for: 2h0m0s
seed: 571
images:
  ami-0aaaaaaaaaaaaaaa0: {}
  ami-0aaaaaaaaaaaaaaa1: {"boot_time":"40s","created":"2027-01-04T08:45:10Z"}
  ami-0aaaaaaaaaaaaaaa2: {"boot_time":"40s","created":"2027-01-04T10:43:00Z"}
  ami-0bbbbbbbbbbbbbbb0: {}
parameters:
  /golden/db: "ami-0bbbbbbbbbbbbbbb0"
  /golden/web: "ami-0aaaaaaaaaaaaaaa0"
  /web/kind: "t3.small"
stacks:
  api: {"parameters":{"Image":"ami-0aaaaaaaaaaaaaaa0","Secret":"s3cret","Size":"1"},"template":"id-refresh-hook.json"}
policies:
  first: {"alias":"/golden/web","bake":"2m","gate":{"on_degraded":"abandon","reach_timeout":"4m","timeout":"8m","when_blind":"abandon"},"select":{"stacks":["web","api","jobs"]},"windows":[{"cron":"0 * * * ? *","duration":"5m"}]}
timeline:
  - {"after":"1m10s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa1"}}
  - {"after":"1h33m57s","update_stack":{"boot_needs":["in-service"],"name":"api","template":"id-refresh-hook-gzip-opaque.json"}}
