# An edit starts the rollout in its window, though another launch template of the group has the image already.
start: 2027-01-04T08:45:00Z
run_for: 2h0m0s
seed: 700106
images:
  ami-0aaaaaaaaaaaaaaa0: {}
  ami-0aaaaaaaaaaaaaaa1: {"boot_time":"40s","created":"2027-01-04T08:52:02Z"}
  ami-0bbbbbbbbbbbbbbb0: {}
parameters:
  /amiroll/pins/api/golden.web: "ami-0aaaaaaaaaaaaaaa0"
  /amiroll/pins/unselected/golden.web: "ami-0aaaaaaaaaaaaaaa0"
  /golden/db: "ami-0bbbbbbbbbbbbbbb0"
  /golden/web: "ami-0aaaaaaaaaaaaaaa0"
  /web/kind: "t3.small"
stacks:
  unselected: {"parameters":{"Image":"/amiroll/pins/unselected/golden.web","Secret":"s3cret","Size":"1"},"role":"arn:aws:iam::123456789012:role/deployer","template":"ssm.json"}
  web: {"parameters":{"Image":"/golden/web","Secret":"s3cret","Size":"1"},"tags":{"wave":"web"},"template":"ssm-signals-script-protect-traffic.json"}
groups:
  api: {"boot_needs":["stack-operation"],"desired":3,"grace":"7m0s","health_check":"ELB","image":"ami-0aaaaaaaaaaaaaaa0","overrides":[{"instance_type":"t3.small"},{"image":"ami-0aaaaaaaaaaaaaaa0","instance_type":"m5.large"}],"spot_percent":50,"tags":{"wave":"web"},"target_groups":["api"],"user_data":"script-opaque.txt","version":"$Latest"}
policies:
  first: {"alias":"/golden/web","bake":"5m","edit_launch_templates":true,"gate":{"reach_timeout":"4m","timeout":"8m"},"overrides":{"api":{"gate":{"enforce":false},"refresh":{"protected":"refresh","standby":"terminate"}}},"refresh":{"checkpoint_delay":"2m","checkpoints":[50,100]},"select":{"tags":{"wave":"web"}},"windows":[{"cron":"0 * * * ? *","duration":"5m"}]}
faults:
  late_events: 0.6
  lose_answers: 0.1
  lose_events: 0.1
  repeat_events: 0.6
  short_pages: 0.1
  timeout: 0.001
  until: "2h0m0s"
timeline:
  - {"after":"3m3s","invoke":{"action":"bypass","for":"2h","groups":["api"],"reason":"drill"}}
  - {"after":"3m53s","set_capacity":{"desired":2,"logical_id":"Group","stack":"web"}}
  - {"after":"6m33s","invoke":{"action":"bypass","end":true,"groups":["api"],"reason":"drill"}}
  - {"after":"8m2s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa1"}}
  - {"after":"10m27s","set_capacity":{"desired":4,"group":"api"}}
  - {"after":"15m2s","update_group":{"group":"api","image":"ami-0aaaaaaaaaaaaaaa0"}}
  - {"after":"15m13s","set_capacity":{"desired":5,"group":"api"}}
  - {"after":"16m5s","update_group":{"group":"api","image":"ami-0aaaaaaaaaaaaaaa0"}}
  - {"after":"18m56s","create_change_set":{"name":"review-2","parameters":{"Note":"edit 2"},"stack":"web"}}
  - {"after":"47m42s","update_stack":{"name":"web","parameters":{"Note":"edit 2"}}}
  - {"after":"1h15m41s","invoke":{"action":"bypass","for":"10m","reason":"drill","stacks":["web"]}}
  - {"after":"1h20m48s","fail_boots":{"for":"34m52s"}}
  - {"after":"1h27m8s","set_capacity":{"desired":6,"group":"api"}}
  - {"after":"1h41m31s","set_capacity":{"desired":3,"logical_id":"Group","stack":"web"}}
