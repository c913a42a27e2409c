# A deploy brings a need that the hook breaks, and the rollout ends before any control boot.
start: 2027-01-04T08:45:00Z
run_for: 2h0m0s
seed: 47
images:
  ami-0aaaaaaaaaaaaaaa0: {}
  ami-0aaaaaaaaaaaaaaa1: {"boot_time":"3m","created":"2027-01-04T08:55:18Z"}
  ami-0bbbbbbbbbbbbbbb0: {}
parameters:
  /golden/db: "ami-0bbbbbbbbbbbbbbb0"
  /golden/web: "ami-0aaaaaaaaaaaaaaa0"
  /web/kind: "t3.small"
stacks:
  api: {"nested":{"child.json":"id-replacing-mixed-sized.json"},"parameters":{"Desired":"1","Image":"ami-0aaaaaaaaaaaaaaa0","Secret":"s3cret","Size":"1"},"template":"id-replacing-mixed-nested-sized.json"}
  jobs: {"parameters":{"Desired":"2","Image":"/golden/web","Secret":"s3cret","Size":"2"},"template":"ssm-dual-sized.json"}
  web: {"nested":{"child.json":"id-hook-declared-mime-poll-cfnsignal.json"},"parameters":{"Image":"/golden/web","Secret":"s3cret","Size":"1"},"template":"ssm-hook-declared-nested.json"}
policies:
  first: {"alias":"/golden/web","bake":"10m","gate":{"reach_timeout":"4m","timeout":"8m"},"keep_capacity":true,"min_image_age":"30m","overrides":{"jobs":{"accept":[],"alarms":[],"gate":{"max_failures":1},"keep_capacity":true,"refresh":{"max_healthy":200,"min_healthy":100}}},"select":{"stacks":["web","api","jobs"]},"windows":[{"cron":"0 * * * ? *","duration":"55m"}]}
faults:
  crash: 0.002
  late_events: 0.3
  lose_answers: 0.02
  short_pages: 0.1
  until: "2h0m0s"
timeline:
  - {"after":"7m30s","set_capacity":{"desired":2,"logical_id":"Group","stack":"api"}}
  - {"after":"11m18s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa1"}}
  - {"after":"19m35s","set_capacity":{"desired":2,"logical_id":"Group","stack":"web"}}
  - {"after":"19m42s","set_capacity":{"desired":4,"logical_id":"Group","stack":"api"}}
  - {"after":"1h18m31s","update_stack":{"boot_needs":["no-hook","stack-operation"],"name":"jobs","template":"ssm-dual-script-opaque-cfnsignal-sized.json"}}
  - {"after":"1h20m30s","set_capacity":{"desired":5,"logical_id":"Group","stack":"jobs"}}
