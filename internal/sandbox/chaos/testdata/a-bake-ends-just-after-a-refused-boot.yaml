# The bake runs out between the first refused boot and the second.
start: 2027-01-04T08:45:00Z
run_for: 2h0m0s
seed: 1401005
images:
  ami-0aaaaaaaaaaaaaaa0: {}
  ami-0aaaaaaaaaaaaaaa1: {"boot_time":"3m","created":"2027-01-04T08:58:24Z"}
  ami-0bbbbbbbbbbbbbbb0: {}
parameters:
  /golden/db: "ami-0bbbbbbbbbbbbbbb0"
  /golden/web: "ami-0aaaaaaaaaaaaaaa0"
  /web/kind: "t3.small"
stacks:
  api: {"parameters":{"Image":"/golden/web","Secret":"s3cret","Size":"1"},"template":"ssm-rolling-hook-declared.json"}
  web: {"parameters":{"Image":"/golden/web","Secret":"s3cret","Size":"2"},"template":"ssm-rolling-hook.json"}
policies:
  first: {"bake":"2m","gate":{"reach_timeout":"4m","timeout":"8m"},"image":{"name":"image-0aaaaaaa*","owners":["self"]},"select":{"stacks":["web"]},"windows":[{"cron":"0 * * * ? *","duration":"40m"}]}
  second: {"alarms":["{workload}-5xx"],"bake":"10m","gate":{"reach_timeout":"4m","timeout":"8m"},"image":{"name":"image-0aaaaaaa*","owners":["self"]},"publish_to":"/proved/api","select":{"stacks":["api"]},"windows":[{"cron":"0 * * * ? *","duration":"40m"}]}
faults:
  crash: 0.002
  late_events: 0.1
  lose_answers: 0.1
  repeat_events: 0.3
  short_pages: 0.3
  throttle: 0.05
  until: "2h0m0s"
timeline:
  - {"after":"14m24s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa1"}}
  - {"after":"15m29s","invoke":{"action":"refresh","all":true,"reason":"drill"}}
  - {"after":"19m46s","start_refresh":{"logical_id":"Group","stack":"web"}}
  - {"after":"20m20s","fail_boots":{"for":"37m53s"}}
  - {"after":"20m53s","invoke":{"action":"refresh","reason":"drill","stacks":["api"]}}
