# An instance from the warm pool ran its scripts long before, so its passing says nothing of a boot now.
start: 2027-01-04T08:45:00Z
run_for: 2h0m0s
seed: 710567
images:
  ami-0aaaaaaaaaaaaaaa0: {}
  ami-0aaaaaaaaaaaaaaa1: {"boot_time":"90s","created":"2027-01-04T08:48:57Z"}
  ami-0aaaaaaaaaaaaafff: {"created":"2027-01-04T09:00:25Z","owner":"444455556666"}
  ami-0bbbbbbbbbbbbbbb0: {}
parameters:
  /amiroll/pins/api/golden.web: "ami-0aaaaaaaaaaaaaaa0"
  /golden/db: "ami-0bbbbbbbbbbbbbbb0"
  /golden/web: "ami-0aaaaaaaaaaaaaaa0"
  /web/kind: "t3.small"
stacks:
  jobs: {"parameters":{"Image":"/golden/web","Secret":"s3cret","Size":"0"},"role":"arn:aws:iam::123456789012:role/deployer","template":"ssm.json"}
  legacy: {"parameters":{"Image":"/golden/web","Secret":"s3cret","Size":"1"},"tags":{"wave":"web"},"template":"ssm.json"}
  web: {"boot_needs":["stack-operation"],"parameters":{"Image":"ami-0aaaaaaaaaaaaaaa0","Secret":"s3cret","Size":"3"},"role":"arn:aws:iam::123456789012:role/deployer","tags":{"wave":"web"},"template":"id-refresh-hook-mime-opaque.json"}
groups:
  api: {"boot_needs":["no-hook"],"description":"made by Terraform","desired":2,"image":"ami-0aaaaaaaaaaaaaaa0","snapshots":{"/dev/sdf":"snap-0123456789abcdef0"},"user_data":"mime-opaque.txt","version":"$Default","warm_pool":{"max_prepared":0,"min":1}}
  api-sharer: {"boot_needs":["no-hook"],"launch_template":"api","version":"1"}
policies:
  first: {"alarms":["{workload}-5xx"],"bake":"5m","gate":{"max_failures":3,"reach_timeout":"4m","timeout":"8m"},"image":{"name":"image-0aaaaaaa*","owners":["self"]},"on_window_close":"stop","select":{"except":["legacy"],"tags":{"wave":"web"}},"windows":[{"cron":"0 * * * ? *","duration":"40m"}]}
  second: {"bake":"10m","edit_launch_templates":true,"gate":{"reach_timeout":"4m","timeout":"8m"},"image":{"name":"image-0aaaaaaa*","owners":["self"]},"select":{"groups":["api"],"stacks":["jobs"]},"windows":[{"cron":"0 * * * ? *","duration":"40m"}]}
timeline:
  - {"after":"4m57s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa1"}}
  - {"after":"15m4s","set_capacity":{"desired":4,"logical_id":"Group","stack":"web"}}
  - {"after":"17m58s","set_capacity":{"desired":3,"group":"api"}}
  - {"after":"59m32s","update_group":{"group":"api","instance_type":"t3.medium"}}
  - {"after":"1h15m47s","invoke":{"action":"refresh","groups":["api"],"reason":"drill"}}
  - {"after":"1h26m1s","invoke":{"action":"refresh","groups":["api"],"image":"ami-0aaaaaaaaaaaaaaa1","reason":"drill"}}
