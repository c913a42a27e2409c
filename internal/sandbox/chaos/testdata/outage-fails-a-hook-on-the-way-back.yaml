# An outage fails the first boot of the last good image in a group that was empty, and with it the hook's probation.
start: 2027-01-04T08:45:00Z
run_for: 2h0m0s
seed: 2050592
images:
  ami-0aaaaaaaaaaaaaaa0: {}
  ami-0aaaaaaaaaaaaaaa1: {"boot_time":"90s","created":"2027-01-04T08:56:07Z","ready":"fails","serves":false}
  ami-0bbbbbbbbbbbbbbb0: {}
parameters:
  /golden/db: "ami-0bbbbbbbbbbbbbbb0"
  /golden/web: "ami-0aaaaaaaaaaaaaaa0"
  /web/kind: "t3.small"
stacks:
  web: {"parameters":{"Image":"/golden/web","Secret":"s3cret","Size":"0"},"template":"ssm-alb.json"}
policies:
  first: {"bake":"0s","gate":{"mode":"report","on_degraded":"abandon","reach_timeout":"4m","timeout":"8m"},"select":{"stacks":["web"]},"windows":[{"cron":"0 * * * ? *","duration":"55m"}]}
timeline:
  - {"after":"12m7s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa1"}}
  - {"after":"45m20s","outage":{"for":"20m","service":"ssm"}}
  - {"after":"46m20s","set_capacity":{"desired":1,"logical_id":"Group","stack":"web"}}
  - {"after":"1h15m40s","fail_boots":{"for":"32m53s"}}
