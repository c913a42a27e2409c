# A deploy reads an alias whose image does not fit the instance type. Its launches fail, so it is undone and barred.
start: 2027-01-04T08:45:00Z
run_for: 2h0m0s
seed: 713480
images:
  ami-0aaaaaaaaaaaaaaa0: {}
  ami-0aaaaaaaaaaaaaaa1: {"architecture":"arm64","boot_time":"30s","created":"2027-01-04T08:48:12Z"}
  ami-0bbbbbbbbbbbbbbb0: {}
parameters:
  /golden/db: "ami-0bbbbbbbbbbbbbbb0"
  /golden/web: "ami-0aaaaaaaaaaaaaaa0"
  /web/kind: "t3.small"
stacks:
  web: {"boot_needs":["in-service","stack-operation"],"fails_on":["ami-0aaaaaaaaaaaaaaa1"],"parameters":{"Image":"/golden/web","Secret":"s3cret","Size":"3"},"role":"arn:aws:iam::123456789012:role/deployer","tags":{"team":"shop"},"template":"ssm-mixed-mime-opaque.json"}
policies:
  first: {"alarms":["{workload}-5xx"],"bake":"2m","gate":{"enforce":false,"reach_timeout":"4m","timeout":"8m"},"refresh":{"checkpoint_delay":"2m","checkpoints":[50,100]},"select":{"stacks":["web"]},"windows":[{"cron":"0 * * * ? *","duration":"20m"}]}
faults:
  crash: 0.002
  late_events: 0.6
  lose_answers: 0.1
  lose_events: 0.6
  throttle: 0.05
  until: "2h0m0s"
latencies:
  stale-read: "10s"
timeline:
  - {"after":"4m12s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa1"}}
  - {"after":"5m13s","set_capacity":{"desired":4,"logical_id":"Group","stack":"web"}}
  - {"after":"17m37s","update_stack":{"name":"web","tags":{"cost":"shop"}}}
  - {"after":"19m30s","set_capacity":{"desired":5,"logical_id":"Group","stack":"web"}}
  - {"after":"55m36s","set_capacity":{"desired":6,"logical_id":"Group","stack":"web"}}
  - {"after":"1h47m13s","set_capacity":{"desired":4,"logical_id":"Group","stack":"web"}}
