# A suspended process keeps the control from being launched. The rollback waits for it.
start: 2027-01-04T08:45:00Z
run_for: 2h0m0s
seed: 710356
images:
  ami-0aaaaaaaaaaaaaaa0: {}
  ami-0aaaaaaaaaaaaaaa1: {"boot_time":"30s","created":"2027-01-04T08:50:14Z"}
  ami-0bbbbbbbbbbbbbbb0: {}
parameters:
  /amiroll/pins/web/golden.web: "ami-0aaaaaaaaaaaaaaa0"
  /golden/db: "ami-0bbbbbbbbbbbbbbb0"
  /golden/web: "ami-0aaaaaaaaaaaaaaa0"
  /web/kind: "t3.small"
groups:
  web: {"boot_needs":["no-hook"],"desired":2,"hooks":[{"answer_after":"40s","name":"register"}],"image":"resolve:ssm:/amiroll/pins/web/golden.web","user_data":"cloudconfig-opaque.txt"}
policies:
  first: {"bake":"2m","gate":{"max_failures":3,"reach_timeout":"4m","timeout":"8m"},"max_parallel":1,"on_window_close":"stop","select":{"groups":["web"]},"windows":[{"cron":"0 * * * ? *","duration":"55m"}]}
faults:
  crash: 0.005
  lose_events: 0.1
  repeat_events: 0.3
  short_pages: 0.6
  timeout: 0.005
  until: "2h0m0s"
latencies:
  stale-read: "20s"
timeline:
  - {"after":"6m14s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa1"}}
  - {"after":"15m26s","suspend":{"group":"web","processes":["InstanceRefresh"]}}
  - {"after":"59m44s","resume":{"group":"web","processes":["InstanceRefresh"]}}
