# A launch passes between two looks of the roller, and the refusals after it must be told of again.
start: 2027-01-04T08:45:00Z
run_for: 2h0m0s
seed: 301792
images:
  ami-0aaaaaaaaaaaaaaa0: {}
  ami-0aaaaaaaaaaaaaaa1: {"boot_time":"30s","created":"2027-01-04T08:52:16Z"}
  ami-0bbbbbbbbbbbbbbb0: {}
parameters:
  /amiroll/pins/web/golden.web: "ami-0aaaaaaaaaaaaaaa0"
  /golden/db: "ami-0bbbbbbbbbbbbbbb0"
  /golden/web: "ami-0aaaaaaaaaaaaaaa0"
  /web/kind: "t3.small"
stacks:
  web: {"parameters":{"Image":"/amiroll/pins/web/golden.web","Secret":"s3cret","Size":"0"},"role":"arn:aws:iam::123456789012:role/deployer","template":"ssm-refresh.json"}
policies:
  first: {"bake":"2m","gate":{"hold":"always","max_failures":1,"reach_timeout":"4m","timeout":"8m"},"select":{"stacks":["web"]},"windows":[{"cron":"0 * * * ? *","duration":"5m"}]}
faults:
  crash: 0.02
  late_events: 0.3
  lose_events: 0.6
  repeat_events: 0.6
  stale_reads: 0.1
  until: "2h0m0s"
timeline:
  - {"after":"3m17s","set_capacity":{"desired":1,"logical_id":"Group","stack":"web"}}
  - {"after":"45m45s","outage":{"for":"20m","service":"ssm"}}
  - {"after":"1h26m1s","set_capacity":{"desired":2,"logical_id":"Group","stack":"web"}}
  - {"after":"1h27m24s","update_stack":{"boot_needs":["no-hook","stack-operation"],"name":"web","template":"ssm-refresh-init-opaque.json"}}
