# The launches of an image on trial died in a scale-out that was over before the next survey.
start: 2027-01-04T08:45:00Z
run_for: 408h0m0s
seed: 1500536
images:
  ami-0aaaaaaaaaaaaaaa0: {}
  ami-0aaaaaaaaaaaaaaa6: {"boot_time":"30s","created":"2027-01-20T06:07:02Z","launches":false}
  ami-0bbbbbbbbbbbbbbb0: {}
parameters:
  /golden/db: "ami-0bbbbbbbbbbbbbbb0"
  /golden/web: "ami-0aaaaaaaaaaaaaaa0"
  /web/kind: "t3.small"
stacks:
  web: {"parameters":{"Desired":"1","Image":"/golden/web","Secret":"s3cret","Size":"1"},"tags":{"wave":"web"},"template":"ssm-sized.json"}
policies:
  prod: {"bake":"0s","gate":{"reach_timeout":"4m","timeout":"8m"},"select":{"tags":{"wave":"web"}},"windows":[{"cron":"0 4 ? * SUN,MON,TUE,WED,THU,FRI,SAT *","duration":"2h"}]}
  stg: {"bake":"1d","gate":{"reach_timeout":"4m","timeout":"8m"},"select":{"stacks":["stg"]},"windows":[{"cron":"0 22 ? * WED,SAT *","duration":"1h"}]}
latencies:
  idle-tick: "6h0m0s"
timeline:
  - {"after":"381h23m2s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa6"}}
  - {"after":"387h27m6s","update_stack":{"name":"web","parameters":{"Note":"deploy 16"}}}
  - {"after":"397h20m54s","set_capacity":{"desired":4,"logical_id":"Group","stack":"web"}}
  - {"after":"397h23m20s","set_capacity":{"desired":1,"logical_id":"Group","stack":"web"}}
