# A workload cannot leave a withdrawn image. The alias's next move does not start its deadline again.
start: 2027-01-04T08:45:00Z
run_for: 2352h0m0s
seed: 810335
images:
  ami-0aaaaaaaaaaaaaaa0: {}
  ami-0aaaaaaaaaaaaaaa1: {"boot_time":"90s","created":"2027-01-07T06:59:49Z"}
  ami-0aaaaaaaaaaaaaaa2: {"boot_time":"90s","created":"2027-02-06T06:59:49Z"}
  ami-0aaaaaaaaaaaaaaa3: {"boot_time":"90s","created":"2027-03-08T06:59:49Z"}
  ami-0aaaaaaaaaaaaaaa4: {"boot_time":"90s","created":"2027-04-07T06:59:49Z"}
  ami-0bbbbbbbbbbbbbbb0: {}
parameters:
  /amiroll/pins/stg/golden.web: "ami-0aaaaaaaaaaaaaaa0"
  /amiroll/pins/web/golden.web: "ami-0aaaaaaaaaaaaaaa0"
  /golden/db: "ami-0bbbbbbbbbbbbbbb0"
  /golden/web: "ami-0aaaaaaaaaaaaaaa0"
  /web/kind: "t3.small"
stacks:
  stg: {"parameters":{"Image":"/amiroll/pins/stg/golden.web","Secret":"s3cret","Size":"2"},"template":"ssm-replacing.json"}
groups:
  api: {"description":"made by Terraform","desired":2,"image":"ami-0aaaaaaaaaaaaaaa0","version":"$Default"}
  web: {"desired":2,"hooks":[{"name":"amiroll-gate","timeout":"15m"}],"image":"ami-0aaaaaaaaaaaaaaa0","snapshots":{"/dev/sdf":"snap-0123456789abcdef0"},"version":"$Latest"}
policies:
  prod: {"after":["stg"],"bake":"1d","deadline":"7d","gate":{"reach_timeout":"4m","timeout":"8m"},"max_parallel":1,"overrides":{"api":{"alias":"/golden/web","edit_launch_templates":true},"web":{"alias":"/golden/web","edit_launch_templates":true}},"select":{"groups":["web","api"]},"windows":[{"cron":"0 20 ? * SUN,WED *","duration":"1h"}]}
  stg: {"bake":"0s","gate":{"reach_timeout":"4m","timeout":"8m"},"select":{"stacks":["stg"]},"windows":[{"cron":"0 14 ? * MON *","duration":"1h"}]}
latencies:
  idle-tick: "29h0m0s"
timeline:
  - {"after":"17h41m7s","update_group":{"group":"api","instance_type":"t3.medium"}}
  - {"after":"70h15m49s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa1"}}
  - {"after":"70h16m49s","set_image":{"id":"ami-0aaaaaaaaaaaaaaa0","state":"disabled"}}
  - {"after":"155h19m26s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa0"}}
  - {"after":"155h29m26s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa1"}}
  - {"after":"790h15m49s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa2"}}
  - {"after":"790h16m49s","set_image":{"id":"ami-0aaaaaaaaaaaaaaa1","state":"disabled"}}
  - {"after":"1465h8m4s","set_alarm":{"name":"api-5xx","state":"ALARM"}}
  - {"after":"1465h23m43s","set_alarm":{"name":"api-5xx","state":"OK"}}
  - {"after":"1510h15m49s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa3"}}
  - {"after":"1510h16m49s","set_image":{"id":"ami-0aaaaaaaaaaaaaaa2","state":"disabled"}}
  - {"after":"1517h15m6s","update_group":{"group":"web","image":"ami-0aaaaaaaaaaaaaaa0"}}
  - {"after":"1517h15m27s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa2"}}
  - {"after":"1517h16m44s","deny":{"actions":["ec2:ModifyLaunchTemplate"],"for":"1m38s"}}
  - {"after":"1517h18m34s","set_faults":{"lose_events":0.1,"repeat_events":0.6,"short_pages":0.1,"stale_reads":0.1,"throttle":0.05,"timeout":0.001,"until":"1519h6m53s"}}
  - {"after":"2230h15m49s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa4"}}
  - {"after":"2230h16m49s","set_image":{"id":"ami-0aaaaaaaaaaaaaaa3","state":"disabled"}}
  - {"after":"2243h18m37s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa3"}}
