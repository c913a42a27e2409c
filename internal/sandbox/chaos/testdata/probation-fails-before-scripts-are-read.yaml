# A launch that meets new scripts before the roller has read them still fails the hook's probation.
start: 2027-01-04T08:45:00Z
run_for: 2h0m0s
seed: 600104
images:
  ami-0aaaaaaaaaaaaaaa0: {}
  ami-0bbbbbbbbbbbbbbb0: {}
parameters:
  /golden/db: "ami-0bbbbbbbbbbbbbbb0"
  /golden/web: "ami-0aaaaaaaaaaaaaaa0"
  /web/kind: "t3.small"
stacks:
  web: {"parameters":{"Image":"ami-0aaaaaaaaaaaaaaa0","Secret":"s3cret","Size":"1"},"role":"arn:aws:iam::123456789012:role/deployer","template":"fixed-classic-heeds.json"}
policies:
  first: {"bake":"10m","gate":{"reach_timeout":"4m","timeout":"8m","when_blind":"abandon"},"select":{"stacks":["web"]},"windows":[{"cron":"0 * * * ? *","duration":"40m"}]}
timeline:
  - {"after":"16m27s","update_stack":{"boot_needs":["no-hook","stack-operation"],"name":"web","template":"fixed-mime-opaque-cfnsignal-classic-heeds.json"}}
  - {"after":"17m49s","set_capacity":{"desired":3,"logical_id":"Group","stack":"web"}}
  - {"after":"18m32s","fail_launches":{"because":"instance-quota","for":"2m35s"}}
