# One read showed a shared launch template moved and another did not, which was taken for an outside change.
start: 2027-01-04T08:45:00Z
run_for: 2h0m0s
seed: 2031099
images:
  ami-0aaaaaaaaaaaaaaa0: {}
  ami-0aaaaaaaaaaaaaaa1: {"boot":"fails","boot_time":"40s","created":"2027-01-04T08:48:22Z"}
  ami-0bbbbbbbbbbbbbbb0: {}
parameters:
  /amiroll/pins/api/golden.web: "ami-0aaaaaaaaaaaaaaa0"
  /golden/db: "ami-0bbbbbbbbbbbbbbb0"
  /golden/web: "ami-0aaaaaaaaaaaaaaa0"
  /web/kind: "t3.small"
groups:
  api: {"description":"made by Terraform","desired":1,"grace":"7m0s","health_check":"ELB","image":"ami-0aaaaaaaaaaaaaaa0","target_groups":["api"],"version":"$Latest"}
  api-sharer: {"launch_template":"api","version":"1"}
policies:
  first: {"alias":"/golden/web","bake":"10m","edit_launch_templates":true,"gate":{"reach_timeout":"4m","timeout":"8m"},"select":{"except":["legacy"],"groups":["api","api-sharer"],"stacks":["web","jobs"],"tags":{"wave":"legacy"}},"windows":[{"cron":"0 * * * ? *","duration":"40m"}]}
faults:
  repeat_events: 0.3
  stale_reads: 0.3
  until: "2h0m0s"
latencies:
  stale-read: "20s"
timeline:
  - {"after":"4m22s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa1"}}
