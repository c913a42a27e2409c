# The owner scales back in while the launch is held, so nothing but the verdict shows its refusal.
start: 2027-01-04T08:45:00Z
run_for: 2h0m0s
seed: 4441
images:
  ami-0aaaaaaaaaaaaaaa0: {}
  ami-0aaaaaaaaaaaaaaa1: {"boot":"hangs","boot_time":"40s","created":"2027-01-04T08:51:04Z"}
  ami-0bbbbbbbbbbbbbbb0: {}
parameters:
  /amiroll/pins/api/golden.web: "ami-0aaaaaaaaaaaaaaa0"
  /amiroll/pins/web/golden.web: "ami-0aaaaaaaaaaaaaaa0"
  /golden/db: "ami-0bbbbbbbbbbbbbbb0"
  /golden/web: "ami-0aaaaaaaaaaaaaaa0"
  /web/kind: "t3.small"
groups:
  web: {"boot_needs":["in-service","stack-operation"],"desired":1,"hooks":[{"answer_after":"40s","name":"register"}],"image":"resolve:ssm:/amiroll/pins/web/golden.web","user_data":"gzip-waiter-opaque.txt"}
policies:
  first: {"bake":"2m","gate":{"hold":"always","max_failures":1,"reach_timeout":"4m","timeout":"8m"},"select":{"groups":["web"]},"windows":[{"cron":"0 * * * ? *","duration":"40m"}]}
timeline:
  - {"after":"1h29m23s","set_capacity":{"desired":2,"group":"web"}}
  - {"after":"1h30m14s","set_capacity":{"desired":1,"group":"web"}}
