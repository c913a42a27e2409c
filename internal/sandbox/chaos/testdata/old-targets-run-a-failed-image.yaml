# The old instances are unhealthy because their image has failed too. That does not excuse the new one.
start: 2027-01-04T08:45:00Z
run_for: 1680h0m0s
seed: 830183
images:
  ami-0aaaaaaaaaaaaaa10: {"boot_time":"90s","created":"2027-03-08T14:52:54Z"}
  ami-0aaaaaaaaaaaaaaa0: {}
  ami-0aaaaaaaaaaaaaaa1: {"boot_time":"90s","created":"2027-01-04T14:52:54Z"}
  ami-0aaaaaaaaaaaaaaa2: {"boot_time":"90s","created":"2027-01-11T14:52:54Z"}
  ami-0aaaaaaaaaaaaaaa3: {"boot_time":"90s","created":"2027-01-18T14:52:54Z"}
  ami-0aaaaaaaaaaaaaaa4: {"boot_time":"90s","created":"2027-01-25T14:52:54Z"}
  ami-0aaaaaaaaaaaaaaa5: {"boot_time":"90s","created":"2027-02-01T14:52:54Z"}
  ami-0aaaaaaaaaaaaaaa6: {"boot_time":"90s","created":"2027-02-08T14:52:54Z","serves_after":"45s"}
  ami-0aaaaaaaaaaaaaaa7: {"boot_time":"90s","created":"2027-02-15T14:52:54Z","launches":false}
  ami-0aaaaaaaaaaaaaaa8: {"boot_time":"90s","created":"2027-02-22T14:52:54Z","serves_for":"4m"}
  ami-0aaaaaaaaaaaaaaa9: {"boot_time":"90s","created":"2027-03-01T14:52:54Z","serves":false}
  ami-0bbbbbbbbbbbbbbb0: {}
parameters:
  /golden/db: "ami-0bbbbbbbbbbbbbbb0"
  /golden/web: "ami-0aaaaaaaaaaaaaaa0"
  /web/kind: "t3.small"
stacks:
  web: {"parameters":{"Image":"ami-0aaaaaaaaaaaaaaa0","Secret":"s3cret","Size":"2"},"template":"id-mixed-alb-heeds.json"}
groups:
  stg: {"desired":1,"image":"resolve:ssm:/golden/web","target_groups":["stg"],"warm_pool":{"max_prepared":0,"min":1}}
policies:
  prod: {"after":["stg"],"alias":"/golden/web","bake":"1d","gate":{"reach_timeout":"4m","timeout":"8m"},"select":{"stacks":["web"]},"windows":[{"cron":"0 22 ? * MON *","duration":"2h"}]}
  stg: {"deadline":"12h","gate":{"reach_timeout":"4m","timeout":"8m"},"select":{"groups":["stg"]},"windows":[{"cron":"0 22 ? * WED,SAT *","duration":"30m"}]}
latencies:
  idle-tick: "21h0m0s"
timeline:
  - {"after":"6h8m54s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa1"}}
  - {"after":"174h8m54s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa2"}}
  - {"after":"342h8m54s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa3"}}
  - {"after":"349h16m0s","set_capacity":{"desired":4,"logical_id":"Group","stack":"web"}}
  - {"after":"375h40m22s","set_capacity":{"desired":2,"logical_id":"Group","stack":"web"}}
  - {"after":"510h8m54s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa4"}}
  - {"after":"678h8m54s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa5"}}
  - {"after":"733h15m40s","set_faults":{"late_events":0.6,"lose_events":0.6,"repeat_events":0.1,"short_pages":0.3,"stale_reads":0.1,"timeout":0.005,"until":"735h11m11s"}}
  - {"after":"846h8m54s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa6"}}
  - {"after":"861h14m47s","set_capacity":{"desired":3,"group":"stg"}}
  - {"after":"899h9m15s","set_capacity":{"desired":1,"group":"stg"}}
  - {"after":"1014h8m54s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa7"}}
  - {"after":"1182h8m54s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa8"}}
  - {"after":"1350h8m54s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa9"}}
  - {"after":"1518h8m54s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaa10"}}
