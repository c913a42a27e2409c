# The launch that fails probation is stopped before it has a verdict.
start: 2027-01-04T08:45:00Z
run_for: 2h0m0s
seed: 532
images:
  ami-0aaaaaaaaaaaaaaa0: {}
  ami-0aaaaaaaaaaaaaaa1: {"boot":"no-agent","boot_time":"40s","created":"2027-01-04T08:45:08Z"}
  ami-0bbbbbbbbbbbbbbb0: {}
parameters:
  /amiroll/pins/web/golden.web: "ami-0aaaaaaaaaaaaaaa0"
  /golden/db: "ami-0bbbbbbbbbbbbbbb0"
  /golden/web: "ami-0aaaaaaaaaaaaaaa0"
  /web/kind: "t3.small"
groups:
  web: {"boot_needs":["in-service"],"desired":2,"image":"resolve:ssm:/amiroll/pins/web/golden.web","user_data":"mime-opaque.txt","warm_pool":{"max_prepared":0,"min":1}}
policies:
  first: {"bake":"5m","gate":{"reach_timeout":"4m","timeout":"8m"},"select":{"groups":["web"]},"windows":[{"cron":"0 * * * ? *","duration":"55m"}]}
latencies:
  stale-read: "20s"
timeline:
  - {"after":"1m8s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa1"}}
  - {"after":"13m20s","set_capacity":{"desired":3,"group":"web"}}
