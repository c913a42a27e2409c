# Auto Scaling replaces an unhealthy instance just as the control is launched. Only the control is ended.
start: 2027-01-04T08:45:00Z
run_for: 1104h0m0s
seed: 800429
images:
  ami-0aaaaaaaaaaaaaaa0: {}
  ami-0aaaaaaaaaaaaaaa1: {"boot_time":"30s","created":"2027-01-04T12:16:09Z","serves":false}
  ami-0aaaaaaaaaaaaaaa2: {"boot":"fails","boot_time":"3m","created":"2027-01-11T12:16:09Z"}
  ami-0aaaaaaaaaaaaaaa3: {"boot_time":"30s","created":"2027-01-18T12:16:09Z","launches":false}
  ami-0aaaaaaaaaaaaaaa4: {"boot_time":"30s","created":"2027-01-25T12:16:09Z","launches":false}
  ami-0aaaaaaaaaaaaaaa5: {"architecture":"arm64","boot_time":"90s","created":"2027-02-01T12:16:09Z"}
  ami-0aaaaaaaaaaaaaaa6: {"boot_time":"30s","created":"2027-02-08T12:16:09Z"}
  ami-0aaaaaaaaaaaaaaa7: {"boot_time":"30s","created":"2027-02-15T12:16:09Z","serves_after":"45s"}
  ami-0bbbbbbbbbbbbbbb0: {}
parameters:
  /amiroll/pins/api/golden.web: "ami-0aaaaaaaaaaaaaaa0"
  /amiroll/pins/jobs/golden.web: "ami-0aaaaaaaaaaaaaaa0"
  /golden/db: "ami-0bbbbbbbbbbbbbbb0"
  /golden/web: "ami-0aaaaaaaaaaaaaaa0"
  /web/kind: "t3.small"
stacks:
  web: {"fails_on":["ami-0aaaaaaaaaaaaaaa5"],"parameters":{"Image":"/golden/web","Secret":"s3cret","Size":"2"},"tags":{"wave":"web"},"template":"ssm-alb-heeds.json"}
groups:
  api: {"description":"made by Terraform","desired":2,"image":"ami-0aaaaaaaaaaaaaaa0","tags":{"wave":"web"},"version":"1"}
  api-sharer: {"launch_template":"api","version":"$Latest"}
  jobs: {"description":"made by Terraform","desired":2,"grace":"7m0s","health_check":"ELB","image":"ami-0aaaaaaaaaaaaaaa0","load_balancers":["jobs"],"overrides":[{"instance_type":"t3.small"},{"instance_type":"m5.large"}],"spot_percent":50,"tags":{"wave":"web"},"version":"$Default"}
policies:
  prod: {"alias":"/golden/web","bake":"0s","edit_launch_templates":true,"gate":{"reach_timeout":"4m","timeout":"8m"},"overrides":{"api":{"alias":"/golden/web","edit_launch_templates":true}},"select":{"tags":{"wave":"web"}},"windows":[{"cron":"0 20 ? * WED,SAT *","duration":"15m"}]}
latencies:
  idle-tick: "13h0m0s"
timeline:
  - {"after":"3h32m9s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa1"}}
  - {"after":"59h15m49s","set_image":{"id":"ami-0aaaaaaaaaaaaaaa1","state":"deregistered"}}
  - {"after":"171h32m9s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa2"}}
  - {"after":"339h32m9s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa3"}}
  - {"after":"507h32m9s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa4"}}
  - {"after":"563h15m13s","set_capacity":{"desired":4,"logical_id":"Group","stack":"web"}}
  - {"after":"563h15m40s","fail_targets":{"for":"5m4s"}}
  - {"after":"608h5m19s","set_capacity":{"desired":2,"logical_id":"Group","stack":"web"}}
  - {"after":"634h41m59s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa3"}}
  - {"after":"675h32m9s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa5"}}
  - {"after":"843h32m9s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa6"}}
  - {"after":"899h39m47s","update_group":{"group":"jobs","image":"ami-0aaaaaaaaaaaaaaa4"}}
  - {"after":"1011h32m9s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa7"}}
