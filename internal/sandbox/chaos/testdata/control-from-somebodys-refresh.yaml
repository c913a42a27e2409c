# Every instance is protected, but somebody's refresh is about to launch the last good image.
start: 2027-01-04T08:45:00Z
run_for: 2h0m0s
seed: 1603
images:
  ami-0aaaaaaaaaaaaaaa0: {}
  ami-0aaaaaaaaaaaaaaa2: {"boot_time":"90s","created":"2027-01-04T09:14:43Z"}
  ami-0bbbbbbbbbbbbbbb0: {}
parameters:
  /golden/db: "ami-0bbbbbbbbbbbbbbb0"
  /golden/web: "ami-0aaaaaaaaaaaaaaa0"
  /web/kind: "t3.small"
groups:
  web: {"boot_needs":["in-service","stack-operation"],"capacity_provider":{"protection":true},"desired":0,"hooks":[{"answer_after":"2m","name":"drain","terminating":true}],"image":"ami-0aaaaaaaaaaaaaaa0","snapshots":{"/dev/sdf":"snap-0123456789abcdef0"},"user_data":"script-opaque-cfnsignal.txt","version":"$Latest","warm_pool":{"max_prepared":0,"min":1,"state":"Running"}}
policies:
  first: {"alias":"/golden/web","bake":"10m","edit_launch_templates":true,"gate":{"reach_timeout":"4m","timeout":"8m"},"refresh":{"protected":"ignore","standby":"ignore"},"select":{"groups":["web"]},"windows":[{"cron":"0 * * * ? *","duration":"5m"}]}
timeline:
  - {"after":"16m0s","set_capacity":{"desired":2,"group":"web"}}
  - {"after":"30m43s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa2"}}
  - {"after":"1h16m56s","start_refresh":{"group":"web"}}
