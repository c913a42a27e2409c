# A stale read still shows the surplus instance that amiroll has ended. No second one goes in its place.
start: 2027-01-04T08:45:00Z
run_for: 2h0m0s
seed: 822197
images:
  ami-0aaaaaaaaaaaaaaa0: {}
  ami-0aaaaaaaaaaaaaaa1: {"boot":"no-agent","boot_time":"3m","created":"2027-01-04T08:53:15Z"}
  ami-0bbbbbbbbbbbbbbb0: {}
parameters:
  /amiroll/pins/web/golden.web: "ami-0aaaaaaaaaaaaaaa0"
  /golden/db: "ami-0bbbbbbbbbbbbbbb0"
  /golden/web: "ami-0aaaaaaaaaaaaaaa0"
  /web/kind: "t3.small"
stacks:
  web: {"parameters":{"Desired":"2","Image":"/amiroll/pins/web/golden.web","Secret":"s3cret","Size":"2"},"template":"ssm-mixed-sized.json"}
policies:
  first: {"bake":"2m","gate":{"on_degraded":"abandon","reach_timeout":"4m","timeout":"8m"},"keep_capacity":true,"select":{"stacks":["web"]},"windows":[{"cron":"0 * * * ? *","duration":"20m"}]}
faults:
  crash: 0.002
  late_events: 0.1
  lose_answers: 0.02
  lose_events: 0.1
  repeat_events: 0.3
  short_pages: 0.6
  stale_reads: 0.6
  until: "2h0m0s"
latencies:
  stale-read: "10s"
timeline:
  - {"after":"3m46s","set_capacity":{"desired":3,"logical_id":"Group","stack":"web"}}
  - {"after":"9m15s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa1"}}
  - {"after":"15m41s","suspend":{"logical_id":"Group","processes":["InstanceRefresh"],"stack":"web"}}
  - {"after":"19m42s","set_capacity":{"desired":3,"logical_id":"Group","stack":"web"}}
  - {"after":"20m51s","update_stack":{"name":"web","template":"ssm-mixed-init-protect-cfnsignal-sized.json"}}
  - {"after":"27m15s","set_capacity":{"desired":2,"logical_id":"Group","stack":"web"}}
  - {"after":"29m28s","create_change_set":{"name":"review-1","parameters":{"Note":"edit 1"},"stack":"web"}}
  - {"after":"39m40s","update_stack":{"name":"web","parameters":{"Note":"edit 1"}}}
  - {"after":"46m0s","outage":{"for":"20m","service":"ssm"}}
  - {"after":"46m10s","resume":{"logical_id":"Group","processes":["InstanceRefresh"],"stack":"web"}}
  - {"after":"47m0s","set_capacity":{"desired":3,"logical_id":"Group","stack":"web"}}
  - {"after":"1h20m32s","set_capacity":{"desired":5,"logical_id":"Group","stack":"web"}}
  - {"after":"1h39m27s","terminate":{"count":1,"logical_id":"Group","stack":"web"}}
