# One of two groups refuses its boots, in a window too short for max_failures of them.
start: 2027-01-04T08:45:00Z
run_for: 2h0m0s
seed: 7085
images:
  ami-0aaaaaaaaaaaaaaa0: {}
  ami-0aaaaaaaaaaaaaaa1: {"boot_time":"3m","created":"2027-01-04T08:57:43Z"}
  ami-0bbbbbbbbbbbbbbb0: {}
  ami-0bbbbbbbbbbbbbbb1: {"boot":"fails","boot_time":"90s","created":"2027-01-04T09:01:58Z"}
parameters:
  /golden/db: "ami-0bbbbbbbbbbbbbbb0"
  /golden/web: "ami-0aaaaaaaaaaaaaaa0"
  /web/kind: "t3.small"
stacks:
  api: {"boot_needs":["in-service"],"parameters":{"Image":"/golden/web","Secret":"s3cret","Size":"1"},"role":"arn:aws:iam::123456789012:role/deployer","tags":{"wave":"web"},"template":"ssm-dual-script-opaque.json"}
policies:
  first: {"alias":"/golden/web","bake":"0s","gate":{"reach_timeout":"4m","timeout":"8m"},"min_image_age":"30m","on_window_close":"stop","select":{"tags":{"wave":"web"}},"windows":[{"cron":"0 * * * ? *","duration":"5m"}]}
latencies:
  stale-read: "20s"
timeline:
  - {"after":"13m43s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa1"}}
  - {"after":"18m13s","set_capacity":{"desired":2,"logical_id":"Group","stack":"api"}}
  - {"after":"1h39m6s","set_capacity":{"desired":3,"logical_id":"Group","stack":"api"}}
