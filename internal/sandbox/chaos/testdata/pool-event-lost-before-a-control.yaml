# The gate never hears that an instance comes from the warm pool. Its probe shows that, so it is no control.
start: 2027-01-04T08:45:00Z
run_for: 2h0m0s
seed: 820666
images:
  ami-0aaaaaaaaaaaaaaa0: {}
  ami-0aaaaaaaaaaaaaaa1: {"boot_time":"90s","created":"2027-01-04T08:50:40Z"}
  ami-0bbbbbbbbbbbbbbb0: {}
parameters:
  /amiroll/pins/web/golden.web: "ami-0aaaaaaaaaaaaaaa0"
  /golden/db: "ami-0bbbbbbbbbbbbbbb0"
  /golden/web: "ami-0aaaaaaaaaaaaaaa0"
  /web/kind: "t3.small"
stacks:
  web: {"boot_needs":["no-hook"],"parameters":{"Image":"/amiroll/pins/web/golden.web","Secret":"s3cret","Size":"2"},"template":"ssm-warm-cloudconfig-opaque.json"}
policies:
  first: {"alarms":["{workload}-5xx"],"bake":"5m","gate":{"reach_timeout":"4m","timeout":"8m"},"on_window_close":"stop","publish_to":"/proved/web","select":{"stacks":["web"]},"windows":[{"cron":"0 * * * ? *","duration":"55m"}]}
faults:
  crash: 0.02
  lose_events: 0.3
  repeat_events: 0.1
  short_pages: 0.3
  throttle: 0.05
  until: "2h0m0s"
latencies:
  stale-read: "20s"
timeline:
  - {"after":"4m22s","invoke":{"action":"bypass","for":"2h","reason":"drill","stacks":["web"]}}
  - {"after":"6m40s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa1"}}
  - {"after":"8m17s","invoke":{"action":"bypass","all":true,"end":true,"reason":"drill"}}
  - {"after":"11m26s","invoke":{"action":"pause","reason":"drill","stacks":["web"]}}
  - {"after":"15m10s","invoke":{"action":"release","image":"ami-0aaaaaaaaaaaaaaa0","reason":"drill"}}
  - {"after":"15m12s","put_hook":{"logical_id":"Group","name":"amiroll-gate","stack":"web","timeout":"15m"}}
  - {"after":"16m0s","set_alarm":{"name":"web-5xx","state":"ALARM"}}
  - {"after":"19m11s","set_alarm":{"name":"web-5xx","state":"OK"}}
  - {"after":"19m37s","set_policy":{"name":"first","policy":{"alarms":["{workload}-5xx"],"bake":"5m","gate":{"reach_timeout":"4m","timeout":"8m"},"mode":"observe","on_window_close":"stop","publish_to":"/proved/web","select":{"stacks":["web"]},"windows":[{"cron":"0 * * * ? *","duration":"55m"}]}}}
  - {"after":"20m49s","set_policy":{"name":"first","policy":{"alarms":["{workload}-5xx"],"bake":"5m","gate":{"reach_timeout":"4m","timeout":"8m"},"on_window_close":"stop","publish_to":"/proved/web","select":{"stacks":["web"]},"windows":[{"cron":"0 * * * ? *","duration":"55m"}]}}}
  - {"after":"1h10m33s","invoke":{"action":"resume","reason":"drill","stacks":["web"]}}
  - {"after":"1h18m42s","invoke":{"action":"release","image":"ami-0aaaaaaaaaaaaaaa1","reason":"drill"}}
  - {"after":"1h41m58s","set_capacity":{"desired":3,"logical_id":"Group","stack":"web"}}
