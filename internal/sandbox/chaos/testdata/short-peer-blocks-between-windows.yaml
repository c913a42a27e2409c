# A workload beside a peer that stayed short was blocked only as each window opened, and promised the next one in between.
start: 2027-01-04T08:45:00Z
run_for: 2h0m0s
seed: 712144
images:
  ami-0aaaaaaaaaaaaaaa0: {}
  ami-0aaaaaaaaaaaaaaa1: {"boot_time":"3m","created":"2027-01-04T08:52:12Z","launches":false}
  ami-0aaaaaaaaaaaaaaa2: {"boot_time":"40s","created":"2027-01-04T10:43:00Z","launches":false}
  ami-0bbbbbbbbbbbbbbb0: {}
parameters:
  /amiroll/pins/web/golden.web: "ami-0aaaaaaaaaaaaaaa0"
  /golden/db: "ami-0bbbbbbbbbbbbbbb0"
  /golden/web: "ami-0aaaaaaaaaaaaaaa0"
  /web/kind: "t3.small"
data_types:
  /golden/web: "aws:ec2:image"
stacks:
  api: {"parameters":{"Image":"/golden/web","Secret":"s3cret","Size":"2"},"template":"launch-replacing.json"}
groups:
  web: {"desired":1,"image":"resolve:ssm:/amiroll/pins/web/golden.web","warm_pool":{"max_prepared":0,"min":1}}
policies:
  first: {"bake":"2m","gate":{"reach_timeout":"4m","timeout":"8m"},"refresh":{"strategy":"terminate-first"},"select":{"groups":["web"],"stacks":["api"]},"windows":[{"cron":"0 * * * ? *","duration":"40m"}]}
faults:
  crash: 0.005
  late_events: 0.3
  lose_answers: 0.1
  repeat_events: 0.1
  stale_reads: 0.3
  throttle: 0.4
  until: "2h0m0s"
latencies:
  stale-read: "10s"
timeline:
  - {"after":"8m12s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa1"}}
  - {"after":"15m4s","create_change_set":{"name":"review-3","parameters":{"Note":"edit 3"},"stack":"api"}}
  - {"after":"15m31s","put_hook":{"group":"web","name":"amiroll-gate","timeout":"15m"}}
  - {"after":"15m40s","update_stack":{"name":"api","parameters":{"Note":"edit 3"}}}
  - {"after":"15m42s","outage":{"for":"1m27s","service":"amiroll"}}
  - {"after":"47m31s","outage":{"for":"20m","service":"ssm"}}
  - {"after":"48m31s","set_capacity":{"desired":3,"logical_id":"Group","stack":"api"}}
  - {"after":"1h30m42s","set_capacity":{"desired":2,"group":"web"}}
  - {"after":"1h59m0s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa2"}}
