# A policy's alias takes one group to the image that the other has had all along, which a rollback need not take from that one.
start: 2027-01-04T08:45:00Z
run_for: 2h0m0s
seed: 109871
images:
  ami-0aaaaaaaaaaaaaaa0: {}
  ami-0bbbbbbbbbbbbbbb0: {}
parameters:
  /golden/db: "ami-0bbbbbbbbbbbbbbb0"
  /golden/web: "ami-0aaaaaaaaaaaaaaa0"
  /web/kind: "t3.small"
stacks:
  api: {"parameters":{"Image":"ami-0aaaaaaaaaaaaaaa0","Secret":"s3cret","Size":"1"},"role":"arn:aws:iam::123456789012:role/deployer","tags":{"wave":"api"},"template":"id-replacing-dual-gzip-protect-cfnsignal.json"}
policies:
  second: {"alarms":["{workload}-5xx"],"alias":"/golden/web","bake":"10m","gate":{"reach_timeout":"4m","timeout":"8m"},"select":{"tags":{"wave":"api"}},"windows":[{"cron":"0 * * * ? *","duration":"20m"}]}
timeline:
  - {"after":"16m49s","set_alarm":{"name":"api-5xx","state":"ALARM"}}
