# The event that ends a first trial gives the place to the longest rollout, as a tick would.
start: 2027-01-04T08:45:00Z
run_for: 336h0m0s
seed: 800998
images:
  ami-0aaaaaaaaaaaaaaa0: {}
  ami-0aaaaaaaaaaaaaaa1: {"boot_time":"90s","created":"2027-01-06T00:30:39Z"}
  ami-0aaaaaaaaaaaaaaa2: {"boot_time":"90s","created":"2027-01-09T00:30:39Z"}
  ami-0aaaaaaaaaaaaaaa3: {"boot_time":"90s","created":"2027-01-12T00:30:39Z"}
  ami-0aaaaaaaaaaaaaaa4: {"boot_time":"90s","created":"2027-01-15T00:30:39Z"}
  ami-0aaaaaaaaaaaaaaa5: {"boot_time":"90s","created":"2027-01-18T00:30:39Z"}
  ami-0bbbbbbbbbbbbbbb0: {}
parameters:
  /amiroll/pins/cache/golden.web: "ami-0aaaaaaaaaaaaaaa0"
  /amiroll/pins/mail/golden.web: "ami-0aaaaaaaaaaaaaaa0"
  /amiroll/pins/web/golden.web: "ami-0aaaaaaaaaaaaaaa0"
  /golden/db: "ami-0bbbbbbbbbbbbbbb0"
  /golden/web: "ami-0aaaaaaaaaaaaaaa0"
  /web/kind: "t3.small"
stacks:
  api: {"parameters":{"Image":"ami-0aaaaaaaaaaaaaaa0","Secret":"s3cret","Size":"2"},"role":"arn:aws:iam::123456789012:role/deployer","template":"id.json"}
  jobs: {"parameters":{"Image":"/golden/web","Secret":"s3cret","Size":"1"},"role":"arn:aws:iam::123456789012:role/deployer","tags":{"team":"shop"},"template":"ssm-mixed.json"}
  mail: {"parameters":{"Desired":"2","Image":"/amiroll/pins/mail/golden.web","Secret":"s3cret","Size":"2"},"role":"arn:aws:iam::123456789012:role/deployer","tags":{"team":"shop"},"template":"ssm-sized.json"}
  web: {"parameters":{"Image":"/amiroll/pins/web/golden.web","Secret":"s3cret","Size":"1"},"template":"ssm.json"}
groups:
  cache: {"desired":1,"image":"ami-0aaaaaaaaaaaaaaa0","snapshots":{"/dev/sdf":"snap-0123456789abcdef0"},"version":"1"}
policies:
  prod: {"alarms":["{workload}-5xx"],"alias":"/golden/web","deadline":"30d","gate":{"hold":"never","reach_timeout":"4m","timeout":"8m"},"keep_capacity":true,"max_parallel":1,"overrides":{"cache":{"alias":"/golden/web","edit_launch_templates":true}},"select":{"groups":["cache"],"stacks":["api","jobs","mail","web"]},"windows":[{"cron":"0 11 ? * SUN,WED *","duration":"20m"}]}
latencies:
  idle-tick: "5h0m0s"
timeline:
  - {"after":"12m16s","set_capacity":{"desired":3,"logical_id":"Group","stack":"mail"}}
  - {"after":"39h46m39s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa1"}}
  - {"after":"80h46m18s","set_alarm":{"name":"api-5xx","state":"ALARM"}}
  - {"after":"81h9m56s","set_alarm":{"name":"api-5xx","state":"OK"}}
  - {"after":"111h46m39s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa2"}}
  - {"after":"119h15m25s","update_group":{"group":"cache","instance_type":"t3.medium"}}
  - {"after":"124h45m13s","update_stack":{"name":"jobs","parameters":{"Note":"deploy 5"}}}
  - {"after":"183h46m39s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa3"}}
  - {"after":"218h15m18s","fail_boots":{"for":"12m21s"}}
  - {"after":"255h46m39s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa4"}}
  - {"after":"292h45m13s","update_stack":{"name":"jobs","parameters":{"Note":"deploy 12"}}}
  - {"after":"327h46m39s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa5"}}
