# An instance that leaves a running warm pool sends no event.
start: 2027-01-04T08:45:00Z
run_for: 2h0m0s
seed: 4108
images:
  ami-0aaaaaaaaaaaaaaa0: {}
  ami-0aaaaaaaaaaaaaaa1: {"architecture":"arm64","boot_time":"90s","created":"2027-01-04T08:58:37Z"}
  ami-0bbbbbbbbbbbbbbb0: {}
parameters:
  /amiroll/pins/web/golden.web: "ami-0aaaaaaaaaaaaaaa0"
  /golden/db: "ami-0bbbbbbbbbbbbbbb0"
  /golden/web: "ami-0aaaaaaaaaaaaaaa0"
  /web/kind: "t3.small"
groups:
  web: {"desired":2,"image":"resolve:ssm:/amiroll/pins/web/golden.web","user_data":"cloudconfig-protect.txt","warm_pool":{"max_prepared":0,"min":1,"state":"Running"}}
policies:
  first: {"bake":"5m","gate":{"max_failures":1,"reach_timeout":"4m","timeout":"8m"},"select":{"groups":["web"]},"windows":[{"cron":"0 * * * ? *","duration":"20m"}]}
timeline:
  - {"after":"17m6s","set_capacity":{"desired":3,"group":"web"}}
  - {"after":"1h20m40s","set_capacity":{"desired":4,"group":"web"}}
