# Each rollout stops before max_failures launches have been refused. Together they still call for a person.
start: 2027-01-04T08:45:00Z
run_for: 2h0m0s
seed: 801525
images:
  ami-0aaaaaaaaaaaaaaa0: {}
  ami-0aaaaaaaaaaaaaaa1: {"boot_time":"40s","created":"2027-01-04T08:50:05Z"}
  ami-0aaaaaaaaaaaaaaa2: {"boot_time":"40s","created":"2027-01-04T10:43:00Z"}
  ami-0bbbbbbbbbbbbbbb0: {}
parameters:
  /amiroll/pins/api/golden.web: "ami-0aaaaaaaaaaaaaaa0"
  /amiroll/pins/jobs/golden.web: "ami-0aaaaaaaaaaaaaaa0"
  /amiroll/pins/web/golden.web: "ami-0aaaaaaaaaaaaaaa0"
  /golden/db: "ami-0bbbbbbbbbbbbbbb0"
  /golden/web: "ami-0aaaaaaaaaaaaaaa0"
  /web/kind: "t3.small"
stacks:
  unselected: {"parameters":{"Image":"/golden/web","Secret":"s3cret","Size":"1"},"role":"arn:aws:iam::123456789012:role/deployer","template":"ssm.json"}
groups:
  api: {"desired":0,"image":"ami-0aaaaaaaaaaaaaaa0","user_data":"cloudconfig-protect.txt","version":"$Latest"}
  jobs: {"boot_needs":["in-service","stack-operation"],"desired":1,"hooks":[{"name":"amiroll-gate","timeout":"15m"}],"image":"ami-0aaaaaaaaaaaaaaa0","user_data":"cloudconfig-opaque-cfnsignal.txt","version":"$Default"}
  jobs-sharer: {"boot_needs":["in-service","stack-operation"],"launch_template":"jobs","version":"$Latest"}
  web: {"desired":1,"image":"ami-0aaaaaaaaaaaaaaa0","overrides":[{"instance_type":"t3.small"},{"image":"ami-0aaaaaaaaaaaaaaa0","instance_type":"m5.large"}],"snapshots":{"/dev/sdf":"snap-0123456789abcdef0"},"spot_percent":50,"user_data":"script-cfnsignal.txt","version":"$Latest"}
policies:
  first: {"alias":"/golden/web","bake":"2m","gate":{"enforce":false,"max_failures":1,"reach_timeout":"4m","ready_command":"curl -f localhost","timeout":"8m"},"min_image_age":"30m","select":{"groups":["web"]},"windows":[{"cron":"0 * * * ? *","duration":"20m"}]}
  second: {"alias":"/golden/web","bake":"10m","edit_launch_templates":true,"gate":{"max_failures":3,"reach_timeout":"4m","timeout":"8m"},"refresh":{"max_healthy":100,"min_healthy":50},"select":{"groups":["api","jobs","jobs-sharer"]},"windows":[{"cron":"0 * * * ? *","duration":"55m"}]}
faults:
  crash: 0.005
  lose_answers: 0.02
  lose_events: 0.3
  repeat_events: 0.6
  short_pages: 0.6
  throttle: 0.2
  until: "2h0m0s"
timeline:
  - {"after":"1m5s","invoke":{"action":"bypass","for":"2h","groups":["web"],"reason":"drill"}}
  - {"after":"2m41s","update_group":{"group":"web","image":"ami-0aaaaaaaaaaaaaaa0"}}
  - {"after":"6m5s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa1"}}
  - {"after":"11m36s","set_capacity":{"desired":1,"group":"api"}}
  - {"after":"13m54s","invoke":{"action":"bypass","all":true,"end":true,"reason":"drill"}}
  - {"after":"15m4s","set_alarm":{"name":"api-5xx","state":"ALARM"}}
  - {"after":"16m6s","set_capacity":{"desired":2,"group":"api"}}
  - {"after":"16m56s","update_group":{"group":"api","instance_type":"t3.medium"}}
  - {"after":"20m25s","update_group":{"group":"api","image":"ami-0aaaaaaaaaaaaaaa0"}}
  - {"after":"22m44s","set_capacity":{"desired":2,"group":"jobs"}}
  - {"after":"23m54s","invoke":{"action":"bypass","all":true,"for":"10m","reason":"drill"}}
  - {"after":"30m48s","fail_boots":{"for":"25m33s"}}
  - {"after":"33m1s","set_alarm":{"name":"api-5xx","state":"OK"}}
  - {"after":"1h18m19s","set_capacity":{"desired":2,"group":"web"}}
  - {"after":"1h18m28s","update_group":{"group":"jobs","image":"ami-0aaaaaaaaaaaaaaa0"}}
  - {"after":"1h59m0s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa2"}}
