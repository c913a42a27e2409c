# A service that waits to be in service under a stack's refresh, whose control is a refresh of amiroll's.
start: 2027-01-04T08:45:00Z
run_for: 2h0m0s
seed: 1065883
images:
  ami-0aaaaaaaaaaaaaaa0: {"serves_held":false}
  ami-0aaaaaaaaaaaaaaa1: {"boot":"fails","boot_time":"40s","created":"2027-01-04T08:56:04Z","serves_held":false}
  ami-0aaaaaaaaaaaaaaa2: {"boot_time":"40s","created":"2027-01-04T10:43:00Z","serves_held":false}
  ami-0bbbbbbbbbbbbbbb0: {"serves_held":false}
parameters:
  /amiroll/pins/web/golden.web: "ami-0aaaaaaaaaaaaaaa0"
  /golden/db: "ami-0bbbbbbbbbbbbbbb0"
  /golden/web: "ami-0aaaaaaaaaaaaaaa0"
  /web/kind: "t3.small"
data_types:
  /amiroll/pins/web/golden.web: "aws:ec2:image"
stacks:
  api: {"parameters":{"Image":"ami-0aaaaaaaaaaaaaaa0","Secret":"s3cret","Size":"2"},"role":"arn:aws:iam::123456789012:role/deployer","template":"id-refresh-declared-classic-heeds.json"}
  broker: {"parameters":{"Image":"/golden/web","Secret":"s3cret","Size":"1"},"tags":{"team":"shop"},"template":"ssm-cloudconfig-volume.json"}
  jobs: {"parameters":{"Desired":"1","Image":"ami-0aaaaaaaaaaaaaaa0","Secret":"s3cret","Size":"1"},"template":"id-config-sized.json"}
  web: {"parameters":{"Image":"/amiroll/pins/web/golden.web","Secret":"s3cret","Size":"1"},"role":"arn:aws:iam::123456789012:role/deployer","tags":{"team":"shop"},"template":"launch-refresh-classic-heeds.json"}
policies:
  first: {"alarms":["{workload}-5xx"],"bake":"10m","gate":{"hold":"never","on_degraded":"abandon","reach_timeout":"4m","timeout":"8m"},"max_parallel":1,"select":{"stacks":["web"]},"windows":[{"cron":"0 * * * ? *","duration":"40m"}]}
  second: {"after":["first"],"alarms":["{workload}-5xx"],"alias":"/golden/web","bake":"10m","gate":{"on_degraded":"abandon","reach_timeout":"4m","timeout":"8m"},"overrides":{"jobs":{"keep_capacity":true}},"refresh":{"max_healthy":100,"min_healthy":50},"select":{"stacks":["api","jobs"]},"windows":[{"cron":"0 * * * ? *","duration":"20m"}]}
  stateful: {"bake":"2m","gate":{"reach_timeout":"4m","timeout":"8m"},"refresh":{"strategy":"terminate-first"},"select":{"stacks":["broker"]},"windows":[{"cron":"0 * * * ? *","duration":"40m"}]}
timeline:
  - {"after":"1m47s","set_capacity":{"desired":2,"logical_id":"Group","stack":"jobs"}}
  - {"after":"12m4s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa1"}}
  - {"after":"15m6s","set_capacity":{"desired":2,"logical_id":"Group","stack":"jobs"}}
  - {"after":"15m12s","set_capacity":{"desired":4,"logical_id":"Group","stack":"jobs"}}
  - {"after":"16m51s","fail_boots":{"for":"9m47s"}}
  - {"after":"20m9s","set_alarm":{"name":"web-5xx","state":"ALARM"}}
  - {"after":"36m39s","set_alarm":{"name":"web-5xx","state":"OK"}}
  - {"after":"1h59m0s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa2"}}
