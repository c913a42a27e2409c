# Status must not show an earlier forecast than the one whose miss would be told of.
start: 2027-01-04T08:45:00Z
run_for: 192h0m0s
seed: 2044069
images:
  ami-0aaaaaaaaaaaaaaa0: {}
  ami-0aaaaaaaaaaaaaaa3: {"boot_time":"30s","created":"2027-01-06T15:47:58Z"}
  ami-0aaaaaaaaaaaaaaa4: {"boot_time":"30s","created":"2027-01-07T15:47:58Z","serves_after":"45s"}
  ami-0aaaaaaaaaaaaaaa7: {"boot_time":"30s","created":"2027-01-10T15:47:58Z"}
  ami-0bbbbbbbbbbbbbbb0: {}
parameters:
  /golden/db: "ami-0bbbbbbbbbbbbbbb0"
  /golden/web: "ami-0aaaaaaaaaaaaaaa0"
  /web/kind: "t3.small"
stacks:
  stg: {"parameters":{"Desired":"2","Image":"/golden/web","Secret":"s3cret","Size":"2"},"tags":{"team":"shop"},"template":"ssm-alb-sized.json"}
policies:
  stg: {"bake":"2d","gate":{"reach_timeout":"4m","timeout":"8m"},"keep_capacity":true,"select":{"stacks":["stg"]},"windows":[{"cron":"0 17 ? * SUN,MON,TUE,WED,THU,FRI,SAT *","duration":"1h"}]}
latencies:
  idle-tick: "5h0m0s"
timeline:
  - {"after":"7m59s","set_capacity":{"desired":3,"logical_id":"Group","stack":"stg"}}
  - {"after":"55h3m58s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa3"}}
  - {"after":"79h3m58s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa4"}}
  - {"after":"151h3m58s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa7"}}
