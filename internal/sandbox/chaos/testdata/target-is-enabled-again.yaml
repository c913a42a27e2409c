# A rollback that could not be made stayed failed for good, though its only cause, a disabled image, had been put right.
start: 2027-01-04T08:45:00Z
run_for: 2h0m0s
seed: 2051190
images:
  ami-0aaaaaaaaaaaaaaa0: {}
  ami-0aaaaaaaaaaaaaaa1: {"boot_time":"3m","created":"2027-01-04T08:45:47Z"}
  ami-0aaaaaaaaaaaaaaa2: {"boot_time":"3m","created":"2027-01-04T10:14:08Z"}
  ami-0bbbbbbbbbbbbbbb0: {}
parameters:
  /amiroll/pins/node-a/golden.web: "ami-0aaaaaaaaaaaaaaa0"
  /golden/db: "ami-0bbbbbbbbbbbbbbb0"
  /golden/web: "ami-0aaaaaaaaaaaaaaa0"
  /web/kind: "t3.small"
data_types:
  /golden/web: "aws:ec2:image"
stacks:
  node-a: {"parameters":{"Image":"/amiroll/pins/node-a/golden.web","Secret":"s3cret","Size":"1"},"tags":{"team":"shop"},"template":"ssm.json"}
  node-b: {"parameters":{"Image":"/golden/web","Secret":"s3cret","Size":"1"},"template":"ssm.json"}
  node-c: {"parameters":{"Image":"/golden/web","Secret":"s3cret","Size":"1"},"template":"ssm.json"}
  web: {"boot_needs":["in-service","stack-operation"],"parameters":{"Image":"/golden/web","Secret":"s3cret","Size":"1"},"template":"launch-cloudconfig-poll-opaque.json"}
policies:
  first: {"accept":["stack-outruns-health"],"bake":"2m","gate":{"max_failures":1,"reach_timeout":"4m","timeout":"8m"},"refresh":{"max_healthy":200},"select":{"stacks":["web"]},"windows":[{"cron":"0 * * * ? *","duration":"40m"}]}
  stateful: {"accept":["stack-outruns-health"],"bake":"10m","gate":{"reach_timeout":"4m","timeout":"8m"},"order":["node-c","node-a","node-b"],"refresh":{"strategy":"terminate-first"},"select":{"stacks":["node-a","node-b","node-c"]},"windows":[{"cron":"0 * * * ? *","duration":"40m"}]}
faults:
  crash: 0.002
  lose_events: 0.3
  repeat_events: 0.3
  short_pages: 0.3
  stale_reads: 0.1
  until: "2h0m0s"
latencies:
  stale-read: "10s"
timeline:
  - {"after":"1m47s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa1"}}
  - {"after":"26m47s","invoke":{"action":"refresh","reason":"drill","stacks":["web"]}}
  - {"after":"1h4m11s","terminate":{"count":1,"logical_id":"Group","stack":"node-b"}}
  - {"after":"1h29m36s","set_capacity":{"desired":2,"logical_id":"Group","stack":"web"}}
  - {"after":"1h30m8s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa2"}}
  - {"after":"1h35m19s","set_image":{"id":"ami-0aaaaaaaaaaaaaaa2","state":"disabled"}}
  - {"after":"1h59m59s","set_image":{"id":"ami-0aaaaaaaaaaaaaaa2","state":"available"}}
