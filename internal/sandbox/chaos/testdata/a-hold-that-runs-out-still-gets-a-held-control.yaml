# A service waits to be in service, and the gate lets it in just before its time to serve is up.
start: 2027-01-04T08:45:00Z
run_for: 2h0m0s
seed: 1069104
images:
  ami-0aaaaaaaaaaaaaaa0: {"serves_held":false}
  ami-0aaaaaaaaaaaaaaa1: {"boot_time":"3m","created":"2027-01-04T08:55:40Z","serves_held":false}
  ami-0bbbbbbbbbbbbbbb0: {"serves_held":false}
parameters:
  /amiroll/pins/api/golden.web: "ami-0aaaaaaaaaaaaaaa0"
  /golden/db: "ami-0bbbbbbbbbbbbbbb0"
  /golden/web: "ami-0aaaaaaaaaaaaaaa0"
  /web/kind: "t3.small"
stacks:
  web: {"parameters":{"Image":"/golden/web","Secret":"s3cret","Size":"2"},"tags":{"team":"shop"},"template":"ssm-signals-alb-heeds.json"}
groups:
  api: {"boot_needs":["no-hook"],"description":"made by Terraform","desired":1,"fails_on":["ami-0aaaaaaaaaaaaaaa1"],"image":"ami-0aaaaaaaaaaaaaaa0","target_groups":["api"],"user_data":"gzip-opaque.txt","version":"$Default"}
  api-sharer: {"boot_needs":["no-hook"],"fails_on":["ami-0aaaaaaaaaaaaaaa1"],"launch_template":"api","version":"$Latest"}
policies:
  first: {"alarms":["{workload}-5xx"],"bake":"10m","gate":{"on_degraded":"abandon","reach_timeout":"4m","timeout":"8m"},"overrides":{"api":{"alias":"/golden/web","edit_launch_templates":true},"web":{"alarms":["{workload}-5xx"],"refresh":{"protected":"refresh","standby":"terminate"}}},"select":{"groups":["api"],"stacks":["web"]},"windows":[{"cron":"0 * * * ? *","duration":"5m"}]}
faults:
  crash: 0.005
  lose_answers: 0.1
  short_pages: 0.6
  stale_reads: 0.1
  until: "2h0m0s"
timeline:
  - {"after":"6m40s","set_capacity":{"desired":2,"group":"api"}}
  - {"after":"11m40s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa1"}}
  - {"after":"21m6s","deny":{"actions":["autoscaling:UpdateAutoScalingGroup"],"for":"1m38s"}}
  - {"after":"21m48s","set_alarm":{"name":"web-5xx","state":"ALARM"}}
  - {"after":"34m11s","set_alarm":{"name":"web-5xx","state":"OK"}}
  - {"after":"1h42m10s","set_capacity":{"desired":3,"group":"api"}}
