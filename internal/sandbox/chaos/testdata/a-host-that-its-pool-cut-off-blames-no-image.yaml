# A host whose boot its warm pool cut off never joins its cluster, on any image.
start: 2027-01-04T08:45:00Z
run_for: 2h0m0s
seed: 1020270
images:
  ami-0aaaaaaaaaaaaaaa0: {}
  ami-0aaaaaaaaaaaaaaa1: {"boot_time":"90s","created":"2027-01-04T08:53:48Z"}
  ami-0bbbbbbbbbbbbbbb0: {}
parameters:
  /golden/db: "ami-0bbbbbbbbbbbbbbb0"
  /golden/web: "ami-0aaaaaaaaaaaaaaa0"
  /web/kind: "t3.small"
stacks:
  web: {"parameters":{"Image":"ami-0aaaaaaaaaaaaaaa0","Secret":"s3cret","Size":"1"},"template":"id-hook-declared-warm-ecs.json"}
policies:
  first: {"accept":["declared-capacity"],"alias":"/golden/web","bake":"0s","gate":{"enforce":false,"hold":"never","max_failures":3,"reach_timeout":"4m","timeout":"8m"},"select":{"stacks":["web"]},"windows":[{"cron":"0 * * * ? *","duration":"40m"}]}
faults:
  crash: 0.002
  short_pages: 0.6
  stale_reads: 0.1
  throttle: 0.05
  timeout: 0.005
  until: "2h0m0s"
latencies:
  stale-read: "20s"
timeline:
  - {"after":"9m48s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa1"}}
  - {"after":"15m15s","set_protected":{"count":1,"logical_id":"Group","stack":"web"}}
  - {"after":"16m40s","set_protected":{"count":0,"logical_id":"Group","stack":"web"}}
  - {"after":"18m21s","invoke":{"action":"cancel","all":true,"reason":"drill"}}
  - {"after":"20m51s","set_capacity":{"desired":3,"logical_id":"Group","stack":"web"}}
  - {"after":"1h17m27s","outage":{"for":"4m12s","service":"ecs"}}
