# A request finds nothing left to roll, which ends a rollback that had failed.
start: 2027-01-04T08:45:00Z
run_for: 2h0m0s
seed: 1022725
images:
  ami-0aaaaaaaaaaaaaaa0: {}
  ami-0aaaaaaaaaaaaaaa1: {"boot_time":"40s","created":"2027-01-04T08:47:24Z"}
  ami-0bbbbbbbbbbbbbbb0: {}
parameters:
  /amiroll/pins/web/golden.web: "ami-0aaaaaaaaaaaaaaa0"
  /golden/db: "ami-0bbbbbbbbbbbbbbb0"
  /golden/web: "ami-0aaaaaaaaaaaaaaa0"
  /web/kind: "t3.small"
stacks:
  api: {"parameters":{"Image":"/golden/web","Secret":"s3cret","Size":"2"},"template":"ssm-replacing.json"}
groups:
  web: {"boot_needs":["in-service"],"description":"made by Terraform","desired":1,"grace":"7m0s","health_check":"ELB","image":"ami-0aaaaaaaaaaaaaaa0","snapshots":{"/dev/sdf":"snap-0123456789abcdef0"},"target_groups":["web"],"user_data":"cloudconfig-opaque.txt","version":"1"}
policies:
  first: {"accept":["declared-capacity"],"alarms":["{workload}-5xx"],"alias":"/golden/web","bake":"0s","edit_launch_templates":true,"gate":{"reach_timeout":"4m","timeout":"8m"},"min_image_age":"30m","on_window_close":"stop","select":{"groups":["web"],"stacks":["api"]},"windows":[{"cron":"0 * * * ? *","duration":"55m"}]}
faults:
  late_events: 0.1
  lose_events: 0.6
  short_pages: 0.3
  until: "2h0m0s"
timeline:
  - {"after":"3m24s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa1"}}
  - {"after":"9m37s","invoke":{"action":"pause","groups":["web"],"reason":"drill"}}
  - {"after":"15m30s","deny":{"actions":["ec2:CreateLaunchTemplateVersion"],"for":"43m8s"}}
  - {"after":"15m35s","update_stack":{"name":"api","parameters":{"Note":"edit 3"}}}
  - {"after":"15m41s","capacity_shortage":{"for":"11m38s"}}
  - {"after":"16m58s","set_capacity":{"desired":2,"group":"web"}}
  - {"after":"17m32s","fail_boots":{"for":"16m17s"}}
  - {"after":"47m31s","update_stack":{"boot_needs":["in-service","stack-operation"],"name":"api","template":"ssm-replacing-script-opaque.json"}}
  - {"after":"48m28s","invoke":{"action":"resume","groups":["web"],"reason":"drill"}}
  - {"after":"51m53s","invoke":{"action":"refresh","all":true,"reason":"drill"}}
  - {"after":"1h15m2s","update_group":{"group":"web","image":"ami-0aaaaaaaaaaaaaaa0"}}
  - {"after":"1h18m34s","set_capacity":{"desired":3,"logical_id":"Group","stack":"api"}}
  - {"after":"1h19m46s","deny":{"actions":["ssm:SendCommand"],"for":"40m12s"}}
  - {"after":"1h45m24s","cancel_refresh":{"logical_id":"Group","stack":"api"}}
