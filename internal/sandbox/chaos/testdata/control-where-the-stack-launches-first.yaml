# The policy's percentages terminate first, but the stack's own refresh does not. The group gets a control boot.
start: 2027-01-04T08:45:00Z
run_for: 2h0m0s
seed: 841668
images:
  ami-0aaaaaaaaaaaaaaa0: {}
  ami-0aaaaaaaaaaaaaaa1: {"boot_time":"90s","created":"2027-01-04T08:52:31Z"}
  ami-0aaaaaaaaaaaaaaa2: {"boot_time":"40s","created":"2027-01-04T10:43:00Z"}
  ami-0bbbbbbbbbbbbbbb0: {}
parameters:
  /amiroll/pins/jobs/golden.web: "ami-0aaaaaaaaaaaaaaa0"
  /golden/db: "ami-0bbbbbbbbbbbbbbb0"
  /golden/web: "ami-0aaaaaaaaaaaaaaa0"
  /web/kind: "t3.small"
stacks:
  api: {"boot_needs":["in-service"],"parameters":{"Image":"/golden/web","Secret":"s3cret","Size":"3"},"template":"ssm-refresh-gzip-opaque.json"}
groups:
  jobs: {"desired":1,"image":"resolve:ssm:/amiroll/pins/jobs/golden.web"}
  web: {"desired":2,"image":"resolve:ssm:/golden/web","warm_pool":{"max_prepared":0,"min":1}}
policies:
  first: {"bake":"2m","gate":{"reach_timeout":"4m","timeout":"8m"},"overrides":{"api":{"gate":{"max_failures":1}}},"refresh":{"max_healthy":100,"min_healthy":50},"select":{"groups":["web","jobs"],"stacks":["api"]},"windows":[{"cron":"0 * * * ? *","duration":"40m"}]}
faults:
  crash: 0.02
  late_events: 0.3
  short_pages: 0.1
  throttle: 0.4
  until: "2h0m0s"
timeline:
  - {"after":"8m31s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa1"}}
  - {"after":"10m54s","set_capacity":{"desired":4,"logical_id":"Group","stack":"api"}}
  - {"after":"15m8s","set_capacity":{"desired":2,"group":"jobs"}}
  - {"after":"18m27s","suspend":{"group":"web","processes":["Launch"]}}
  - {"after":"19m14s","resume":{"group":"web","processes":["Launch"]}}
  - {"after":"19m35s","set_protected":{"count":1,"group":"jobs"}}
  - {"after":"52m38s","set_standby":{"count":1,"group":"web"}}
  - {"after":"55m58s","set_protected":{"count":0,"group":"jobs"}}
  - {"after":"1h9m2s","set_standby":{"count":0,"group":"web"}}
  - {"after":"1h10m26s","invoke":{"action":"refresh","all":true,"reason":"drill"}}
  - {"after":"1h15m40s","outage":{"for":"1m9s","service":"cloudwatch"}}
  - {"after":"1h28m14s","update_stack":{"boot_needs":[],"name":"api","template":"ssm-refresh.json"}}
  - {"after":"1h47m15s","set_capacity":{"desired":5,"logical_id":"Group","stack":"api"}}
  - {"after":"1h59m0s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa2"}}
