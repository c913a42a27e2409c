# The owner goes back before amiroll sees the rollback request, which must not then go forward again.
start: 2027-01-04T08:45:00Z
run_for: 2h0m0s
seed: 713207
images:
  ami-0aaaaaaaaaaaaaaa0: {}
  ami-0aaaaaaaaaaaaaaa1: {"boot_time":"90s","created":"2027-01-04T08:48:00Z","deprecated":"2027-01-04T09:04:42Z"}
  ami-0aaaaaaaaaaaaafff: {"created":"2027-01-04T09:02:57Z","owner":"444455556666"}
  ami-0bbbbbbbbbbbbbbb0: {}
parameters:
  /amiroll/pins/web/golden.web: "ami-0aaaaaaaaaaaaaaa0"
  /golden/db: "ami-0bbbbbbbbbbbbbbb0"
  /golden/web: "ami-0aaaaaaaaaaaaaaa0"
  /web/kind: "t3.small"
stacks:
  api: {"parameters":{"Image":"ami-0aaaaaaaaaaaaaaa0","Secret":"s3cret","Size":"0"},"tags":{"team":"shop"},"template":"id-mixed-ecs-managed.json"}
groups:
  web: {"capacity_provider":{"protection":true},"description":"made by Terraform","desired":0,"image":"ami-0aaaaaaaaaaaaaaa0","version":"$Default"}
policies:
  first: {"bake":"5m","edit_launch_templates":true,"gate":{"reach_timeout":"4m","timeout":"8m","when_blind":"abandon"},"image":{"name":"image-0aaaaaaa*","owners":["self"]},"select":{"groups":["web"],"stacks":["api"]},"windows":[{"cron":"0 * * * ? *","duration":"40m"}]}
faults:
  crash: 0.002
  late_events: 0.6
  lose_answers: 0.1
  lose_events: 0.3
  repeat_events: 0.1
  until: "2h0m0s"
timeline:
  - {"after":"4m0s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa1"}}
  - {"after":"15m14s","update_group":{"group":"web","image":"ami-0aaaaaaaaaaaaaaa1"}}
  - {"after":"18m51s","deny":{"actions":["cloudformation:DeleteChangeSet"],"for":"17m25s"}}
  - {"after":"28m32s","invoke":{"action":"rollback","groups":["web"],"reason":"drill"}}
  - {"after":"31m56s","update_group":{"group":"web","image":"ami-0aaaaaaaaaaaaaaa0"}}
  - {"after":"1h6m50s","outage":{"for":"53m8s","service":"ecs"}}
