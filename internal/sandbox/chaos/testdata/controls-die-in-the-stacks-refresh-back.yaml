# Launches of the good image that die in the instance refresh by which the stack rolls back are controls too.
start: 2027-01-04T08:45:00Z
run_for: 2h0m0s
seed: 900734
images:
  ami-0aaaaaaaaaaaaaaa0: {}
  ami-0aaaaaaaaaaaaaaa1: {"boot_time":"30s","created":"2027-01-04T08:49:00Z"}
parameters:
  /amiroll/pins/api/golden.web: "ami-0aaaaaaaaaaaaaaa0"
  /golden/web: "ami-0aaaaaaaaaaaaaaa0"
  /web/kind: "t3.small"
stacks:
  api: {"parameters":{"Image":"/amiroll/pins/api/golden.web","Secret":"s3cret","Size":"1"},"template":"ssm-refresh-hook-twin-traffic-heeds.json"}
policies:
  first: {"alias":"/golden/web","gate":{"reach_timeout":"4m","timeout":"8m"},"select":{"stacks":["api"]},"windows":[{"cron":"0 * * * ? *","duration":"40m"}]}
timeline:
  - {"after":"5m","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa1"}}
  - {"after":"14m","fail_launches":{"because":"disabled-key","for":"12m"}}
