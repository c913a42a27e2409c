# The warm pool stopped an instance in mid-boot while there was no hook. Its refusal is not the hook's doing.
start: 2027-01-04T08:45:00Z
run_for: 2h0m0s
seed: 820527
images:
  ami-0aaaaaaaaaaaaaaa0: {}
  ami-0aaaaaaaaaaaaaaa1: {"architecture":"arm64","boot_time":"3m","created":"2027-01-04T08:58:32Z"}
  ami-0bbbbbbbbbbbbbbb0: {}
parameters:
  /amiroll/pins/api/golden.web: "ami-0aaaaaaaaaaaaaaa0"
  /golden/db: "ami-0bbbbbbbbbbbbbbb0"
  /golden/web: "ami-0aaaaaaaaaaaaaaa0"
  /web/kind: "t3.small"
stacks:
  jobs: {"parameters":{"Image":"/golden/web","Secret":"s3cret","Size":"2"},"template":"ssm.json"}
  unselected: {"parameters":{"Image":"/golden/web","Secret":"s3cret","Size":"1"},"template":"ssm.json"}
  web: {"parameters":{"Image":"ami-0aaaaaaaaaaaaaaa0","Secret":"s3cret","Size":"2"},"template":"id-warm-init-protect.json"}
groups:
  api: {"desired":1,"hooks":[{"answer_after":"2m","name":"drain","terminating":true}],"image":"ami-0aaaaaaaaaaaaaaa0","overrides":[{"instance_type":"t3.small"},{"image":"ami-0aaaaaaaaaaaaaaa0","instance_type":"m5.large"}],"snapshots":{"/dev/sdf":"snap-0123456789abcdef0"},"spot_percent":50,"user_data":"gzip-poll-cfnsignal.txt","version":"$Default"}
  api-sharer: {"launch_template":"api","version":"1"}
policies:
  first: {"alarms":["{workload}-5xx"],"alias":"/golden/web","bake":"10m","gate":{"reach_timeout":"4m","timeout":"8m"},"on_window_close":"stop","overrides":{"api":{"alias":"/golden/web","edit_launch_templates":true},"web":{"gate":{"max_failures":1}}},"select":{"groups":["api"],"stacks":["web","jobs"]},"windows":[{"cron":"0 * * * ? *","duration":"40m"}]}
timeline:
  - {"after":"10m16s","set_capacity":{"desired":3,"logical_id":"Group","stack":"web"}}
  - {"after":"13m18s","set_capacity":{"desired":2,"group":"api"}}
  - {"after":"14m32s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa1"}}
  - {"after":"20m59s","update_stack":{"boot_needs":[],"name":"web","template":"id-warm.json"}}
  - {"after":"27m35s","set_alarm":{"name":"jobs-5xx","state":"ALARM"}}
  - {"after":"48m9s","set_alarm":{"name":"jobs-5xx","state":"OK"}}
  - {"after":"1h6m28s","set_capacity":{"desired":4,"logical_id":"Group","stack":"web"}}
  - {"after":"1h13m46s","set_capacity":{"desired":3,"group":"api"}}
  - {"after":"1h20m53s","update_group":{"group":"api","instance_type":"t3.medium"}}
  - {"after":"1h31m4s","deny":{"actions":["autoscaling:UpdateAutoScalingGroup"],"for":"4m40s"}}
