# The owner's scale-in was taken for a reset by an update that had never touched the group.
start: 2027-01-04T08:45:00Z
run_for: 2h0m0s
seed: 1501144
images:
  ami-0aaaaaaaaaaaaaaa0: {}
  ami-0aaaaaaaaaaaaaaa1: {"boot_time":"30s","created":"2027-01-04T08:48:11Z"}
  ami-0bbbbbbbbbbbbbbb0: {}
  ami-0bbbbbbbbbbbbbbb1: {"boot":"fails","boot_time":"90s","created":"2027-01-04T08:45:00Z"}
parameters:
  /golden/db: "ami-0bbbbbbbbbbbbbbb0"
  /golden/web: "ami-0aaaaaaaaaaaaaaa0"
  /web/kind: "t3.small"
stacks:
  web: {"parameters":{"Desired":"1","Image":"/golden/web","Secret":"s3cret","Size":"1"},"role":"arn:aws:iam::123456789012:role/deployer","template":"ssm-replacing-hook-dual-sized.json"}
policies:
  first: {"bake":"5m","gate":{"on_degraded":"abandon","reach_timeout":"4m","timeout":"8m","when_blind":"abandon"},"overrides":{"web":{"keep_capacity":true}},"select":{"stacks":["web"]},"windows":[{"cron":"0 * * * ? *","duration":"55m"}]}
faults:
  crash: 0.02
  until: "2h0m0s"
timeline:
  - {"after":"1m0s","set_parameter":{"name":"/golden/db","value":"ami-0bbbbbbbbbbbbbbb1"}}
  - {"after":"4m11s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa1"}}
  - {"after":"8m24s","set_capacity":{"desired":2,"logical_id":"Group","stack":"web"}}
  - {"after":"49m13s","set_capacity":{"desired":1,"logical_id":"Group","stack":"web"}}
