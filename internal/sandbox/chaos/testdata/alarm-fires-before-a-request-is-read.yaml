# An alarm fires between a refresh request and the roller's taking it up. It still undoes the rollout.
start: 2027-01-04T08:45:00Z
run_for: 2h0m0s
seed: 820169
images:
  ami-0aaaaaaaaaaaaaaa0: {}
  ami-0aaaaaaaaaaaaaaa1: {"boot_time":"40s","created":"2027-01-04T08:53:39Z"}
  ami-0bbbbbbbbbbbbbbb0: {}
parameters:
  /golden/db: "ami-0bbbbbbbbbbbbbbb0"
  /golden/web: "ami-0aaaaaaaaaaaaaaa0"
  /web/kind: "t3.small"
stacks:
  web: {"parameters":{"Desired":"2","Image":"/golden/web","Secret":"s3cret","Size":"2"},"template":"ssm-rolling-hook-warm-sized.json"}
policies:
  first: {"accept":["declared-capacity"],"alarms":["{workload}-5xx"],"bake":"10m","gate":{"reach_timeout":"4m","ready_command":"curl -f localhost","timeout":"8m"},"keep_capacity":true,"refresh":{"protected":"refresh","standby":"terminate"},"select":{"stacks":["web"]},"windows":[{"cron":"0 * * * ? *","duration":"55m"}]}
faults:
  crash: 0.02
  repeat_events: 0.6
  short_pages: 0.1
  stale_reads: 0.3
  until: "2h0m0s"
timeline:
  - {"after":"9m39s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa1"}}
  - {"after":"12m13s","set_capacity":{"desired":3,"logical_id":"Group","stack":"web"}}
  - {"after":"15m14s","set_capacity":{"desired":4,"logical_id":"Group","stack":"web"}}
  - {"after":"15m34s","set_capacity":{"desired":4,"logical_id":"Group","stack":"web"}}
  - {"after":"15m38s","set_capacity":{"desired":2,"logical_id":"Group","stack":"web"}}
  - {"after":"16m38s","set_capacity":{"desired":2,"logical_id":"Group","stack":"web"}}
  - {"after":"20m2s","set_capacity":{"desired":2,"logical_id":"Group","stack":"web"}}
  - {"after":"25m1s","invoke":{"action":"refresh","reason":"drill","stacks":["web"]}}
  - {"after":"26m16s","set_alarm":{"name":"web-5xx","state":"ALARM"}}
  - {"after":"56m28s","set_standby":{"count":1,"logical_id":"Group","stack":"web"}}
  - {"after":"57m9s","set_standby":{"count":0,"logical_id":"Group","stack":"web"}}
  - {"after":"1h15m9s","set_alarm":{"name":"web-5xx","state":"OK"}}
