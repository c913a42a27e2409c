# With the gate down, a failed boot in service is never judged, so the image is not barred and is tried again.
start: 2027-01-04T08:45:00Z
run_for: 2h0m0s
seed: 105225
images:
  ami-0aaaaaaaaaaaaaaa0: {}
  ami-0aaaaaaaaaaaaaaa1: {"boot":"fails","boot_time":"90s","created":"2027-01-04T08:51:10Z"}
  ami-0bbbbbbbbbbbbbbb0: {}
parameters:
  /amiroll/pins/web/golden.web: "ami-0aaaaaaaaaaaaaaa0"
  /golden/db: "ami-0bbbbbbbbbbbbbbb0"
  /golden/web: "ami-0aaaaaaaaaaaaaaa0"
  /web/kind: "t3.small"
data_types:
  /amiroll/pins/web/golden.web: "aws:ec2:image"
stacks:
  web: {"parameters":{"Image":"/amiroll/pins/web/golden.web","Secret":"s3cret","Size":"2"},"template":"launch-declared-warm.json"}
policies:
  first: {"bake":"5m","gate":{"hold":"never","reach_timeout":"4m","timeout":"8m"},"refresh":{"max_healthy":200},"select":{"stacks":["web"]},"windows":[{"cron":"0 * * * ? *","duration":"40m"}]}
timeline:
  - {"after":"7m10s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa1"}}
  - {"after":"16m15s","outage":{"for":"28m0s","service":"gate"}}
