# The group that a rollout does not move fails its checks. The rollout stops, and a person is called.
start: 2027-01-04T08:45:00Z
run_for: 2h0m0s
seed: 831320
images:
  ami-0aaaaaaaaaaaaaaa0: {}
  ami-0aaaaaaaaaaaaaaa1: {"boot_time":"30s","created":"2027-01-04T08:47:38Z","serves_for":"12m"}
  ami-0bbbbbbbbbbbbbbb0: {}
  ami-0bbbbbbbbbbbbbbb1: {"boot_time":"90s","created":"2027-01-04T10:00:30Z"}
parameters:
  /golden/db: "ami-0bbbbbbbbbbbbbbb0"
  /golden/web: "ami-0aaaaaaaaaaaaaaa0"
  /web/kind: "t3.small"
data_types:
  /golden/web: "aws:ec2:image"
stacks:
  api: {"parameters":{"Desired":"1","Image":"/golden/web","Secret":"s3cret","Size":"1"},"tags":{"team":"shop"},"template":"launch-dual-init-poll-traffic-heeds-sized.json"}
  web: {"parameters":{"Image":"/golden/web","Secret":"s3cret","Size":"2"},"role":"arn:aws:iam::123456789012:role/deployer","template":"ssm.json"}
policies:
  first: {"alarms":["{workload}-5xx"],"bake":"2m","gate":{"reach_timeout":"4m","timeout":"8m"},"keep_capacity":true,"refresh":{"checkpoint_delay":"2m","checkpoints":[50,100]},"select":{"stacks":["web","api"]},"windows":[{"cron":"0 * * * ? *","duration":"40m"}]}
faults:
  crash: 0.02
  lose_events: 0.3
  repeat_events: 0.1
  until: "2h0m0s"
timeline:
  - {"after":"3m38s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa1"}}
  - {"after":"4m9s","set_capacity":{"desired":2,"logical_id":"Group","stack":"api"}}
  - {"after":"17m32s","set_capacity":{"desired":1,"logical_id":"Group","stack":"api"}}
  - {"after":"18m19s","create_change_set":{"name":"review-5","parameters":{"Note":"edit 5"},"stack":"web"}}
  - {"after":"18m55s","set_capacity":{"desired":2,"logical_id":"Group","stack":"api"}}
  - {"after":"19m28s","update_stack":{"name":"web","parameters":{"Note":"edit 5"}}}
  - {"after":"1h9m27s","update_stack":{"name":"web","parameters":{"Note":"edit 4"}}}
  - {"after":"1h16m30s","set_parameter":{"name":"/golden/db","value":"ami-0bbbbbbbbbbbbbbb1"}}
  - {"after":"1h17m5s","set_capacity":{"desired":2,"logical_id":"Group","stack":"api"}}
  - {"after":"1h37m23s","invoke":{"action":"pause","all":true,"reason":"drill"}}
  - {"after":"1h39m16s","invoke":{"action":"resume","all":true,"reason":"drill"}}
