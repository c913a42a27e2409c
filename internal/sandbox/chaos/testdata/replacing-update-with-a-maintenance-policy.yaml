# A stack that replaces its group may have a control boot, whatever the group's maintenance policy.
start: 2027-01-04T08:45:00Z
run_for: 2h0m0s
seed: 3627
images:
  ami-0aaaaaaaaaaaaaaa0: {}
  ami-0aaaaaaaaaaaaaaa2: {"boot_time":"90s","created":"2027-01-04T10:19:08Z"}
  ami-0bbbbbbbbbbbbbbb0: {}
parameters:
  /golden/db: "ami-0bbbbbbbbbbbbbbb0"
  /golden/web: "ami-0aaaaaaaaaaaaaaa0"
  /web/kind: "t3.small"
data_types:
  /golden/web: "aws:ec2:image"
stacks:
  api: {"boot_needs":["in-service","stack-operation"],"parameters":{"Image":"ami-0aaaaaaaaaaaaaaa0","Secret":"s3cret","Size":"2"},"role":"arn:aws:iam::123456789012:role/deployer","tags":{"wave":"web"},"template":"id-replacing-hook-warm-init-opaque-cfnsignal-keep0.json"}
policies:
  first: {"alias":"/golden/web","bake":"2m","gate":{"reach_timeout":"4m","timeout":"8m"},"select":{"tags":{"wave":"web"}},"windows":[{"cron":"0 * * * ? *","duration":"40m"}]}
timeline:
  - {"after":"1h35m8s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa2"}}
