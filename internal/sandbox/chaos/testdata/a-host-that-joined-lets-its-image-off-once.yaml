# Hosts stop joining between a rollout's first and second, and do so again by the time of the control.
start: 2027-01-04T08:45:00Z
run_for: 2h0m0s
seed: 2030232
images:
  ami-0aaaaaaaaaaaaaaa0: {"serves_held":false}
  ami-0aaaaaaaaaaaaaaa1: {"architecture":"arm64","boot_time":"90s","created":"2027-01-04T08:58:40Z","joins":false,"serves_held":false}
  ami-0aaaaaaaaaaaaaaa2: {"boot_time":"3m","created":"2027-01-04T09:06:20Z","serves_held":false}
  ami-0aaaaaaaaaaaaafff: {"created":"2027-01-04T09:59:21Z","owner":"444455556666","serves_held":false}
  ami-0bbbbbbbbbbbbbbb0: {"serves_held":false}
parameters:
  /golden/db: "ami-0bbbbbbbbbbbbbbb0"
  /golden/web: "ami-0aaaaaaaaaaaaaaa0"
  /web/kind: "t3.small"
stacks:
  api: {"parameters":{"Image":"ami-0aaaaaaaaaaaaaaa0","Secret":"s3cret","Size":"1"},"role":"arn:aws:iam::123456789012:role/deployer","template":"id-rolling-hook-ecs.json"}
  web: {"parameters":{"Image":"ami-0aaaaaaaaaaaaaaa0","Secret":"s3cret","Size":"1"},"role":"arn:aws:iam::123456789012:role/deployer","template":"id-ecs.json"}
policies:
  first: {"alarms":["{workload}-5xx"],"bake":"10m","gate":{"reach_timeout":"4m","timeout":"8m"},"image":{"name":"image-0aaaaaaa*","owners":["self"]},"min_image_age":"30m","select":{"stacks":["web","api"]},"windows":[{"cron":"0 * * * ? *","duration":"55m"}]}
faults:
  crash: 0.005
  lose_events: 0.3
  repeat_events: 0.1
  throttle: 0.05
  timeout: 0.005
  until: "2h0m0s"
latencies:
  stale-read: "10s"
timeline:
  - {"after":"17m0s","set_capacity":{"desired":2,"logical_id":"Group","stack":"web"}}
  - {"after":"1h28m57s","fail_joins":{"for":"27m6s"}}
  - {"after":"1h37m32s","update_stack":{"name":"web","template":"id-gzip-cfnsignal-ecs.json"}}
