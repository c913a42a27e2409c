# Launches die, and then are refused. The refusals still show once the first trouble has cleared.
start: 2027-01-04T08:45:00Z
run_for: 2880h0m0s
seed: 820483
images:
  ami-0aaaaaaaaaaaaaaa0: {}
  ami-0aaaaaaaaaaaaaaa1: {"boot_time":"30s","created":"2027-01-05T05:09:59Z"}
  ami-0aaaaaaaaaaaaaaa2: {"boot_time":"30s","created":"2027-02-04T05:09:59Z"}
  ami-0aaaaaaaaaaaaaaa3: {"boot_time":"30s","created":"2027-03-06T05:09:59Z","serves":false}
  ami-0aaaaaaaaaaaaaaa4: {"boot_time":"30s","created":"2027-04-05T05:09:59Z"}
  ami-0bbbbbbbbbbbbbbb0: {}
parameters:
  /amiroll/pins/api/golden.web: "ami-0aaaaaaaaaaaaaaa0"
  /amiroll/pins/cache/golden.web: "ami-0aaaaaaaaaaaaaaa0"
  /amiroll/pins/jobs/golden.web: "ami-0aaaaaaaaaaaaaaa0"
  /amiroll/pins/web/golden.web: "ami-0aaaaaaaaaaaaaaa0"
  /golden/db: "ami-0bbbbbbbbbbbbbbb0"
  /golden/web: "ami-0aaaaaaaaaaaaaaa0"
  /web/kind: "t3.small"
stacks:
  cache: {"parameters":{"Image":"/amiroll/pins/cache/golden.web","Secret":"s3cret","Size":"1"},"role":"arn:aws:iam::123456789012:role/deployer","tags":{"wave":"api"},"template":"ssm-traffic.json"}
  jobs: {"parameters":{"Desired":"1","Image":"/amiroll/pins/jobs/golden.web","Secret":"s3cret","Size":"1"},"tags":{"wave":"api"},"template":"ssm-sized.json"}
  mail: {"parameters":{"Desired":"0","Image":"/golden/web","Secret":"s3cret","Size":"0"},"tags":{"wave":"api"},"template":"ssm-alb-sized.json"}
groups:
  api: {"desired":1,"hooks":[{"name":"amiroll-gate","timeout":"15m"}],"image":"resolve:ssm:/amiroll/pins/api/golden.web","tags":{"wave":"api"},"target_groups":["api"]}
  web: {"desired":1,"image":"ami-0aaaaaaaaaaaaaaa0","overrides":[{"instance_type":"t3.small"},{"instance_type":"m5.large","template_image":"ami-0aaaaaaaaaaaaaaa0"}],"snapshots":{"/dev/sdf":"snap-0123456789abcdef0"},"spot_percent":50,"tags":{"wave":"api"},"target_groups":["web"],"version":"$Latest"}
policies:
  prod: {"alias":"/golden/web","edit_launch_templates":true,"freezes":[{"from":"2027-01-13","until":"2027-01-18"}],"gate":{"reach_timeout":"4m","timeout":"8m"},"keep_capacity":true,"max_parallel":1,"overrides":{"mail":{"keep_capacity":true}},"select":{"tags":{"wave":"api"}},"windows":[{"cron":"0 6 ? * SUN *","duration":"10m"}]}
latencies:
  idle-tick: "36h0m0s"
timeline:
  - {"after":"5m7s","set_capacity":{"desired":2,"logical_id":"Group","stack":"mail"}}
  - {"after":"8m10s","set_capacity":{"desired":2,"logical_id":"Group","stack":"jobs"}}
  - {"after":"20h25m59s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa1"}}
  - {"after":"740h25m59s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa2"}}
  - {"after":"813h15m7s","set_capacity":{"desired":4,"logical_id":"Group","stack":"jobs"}}
  - {"after":"1460h25m59s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa3"}}
  - {"after":"1485h19m34s","update_group":{"group":"web","image":"ami-0aaaaaaaaaaaaaaa0"}}
  - {"after":"2180h25m59s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa4"}}
  - {"after":"2325h15m25s","fail_launches":{"because":"disabled-key","for":"5m9s"}}
  - {"after":"2325h15m30s","fail_boots":{"for":"35m4s"}}
  - {"after":"2325h15m41s","set_capacity":{"desired":1,"logical_id":"Group","stack":"jobs"}}
  - {"after":"2325h15m43s","set_capacity":{"desired":3,"logical_id":"Group","stack":"mail"}}
  - {"after":"2325h36m13s","set_capacity":{"desired":1,"logical_id":"Group","stack":"mail"}}
