# A boot waits to be in service, and its group leaves the policy in mid-rollout, so some launch is held at every look.
start: 2027-01-04T08:45:00Z
run_for: 2h0m0s
seed: 2010559
images:
  ami-0aaaaaaaaaaaaaaa0: {}
  ami-0aaaaaaaaaaaaaaa1: {"boot_time":"30s","created":"2027-01-04T08:52:50Z"}
  ami-0bbbbbbbbbbbbbbb0: {}
parameters:
  /amiroll/pins/unselected/golden.web: "ami-0aaaaaaaaaaaaaaa0"
  /golden/db: "ami-0bbbbbbbbbbbbbbb0"
  /golden/web: "ami-0aaaaaaaaaaaaaaa0"
  /web/kind: "t3.small"
groups:
  web: {"boot_needs":["in-service","stack-operation"],"desired":2,"image":"resolve:ssm:/golden/web","user_data":"gzip-opaque.txt","warm_pool":{"max_prepared":0,"min":1}}
policies:
  first: {"bake":"5m","gate":{"reach_timeout":"4m","timeout":"8m"},"refresh":{"strategy":"terminate-first"},"select":{"groups":["web"]},"windows":[{"cron":"0 * * * ? *","duration":"20m"}]}
timeline:
  - {"after":"8m50s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa1"}}
  - {"after":"15m32s","remove_policy":{"name":"first"}}
  - {"after":"22m52s","set_capacity":{"desired":3,"group":"web"}}
