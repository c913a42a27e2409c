# The window closes before the first host has had its time to join. The rollout waits, and finds the image out.
start: 2027-01-04T08:45:00Z
run_for: 2h0m0s
seed: 822391
images:
  ami-0aaaaaaaaaaaaaaa0: {}
  ami-0aaaaaaaaaaaaaaa1: {"boot":"fails","boot_time":"90s","created":"2027-01-04T08:50:35Z"}
  ami-0aaaaaaaaaaaaaaa2: {"boot_time":"40s","created":"2027-01-04T10:43:00Z","joins":false}
  ami-0bbbbbbbbbbbbbbb0: {}
parameters:
  /golden/db: "ami-0bbbbbbbbbbbbbbb0"
  /golden/web: "ami-0aaaaaaaaaaaaaaa0"
  /web/kind: "t3.small"
groups:
  web: {"capacity_provider":{"protection":false},"description":"made by Terraform","desired":1,"hooks":[{"answer_after":"2m","name":"drain","terminating":true}],"image":"ami-0aaaaaaaaaaaaaaa0","version":"1"}
policies:
  first: {"alias":"/golden/web","bake":"10m","edit_launch_templates":true,"gate":{"reach_timeout":"4m","ready_command":"curl -f localhost","timeout":"8m"},"on_window_close":"stop","select":{"groups":["web"]},"windows":[{"cron":"0 * * * ? *","duration":"5m"}]}
faults:
  lose_answers: 0.1
  lose_events: 0.6
  short_pages: 0.6
  throttle: 0.4
  until: "2h0m0s"
latencies:
  stale-read: "20s"
timeline:
  - {"after":"6m35s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa1"}}
  - {"after":"31m2s","invoke":{"action":"refresh","all":true,"force":true,"reason":"drill"}}
  - {"after":"1h16m29s","set_capacity":{"desired":3,"group":"web"}}
  - {"after":"1h38m31s","set_protected":{"count":1,"group":"web"}}
  - {"after":"1h45m9s","set_protected":{"count":0,"group":"web"}}
  - {"after":"1h59m0s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa2"}}
