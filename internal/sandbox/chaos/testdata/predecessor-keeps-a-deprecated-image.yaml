# A workload waited for ever for the one before it to take an image older than the deprecated one that it kept.
start: 2027-01-04T08:45:00Z
run_for: 2h0m0s
seed: 2050670
images:
  ami-0aaaaaaaaaaaaaaa0: {}
  ami-0aaaaaaaaaaaaaaa1: {"boot":"no-agent","boot_time":"3m","created":"2027-01-04T08:58:10Z"}
  ami-0aaaaaaaaaaaaaaa2: {"boot_time":"3m","created":"2027-01-04T09:38:06Z","deprecated":"2027-01-04T10:03:19Z"}
  ami-0aaaaaaaaaaaaafff: {"created":"2027-01-04T10:11:00Z","owner":"444455556666"}
  ami-0bbbbbbbbbbbbbbb0: {}
parameters:
  /amiroll/pins/api/golden.web: "ami-0aaaaaaaaaaaaaaa0"
  /amiroll/pins/unselected/golden.web: "ami-0aaaaaaaaaaaaaaa0"
  /golden/db: "ami-0bbbbbbbbbbbbbbb0"
  /golden/web: "ami-0aaaaaaaaaaaaaaa0"
  /web/kind: "t3.small"
stacks:
  web: {"parameters":{"Image":"ami-0aaaaaaaaaaaaaaa0","Secret":"s3cret","Size":"3"},"tags":{"team":"shop"},"template":"id-signals-config-hook-kind-traffic.json"}
groups:
  api: {"desired":3,"grace":"7m0s","health_check":"ELB","image":"ami-0aaaaaaaaaaaaaaa0","snapshots":{"/dev/sdf":"snap-0123456789abcdef0"},"target_groups":["api"],"version":"$Latest"}
timeline:
  - {"after":"34m9s","set_policy":{"name":"first","policy":{"accept":["stack-outruns-health"],"bake":"5m","gate":{"reach_timeout":"4m","timeout":"8m"},"image":{"name":"image-0aaaaaaa*","owners":["self"]},"order":["web","api"],"overrides":{"api":{"edit_launch_templates":true},"web":{"accept":[],"gate":{"max_failures":1}}},"refresh":{"monitoring_time":"20m"},"select":{"groups":["api"],"stacks":["web"]},"windows":[{"cron":"0 * * * ? *","duration":"40m"}]}}}
