# An empty group scales out during the bake, and the boot fails with no hook to hold it.
start: 2027-01-04T08:45:00Z
run_for: 2h0m0s
seed: 870
images:
  ami-0aaaaaaaaaaaaaaa0: {}
  ami-0aaaaaaaaaaaaaaa1: {"boot_time":"90s","created":"2027-01-04T08:56:03Z"}
  ami-0bbbbbbbbbbbbbbb0: {}
parameters:
  /golden/db: "ami-0bbbbbbbbbbbbbbb0"
  /golden/web: "ami-0aaaaaaaaaaaaaaa0"
  /web/kind: "t3.small"
stacks:
  web: {"fails_on":["ami-0aaaaaaaaaaaaaaa1"],"parameters":{"Image":"/golden/web","Secret":"s3cret","Size":"0"},"template":"ssm-kind.json"}
policies:
  first: {"bake":"10m","gate":{"reach_timeout":"4m","timeout":"8m"},"select":{"stacks":["web"]},"windows":[{"cron":"0 * * * ? *","duration":"55m"}]}
faults:
  crash: 0.02
  lose_events: 0.3
  stale_reads: 0.3
  throttle: 0.05
  until: "2h0m0s"
latencies:
  stale-read: "20s"
timeline:
  - {"after":"12m3s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa1"}}
  - {"after":"19m42s","set_capacity":{"desired":1,"logical_id":"Group","stack":"web"}}
