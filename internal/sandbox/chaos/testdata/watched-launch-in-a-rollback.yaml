# A launch of the good image, with its events lost, while a rollback runs.
start: 2027-01-04T08:45:00Z
run_for: 2h0m0s
seed: 4510
images:
  ami-0aaaaaaaaaaaaaaa0: {}
  ami-0aaaaaaaaaaaaaaa1: {"boot":"hangs","boot_time":"40s","created":"2027-01-04T08:49:23Z"}
  ami-0bbbbbbbbbbbbbbb0: {}
parameters:
  /amiroll/pins/api/golden.web: "ami-0aaaaaaaaaaaaaaa0"
  /amiroll/pins/jobs/golden.web: "ami-0aaaaaaaaaaaaaaa0"
  /golden/db: "ami-0bbbbbbbbbbbbbbb0"
  /golden/web: "ami-0aaaaaaaaaaaaaaa0"
  /web/kind: "t3.small"
stacks:
  jobs: {"parameters":{"Image":"/amiroll/pins/jobs/golden.web","Secret":"s3cret","Size":"2"},"tags":{"wave":"web"},"template":"ssm-config-declared-kind.json"}
  web: {"parameters":{"Image":"ami-0aaaaaaaaaaaaaaa0","Secret":"s3cret","Size":"2"},"role":"arn:aws:iam::123456789012:role/deployer","tags":{"wave":"web"},"template":"id-refresh-init-cfnsignal.json"}
groups:
  api: {"boot_needs":["no-hook","stack-operation"],"desired":2,"hooks":[{"name":"amiroll-gate","timeout":"15m"}],"image":"resolve:ssm:/amiroll/pins/api/golden.web","tags":{"wave":"web"},"user_data":"cloudconfig-opaque-cfnsignal.txt","warm_pool":{"max_prepared":0,"min":1}}
policies:
  first: {"alias":"/golden/web","bake":"2m","gate":{"hold":"never","on_degraded":"abandon","reach_timeout":"4m","timeout":"8m"},"select":{"tags":{"wave":"web"}},"windows":[{"cron":"0 * * * ? *","duration":"20m"}]}
faults:
  late_events: 0.3
  lose_answers: 0.1
  lose_events: 0.6
  repeat_events: 0.6
  throttle: 0.4
  until: "2h0m0s"
latencies:
  stale-read: "10s"
timeline:
  - {"after":"5m23s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa1"}}
  - {"after":"6m2s","set_capacity":{"desired":3,"logical_id":"Group","stack":"web"}}
  - {"after":"15m31s","set_capacity":{"desired":3,"group":"api"}}
  - {"after":"15m39s","set_capacity":{"desired":4,"group":"api"}}
  - {"after":"16m35s","set_capacity":{"desired":2,"group":"api"}}
  - {"after":"19m42s","set_capacity":{"desired":4,"logical_id":"Group","stack":"jobs"}}
