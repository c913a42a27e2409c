# A rollout's first decision is its last for a while, and status must give a reason.
start: 2027-01-04T08:45:00Z
run_for: 2h0m0s
seed: 2032984
images:
  ami-0aaaaaaaaaaaaaaa0: {}
  ami-0aaaaaaaaaaaaaaa1: {"boot_time":"3m","created":"2027-01-04T08:53:37Z"}
  ami-0bbbbbbbbbbbbbbb0: {}
parameters:
  /golden/db: "ami-0bbbbbbbbbbbbbbb0"
  /golden/web: "ami-0aaaaaaaaaaaaaaa0"
  /web/kind: "t3.small"
stacks:
  web: {"parameters":{"Image":"/golden/web","Secret":"s3cret","Size":"2"},"tags":{"team":"shop"},"template":"ssm-rolling-hook-warm-init-protect-alb.json"}
policies:
  first: {"alarms":["{workload}-5xx"],"bake":"10m","gate":{"reach_timeout":"4m","timeout":"8m"},"select":{"stacks":["web"]},"windows":[{"cron":"0 * * * ? *","duration":"40m"}]}
faults:
  crash: 0.02
  late_events: 0.6
  lose_answers: 0.1
  lose_events: 0.1
  repeat_events: 0.6
  stale_reads: 0.6
  until: "2h0m0s"
timeline:
  - {"after":"6m52s","set_capacity":{"desired":3,"logical_id":"Group","stack":"web"}}
  - {"after":"9m37s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa1"}}
  - {"after":"15m44s","create_change_set":{"name":"review-4","parameters":{"Note":"edit 4"},"stack":"web"}}
  - {"after":"15m55s","update_stack":{"name":"web","tags":{"cost":"shop"}}}
