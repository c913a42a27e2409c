# The owner scales in during an update that passed the larger size, which the rollback must not restore.
start: 2027-01-04T08:45:00Z
run_for: 2h0m0s
seed: 710340
images:
  ami-0aaaaaaaaaaaaaaa0: {}
  ami-0aaaaaaaaaaaaaaa1: {"boot_time":"3m","created":"2027-01-04T08:56:03Z","deprecated":"2027-01-04T09:00:49Z"}
  ami-0aaaaaaaaaaaaaaa2: {"boot_time":"40s","created":"2027-01-04T09:19:25Z"}
  ami-0aaaaaaaaaaaaafff: {"created":"2027-01-04T09:02:19Z","owner":"444455556666"}
  ami-0bbbbbbbbbbbbbbb0: {}
parameters:
  /golden/db: "ami-0bbbbbbbbbbbbbbb0"
  /golden/web: "ami-0aaaaaaaaaaaaaaa0"
  /web/kind: "t3.small"
stacks:
  web: {"boot_needs":["in-service"],"fails_on":["ami-0aaaaaaaaaaaaaaa1"],"parameters":{"Desired":"2","Image":"/golden/web","Secret":"s3cret","Size":"2"},"role":"arn:aws:iam::123456789012:role/deployer","template":"ssm-rolling-twin-gzip-opaque-sized.json"}
policies:
  first: {"bake":"0s","gate":{"on_degraded":"abandon","reach_timeout":"4m","timeout":"8m"},"image":{"name":"image-0aaaaaaa*","owners":["self"]},"on_window_close":"stop","overrides":{"web":{"keep_capacity":true}},"select":{"stacks":["web"]},"windows":[{"cron":"0 * * * ? *","duration":"40m"}]}
faults:
  crash: 0.005
  late_events: 0.1
  lose_answers: 0.1
  lose_events: 0.6
  repeat_events: 0.3
  until: "2h0m0s"
timeline:
  - {"after":"3m16s","set_capacity":{"desired":3,"logical_id":"Group","stack":"web"}}
  - {"after":"9m4s","set_capacity":{"desired":2,"logical_id":"Group","stack":"web"}}
  - {"after":"12m3s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa1"}}
  - {"after":"15m41s","set_standby":{"count":1,"logical_id":"Group","stack":"web"}}
  - {"after":"16m50s","set_standby":{"count":0,"logical_id":"Group","stack":"web"}}
  - {"after":"17m16s","set_capacity":{"desired":2,"logical_id":"Group","stack":"web"}}
  - {"after":"19m52s","set_alarm":{"name":"web-5xx","state":"ALARM"}}
  - {"after":"35m25s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa2"}}
  - {"after":"59m32s","set_alarm":{"name":"web-5xx","state":"OK"}}
  - {"after":"1h9m50s","set_standby":{"count":1,"logical_id":"Group","stack":"web"}}
  - {"after":"1h14m9s","start_refresh":{"logical_id":"Group","stack":"web"}}
  - {"after":"1h15m4s","outage":{"for":"44m39s","service":"ec2"}}
  - {"after":"1h15m42s","set_standby":{"count":0,"logical_id":"Group","stack":"web"}}
  - {"after":"1h17m39s","start_refresh":{"logical_id":"Group","stack":"web"}}
  - {"after":"1h35m25s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa0"}}
  - {"after":"1h38m32s","set_capacity":{"desired":3,"logical_id":"Group","stack":"web"}}
