# Nothing blames the image, and the launch template reads the alias, so the rollout must be tried again.
start: 2027-01-04T08:45:00Z
run_for: 2h0m0s
seed: 2032599
images:
  ami-0aaaaaaaaaaaaaaa0: {}
  ami-0aaaaaaaaaaaaaaa1: {"boot_time":"3m","created":"2027-01-04T08:45:28Z"}
  ami-0bbbbbbbbbbbbbbb0: {}
parameters:
  /golden/db: "ami-0bbbbbbbbbbbbbbb0"
  /golden/web: "ami-0aaaaaaaaaaaaaaa0"
  /web/kind: "t3.small"
data_types:
  /golden/web: "aws:ec2:image"
stacks:
  api: {"parameters":{"Image":"ami-0aaaaaaaaaaaaaaa0","Secret":"s3cret","Size":"0"},"template":"id-replacing-hook-declared.json"}
  web: {"parameters":{"Image":"/golden/web","Secret":"s3cret","Size":"2"},"template":"launch-gzip-cfnsignal-ecs-managed.json"}
policies:
  first: {"alias":"/golden/web","bake":"2m","gate":{"mode":"report","reach_timeout":"4m","timeout":"8m"},"select":{"stacks":["web","api"]},"windows":[{"cron":"0 * * * ? *","duration":"55m"}]}
faults:
  lose_answers: 0.1
  repeat_events: 0.6
  stale_reads: 0.1
  throttle: 0.2
  until: "2h0m0s"
timeline:
  - {"after":"1m28s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa1"}}
  - {"after":"7m12s","set_capacity":{"desired":3,"logical_id":"Group","stack":"web"}}
  - {"after":"19m43s","outage":{"for":"22m29s","service":"ecs"}}
