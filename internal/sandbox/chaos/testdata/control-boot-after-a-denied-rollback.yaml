# A denied call holds the rollback up. Once it goes on, the control boot shows that the hook was at fault.
start: 2027-01-04T08:45:00Z
run_for: 2h0m0s
seed: 800182
images:
  ami-0aaaaaaaaaaaaaaa0: {}
  ami-0aaaaaaaaaaaaaaa1: {"boot_time":"3m","created":"2027-01-04T08:50:06Z","ready":"fails"}
  ami-0aaaaaaaaaaaaaaa2: {"boot_time":"40s","created":"2027-01-04T10:43:00Z","deprecated":"2027-01-04T09:00:26Z"}
  ami-0aaaaaaaaaaaaafff: {"created":"2027-01-04T09:06:55Z","owner":"444455556666"}
  ami-0bbbbbbbbbbbbbbb0: {}
parameters:
  /golden/db: "ami-0bbbbbbbbbbbbbbb0"
  /golden/web: "ami-0aaaaaaaaaaaaaaa0"
  /web/kind: "t3.small"
groups:
  web: {"boot_needs":["in-service"],"description":"made by Terraform","desired":2,"image":"ami-0aaaaaaaaaaaaaaa0","tags":{"wave":"web"},"user_data":"script-opaque.txt","version":"$Default"}
policies:
  first: {"alarms":["{workload}-5xx"],"bake":"10m","edit_launch_templates":true,"gate":{"reach_timeout":"4m","timeout":"8m"},"image":{"name":"image-0aaaaaaa*","owners":["self"]},"select":{"tags":{"wave":"web"}},"windows":[{"cron":"0 * * * ? *","duration":"5m"}]}
faults:
  crash: 0.002
  lose_answers: 0.1
  repeat_events: 0.1
  throttle: 0.05
  until: "2h0m0s"
timeline:
  - {"after":"6m6s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa1"}}
  - {"after":"15m30s","deny":{"actions":["ec2:CreateLaunchTemplateVersion"],"for":"50m55s"}}
  - {"after":"15m32s","invoke":{"action":"pause","groups":["web"],"reason":"drill"}}
  - {"after":"15m44s","set_capacity":{"desired":3,"group":"web"}}
  - {"after":"16m53s","invoke":{"action":"resume","groups":["web"],"reason":"drill"}}
  - {"after":"17m18s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa0"}}
  - {"after":"17m54s","set_capacity":{"desired":3,"group":"web"}}
  - {"after":"18m39s","set_capacity":{"desired":2,"group":"web"}}
  - {"after":"55m7s","set_capacity":{"desired":4,"group":"web"}}
  - {"after":"1h16m12s","update_group":{"group":"web","image":"ami-0aaaaaaaaaaaaaaa1"}}
  - {"after":"1h59m0s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa2"}}
