# A mixed instances policy has two launch templates, and is sent whole for each.
start: 2027-01-04T08:45:00Z
run_for: 2h0m0s
seed: 2000280
images:
  ami-0aaaaaaaaaaaaaaa0: {}
  ami-0aaaaaaaaaaaaaaa1: {"boot":"fails","boot_time":"3m","created":"2027-01-04T08:48:48Z"}
  ami-0bbbbbbbbbbbbbbb0: {}
parameters:
  /golden/db: "ami-0bbbbbbbbbbbbbbb0"
  /golden/web: "ami-0aaaaaaaaaaaaaaa0"
  /web/kind: "t3.small"
groups:
  web: {"description":"made by Terraform","desired":2,"hooks":[{"answer_after":"2m","name":"drain","terminating":true}],"image":"ami-0aaaaaaaaaaaaaaa0","overrides":[{"instance_type":"t3.small"},{"instance_type":"m5.large","template_image":"ami-0aaaaaaaaaaaaaaa0"}],"spot_percent":50,"version":"1"}
policies:
  first: {"alarms":["{workload}-5xx"],"alias":"/golden/web","bake":"10m","edit_launch_templates":true,"gate":{"on_degraded":"abandon","reach_timeout":"4m","timeout":"8m"},"select":{"groups":["web"]},"windows":[{"cron":"0 * * * ? *","duration":"40m"}]}
faults:
  crash: 0.005
  late_events: 0.3
  lose_events: 0.1
  repeat_events: 0.1
  stale_reads: 0.6
  until: "2h0m0s"
latencies:
  stale-read: "20s"
timeline:
  - {"after":"4m48s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa1"}}
