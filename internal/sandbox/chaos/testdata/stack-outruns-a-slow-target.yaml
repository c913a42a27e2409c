# A stack that no hook holds may be stopped once it goes on to a second batch while the first is unhealthy.
start: 2027-01-04T08:45:00Z
run_for: 60h
seed: 700186
images:
  ami-0aaaaaaaaaaaaaaa0: {}
  ami-0aaaaaaaaaaaaaaa1: {"boot_time":"3m","created":"2027-01-05T22:07:21Z"}
  ami-0bbbbbbbbbbbbbbb0: {}
parameters:
  /amiroll/pins/api/golden.web: "ami-0aaaaaaaaaaaaaaa0"
  /golden/db: "ami-0bbbbbbbbbbbbbbb0"
  /golden/web: "ami-0aaaaaaaaaaaaaaa0"
  /web/kind: "t3.small"
stacks:
  api: {"nested":{"child.json":"id-signals-traffic-heeds-sized.json"},"parameters":{"Desired":"2","Image":"/amiroll/pins/api/golden.web","Secret":"s3cret","Size":"2"},"template":"ssm-signals-nested-traffic-heeds-sized.json"}
  jobs: {"nested":{"child.json":"id-signals-alb.json"},"parameters":{"Image":"ami-0aaaaaaaaaaaaaaa0","Secret":"s3cret","Size":"1"},"template":"id-signals-nested-alb.json"}
groups:
  web: {"description":"made by Terraform","desired":0,"hooks":[{"default_result":"CONTINUE","direct":true,"name":"amiroll-gate","timeout":"15m"}],"image":"ami-0aaaaaaaaaaaaaaa0","target_groups":["web"],"version":"$Default"}
policies:
  prod: {"alias":"/golden/web","gate":{"hold":"never","reach_timeout":"4m","timeout":"8m"},"overrides":{"api":{"keep_capacity":true},"web":{"alias":"/golden/web","edit_launch_templates":true}},"select":{"groups":["web"],"stacks":["api","jobs"]},"windows":[{"cron":"0 15 ? * SUN,WED *","duration":"1h"}]}
latencies:
  idle-tick: "13h0m0s"
timeline:
  - {"after":"11m29s","set_capacity":{"desired":3,"logical_id":"Group","stack":"api"}}
  - {"after":"37h23m21s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa1"}}
