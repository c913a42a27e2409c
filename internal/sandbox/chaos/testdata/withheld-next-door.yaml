# An image is withheld where no control boot is possible, and the empty group next door does not take it.
start: 2027-01-04T08:45:00Z
run_for: 2h0m0s
seed: 1601944
images:
  ami-0aaaaaaaaaaaaaaa0: {"serves_held":false}
  ami-0aaaaaaaaaaaaaaa1: {"boot":"degraded","boot_time":"90s","created":"2027-01-04T08:50:49Z","serves_held":false}
  ami-0bbbbbbbbbbbbbbb0: {"serves_held":false}
parameters:
  /amiroll/pins/jobs/golden.web: "ami-0aaaaaaaaaaaaaaa0"
  /golden/db: "ami-0bbbbbbbbbbbbbbb0"
  /golden/web: "ami-0aaaaaaaaaaaaaaa0"
  /web/kind: "t3.small"
stacks:
  jobs: {"boot_needs":["in-service"],"parameters":{"Image":"/amiroll/pins/jobs/golden.web","Secret":"s3cret","Size":"1"},"tags":{"wave":"web"},"template":"ssm-rolling-declared-script-opaque.json"}
  web: {"parameters":{"Image":"/golden/web","Secret":"s3cret","Size":"0"},"tags":{"wave":"web"},"template":"ssm.json"}
policies:
  first: {"bake":"10m","gate":{"reach_timeout":"4m","timeout":"8m"},"refresh":{"monitoring_time":"3m","strategy":"terminate-first"},"select":{"tags":{"wave":"web"}},"windows":[{"cron":"0 * * * ? *","duration":"20m"}]}
timeline:
  - {"after":"6m49s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa1"}}
