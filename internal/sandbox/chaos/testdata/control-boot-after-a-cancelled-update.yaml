# The checker took the control boot after a cancelled replacing update for a step forward, and missed that it had failed.
start: 2027-01-04T08:45:00Z
run_for: 2h0m0s
seed: 712687
images:
  ami-0aaaaaaaaaaaaaaa0: {}
  ami-0aaaaaaaaaaaaaaa1: {"boot":"degraded","boot_time":"90s","created":"2027-01-04T08:53:15Z"}
  ami-0bbbbbbbbbbbbbbb0: {}
parameters:
  /amiroll/pins/api/golden.web: "ami-0aaaaaaaaaaaaaaa0"
  /amiroll/pins/unselected/golden.web: "ami-0aaaaaaaaaaaaaaa0"
  /golden/db: "ami-0bbbbbbbbbbbbbbb0"
  /golden/web: "ami-0aaaaaaaaaaaaaaa0"
  /web/kind: "t3.small"
stacks:
  api: {"nested":{"child.json":"id-warm-init-waiter-cfnsignal-ecs-managed.json"},"parameters":{"Image":"/amiroll/pins/api/golden.web","Secret":"s3cret","Size":"3"},"role":"arn:aws:iam::123456789012:role/deployer","tags":{"wave":"api"},"template":"ssm-warm-nested-ecs-managed.json"}
  unselected: {"parameters":{"Image":"/amiroll/pins/unselected/golden.web","Secret":"s3cret","Size":"1"},"tags":{"team":"shop"},"template":"ssm.json"}
  web: {"fails_on":["ami-0aaaaaaaaaaaaaaa1"],"parameters":{"Image":"/golden/web","Secret":"s3cret","Size":"2"},"role":"arn:aws:iam::123456789012:role/deployer","template":"ssm-replacing-hook-warm-twin.json"}
policies:
  first: {"bake":"5m","gate":{"reach_timeout":"4m","timeout":"8m"},"select":{"stacks":["web"]},"windows":[{"cron":"0 * * * ? *","duration":"40m"}]}
  second: {"after":["first"],"bake":"10m","gate":{"max_failures":3,"reach_timeout":"4m","timeout":"8m"},"publish_to":"/proved/api","select":{"tags":{"wave":"api"}},"windows":[{"cron":"0 * * * ? *","duration":"5m"}]}
faults:
  late_events: 0.1
  lose_answers: 0.1
  repeat_events: 0.3
  short_pages: 0.3
  stale_reads: 0.1
  throttle: 0.05
  until: "2h0m0s"
latencies:
  stale-read: "20s"
timeline:
  - {"after":"9m15s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa1"}}
  - {"after":"15m18s","fail_boots":{"for":"8m11s"}}
  - {"after":"15m44s","invoke":{"action":"release","image":"ami-0aaaaaaaaaaaaaaa1","reason":"drill"}}
  - {"after":"20m36s","set_capacity":{"desired":4,"logical_id":"Group","stack":"api"}}
  - {"after":"54m35s","set_capacity":{"desired":5,"logical_id":"Group","stack":"api"}}
