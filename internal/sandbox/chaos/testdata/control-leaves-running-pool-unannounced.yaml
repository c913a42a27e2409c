# An instance that booted in a running warm pool long ago is no control, though the event of its leaving is lost.
start: 2027-01-04T08:45:00Z
run_for: 2h0m0s
seed: 900533
images:
  ami-0aaaaaaaaaaaaaaa0: {}
  ami-0aaaaaaaaaaaaaaa1: {"boot_time":"90s","created":"2027-01-04T08:58:09Z"}
  ami-0aaaaaaaaaaaaaaa2: {"boot_time":"40s","created":"2027-01-04T10:43:00Z"}
  ami-0bbbbbbbbbbbbbbb0: {}
parameters:
  /amiroll/pins/web/golden.web: "ami-0aaaaaaaaaaaaaaa0"
  /golden/db: "ami-0bbbbbbbbbbbbbbb0"
  /golden/web: "ami-0aaaaaaaaaaaaaaa0"
  /web/kind: "t3.small"
stacks:
  unselected: {"parameters":{"Image":"/golden/web","Secret":"s3cret","Size":"1"},"tags":{"team":"shop"},"template":"ssm.json"}
groups:
  web: {"boot_needs":["in-service"],"description":"made by Terraform","desired":1,"hooks":[{"answer_after":"40s","name":"register"}],"image":"ami-0aaaaaaaaaaaaaaa0","user_data":"gzip-opaque.txt","version":"1","warm_pool":{"max_prepared":0,"min":1,"state":"Running"}}
  web-sharer: {"boot_needs":["in-service"],"launch_template":"web","version":"1"}
policies:
  first: {"accept":["declared-capacity"],"alias":"/golden/web","bake":"10m","edit_launch_templates":true,"gate":{"max_failures":3,"on_degraded":"abandon","reach_timeout":"4m","timeout":"8m"},"select":{"groups":["web","web-sharer"]},"windows":[{"cron":"0 * * * ? *","duration":"55m"}]}
faults:
  late_events: 0.6
  lose_events: 0.1
  repeat_events: 0.1
  short_pages: 0.3
  stale_reads: 0.6
  until: "2h0m0s"
timeline:
  - {"after":"14m9s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa1"}}
  - {"after":"21m3s","set_capacity":{"desired":2,"group":"web"}}
  - {"after":"49m38s","outage":{"for":"20m","service":"ssm"}}
  - {"after":"50m38s","set_capacity":{"desired":2,"group":"web"}}
  - {"after":"1h1m55s","set_capacity":{"desired":3,"group":"web"}}
  - {"after":"1h15m43s","invoke":{"action":"pause","groups":["web"],"reason":"drill"}}
  - {"after":"1h17m52s","invoke":{"action":"resume","groups":["web"],"reason":"drill"}}
  - {"after":"1h59m0s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa2"}}
