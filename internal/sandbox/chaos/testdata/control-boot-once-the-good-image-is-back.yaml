# The last good image is disabled for a while. Once it is back, its control boot clears the new one.
start: 2027-01-04T08:45:00Z
run_for: 2h0m0s
seed: 800621
images:
  ami-0aaaaaaaaaaaaaaa0: {}
  ami-0aaaaaaaaaaaaaaa1: {"boot":"fails","boot_time":"40s","created":"2027-01-04T08:55:02Z"}
  ami-0aaaaaaaaaaaaaaa2: {"boot_time":"90s","created":"2027-01-04T09:38:53Z"}
  ami-0bbbbbbbbbbbbbbb0: {}
parameters:
  /amiroll/pins/legacy/golden.web: "ami-0aaaaaaaaaaaaaaa0"
  /golden/db: "ami-0bbbbbbbbbbbbbbb0"
  /golden/web: "ami-0aaaaaaaaaaaaaaa0"
  /web/kind: "t3.small"
stacks:
  api: {"parameters":{"Desired":"2","Image":"/golden/web","Secret":"s3cret","Size":"2"},"template":"ssm-sized.json"}
  legacy: {"parameters":{"Image":"/amiroll/pins/legacy/golden.web","Secret":"s3cret","Size":"1"},"tags":{"wave":"legacy"},"template":"ssm.json"}
  web: {"boot_needs":["in-service","stack-operation"],"parameters":{"Image":"ami-0aaaaaaaaaaaaaaa0","Secret":"s3cret","Size":"2"},"template":"id-mime-opaque-cfnsignal.json"}
policies:
  first: {"alarms":["{workload}-5xx"],"alias":"/golden/web","bake":"10m","gate":{"max_failures":3,"mode":"report","reach_timeout":"4m","timeout":"8m"},"order":["web","api"],"overrides":{"api":{"keep_capacity":true}},"select":{"except":["legacy"],"stacks":["web","api"],"tags":{"wave":"legacy"}},"windows":[{"cron":"0 * * * ? *","duration":"40m"}]}
timeline:
  - {"after":"4m41s","set_capacity":{"desired":3,"logical_id":"Group","stack":"web"}}
  - {"after":"8m59s","set_capacity":{"desired":3,"logical_id":"Group","stack":"api"}}
  - {"after":"11m2s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa1"}}
  - {"after":"15m1s","set_capacity":{"desired":2,"logical_id":"Group","stack":"api"}}
  - {"after":"15m33s","set_capacity":{"desired":4,"logical_id":"Group","stack":"web"}}
  - {"after":"16m51s","set_policy":{"name":"first","policy":{"alarms":["{workload}-5xx"],"alias":"/golden/web","bake":"0s","gate":{"max_failures":3,"mode":"report","reach_timeout":"4m","timeout":"8m"},"order":["web","api"],"select":{"except":["legacy"],"stacks":["web","api"],"tags":{"wave":"legacy"}},"windows":[]}}}
  - {"after":"17m13s","invoke":{"action":"quarantine","image":"ami-0aaaaaaaaaaaaaaa1","reason":"drill"}}
  - {"after":"21m39s","set_alarm":{"name":"api-5xx","state":"ALARM"}}
  - {"after":"22m59s","set_alarm":{"name":"api-5xx","state":"OK"}}
  - {"after":"44m0s","set_policy":{"name":"first","policy":{"alarms":["{workload}-5xx"],"alias":"/golden/web","bake":"10m","gate":{"max_failures":3,"mode":"report","reach_timeout":"4m","timeout":"8m"},"order":["web","api"],"overrides":{"api":{"keep_capacity":true}},"select":{"except":["legacy"],"stacks":["web","api"],"tags":{"wave":"legacy"}},"windows":[{"cron":"0 * * * ? *","duration":"40m"}]}}}
  - {"after":"54m53s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa2"}}
  - {"after":"1h15m27s","invoke":{"action":"pause","reason":"drill","stacks":["api"]}}
  - {"after":"1h16m23s","set_capacity":{"desired":4,"logical_id":"Group","stack":"api"}}
  - {"after":"1h23m51s","set_image":{"id":"ami-0aaaaaaaaaaaaaaa0","state":"disabled"}}
  - {"after":"1h38m32s","set_capacity":{"desired":4,"logical_id":"Group","stack":"web"}}
  - {"after":"1h41m40s","set_image":{"id":"ami-0aaaaaaaaaaaaaaa0","state":"available"}}
  - {"after":"1h50m51s","invoke":{"action":"resume","reason":"drill","stacks":["api"]}}
