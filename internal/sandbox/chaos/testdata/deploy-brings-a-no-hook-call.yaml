# An owner's deploy launches from new scripts before the roller has read them.
start: 2027-01-04T08:45:00Z
run_for: 2h0m0s
seed: 720
images:
  ami-0aaaaaaaaaaaaaaa0: {}
  ami-0aaaaaaaaaaaaaaa1: {"boot_time":"40s","created":"2027-01-04T08:57:59Z"}
  ami-0bbbbbbbbbbbbbbb0: {}
parameters:
  /amiroll/pins/api/golden.web: "ami-0aaaaaaaaaaaaaaa0"
  /golden/db: "ami-0bbbbbbbbbbbbbbb0"
  /golden/web: "ami-0aaaaaaaaaaaaaaa0"
  /web/kind: "t3.small"
data_types:
  /amiroll/pins/api/golden.web: "aws:ec2:image"
stacks:
  api: {"parameters":{"Image":"/amiroll/pins/api/golden.web","Secret":"s3cret","Size":"0"},"role":"arn:aws:iam::123456789012:role/deployer","template":"launch-rolling-warm.json"}
groups:
  web: {"desired":2,"image":"resolve:ssm:/golden/web"}
policies:
  first: {"alarms":["{workload}-5xx"],"bake":"10m","gate":{"reach_timeout":"4m","timeout":"8m"},"select":{"groups":["web"],"stacks":["api","jobs"]},"windows":[{"cron":"0 * * * ? *","duration":"40m"}]}
faults:
  lose_answers: 0.1
  stale_reads: 0.1
  until: "2h0m0s"
timeline:
  - {"after":"3m33s","set_capacity":{"desired":1,"logical_id":"Group","stack":"api"}}
  - {"after":"13m59s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa1"}}
  - {"after":"15m2s","invoke":{"action":"bypass","all":true,"end":true,"reason":"drill"}}
  - {"after":"37m11s","update_stack":{"name":"api","template":"launch-rolling-warm-cloudconfig-protect-cfnsignal.json"}}
