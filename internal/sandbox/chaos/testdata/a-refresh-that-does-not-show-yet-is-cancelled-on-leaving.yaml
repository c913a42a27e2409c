# The policy is removed just after a refresh has started, which a stale read does not show.
start: 2027-01-04T08:45:00Z
run_for: 2h0m0s
seed: 1061435
images:
  ami-0aaaaaaaaaaaaaaa0: {}
  ami-0aaaaaaaaaaaaaaa1: {"boot_time":"30s","created":"2027-01-04T08:51:18Z"}
  ami-0aaaaaaaaaaaaaaa2: {"boot":"fails","boot_time":"40s","created":"2027-01-04T09:23:20Z"}
  ami-0aaaaaaaaaaaaafff: {"created":"2027-01-04T09:00:09Z","owner":"444455556666"}
  ami-0bbbbbbbbbbbbbbb0: {}
parameters:
  /amiroll/pins/web/golden.web: "ami-0aaaaaaaaaaaaaaa0"
  /golden/db: "ami-0bbbbbbbbbbbbbbb0"
  /golden/web: "ami-0aaaaaaaaaaaaaaa0"
  /web/kind: "t3.small"
stacks:
  jobs: {"parameters":{"Image":"ami-0aaaaaaaaaaaaaaa0","Secret":"s3cret","Size":"1"},"role":"arn:aws:iam::123456789012:role/deployer","tags":{"team":"shop"},"template":"id-warm.json"}
groups:
  api: {"description":"made by Terraform","desired":2,"image":"ami-0aaaaaaaaaaaaaaa0","user_data":"gzip-cfnsignal.txt","version":"$Latest"}
  web: {"desired":3,"image":"resolve:ssm:/amiroll/pins/web/golden.web","user_data":"gzip-cfnsignal.txt"}
policies:
  first: {"bake":"10m","edit_launch_templates":true,"gate":{"reach_timeout":"4m","timeout":"8m"},"image":{"name":"image-0aaaaaaa*","owners":["self"]},"order":["web","api","jobs"],"overrides":{"web":{"gate":{"max_failures":1},"refresh":{"protected":"refresh","standby":"terminate"}}},"select":{"groups":["web","api"],"stacks":["jobs"]},"windows":[{"cron":"0 * * * ? *","duration":"5m"}]}
faults:
  late_events: 0.1
  lose_events: 0.1
  stale_reads: 0.3
  throttle: 0.4
  until: "2h0m0s"
latencies:
  stale-read: "20s"
timeline:
  - {"after":"7m18s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa1"}}
  - {"after":"16m48s","reboot":{"count":1,"group":"web"}}
  - {"after":"17m30s","set_capacity":{"desired":3,"group":"api"}}
  - {"after":"26m49s","update_group":{"group":"api","instance_type":"t3.medium"}}
  - {"after":"33m31s","terminate":{"count":3,"group":"web"}}
  - {"after":"39m20s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa2"}}
  - {"after":"47m39s","cancel_refresh":{"group":"api"}}
  - {"after":"54m41s","outage":{"for":"20m","service":"ssm"}}
  - {"after":"55m41s","set_capacity":{"desired":2,"logical_id":"Group","stack":"jobs"}}
  - {"after":"1h7m8s","set_protected":{"count":1,"logical_id":"Group","stack":"jobs"}}
  - {"after":"1h15m13s","update_group":{"group":"api","instance_type":"t3.medium"}}
  - {"after":"1h15m19s","remove_policy":{"name":"first"}}
  - {"after":"1h15m54s","deny":{"actions":["ec2:CreateLaunchTemplateVersion"],"for":"22s"}}
  - {"after":"1h37m7s","update_stack":{"name":"jobs","parameters":{"Size":"2"}}}
  - {"after":"1h50m56s","set_protected":{"count":0,"logical_id":"Group","stack":"jobs"}}
  - {"after":"1h59m59s","set_policy":{"name":"first","policy":{"bake":"10m","edit_launch_templates":true,"gate":{"reach_timeout":"4m","timeout":"8m"},"image":{"name":"image-0aaaaaaa*","owners":["self"]},"order":["web","api","jobs"],"overrides":{"web":{"gate":{"max_failures":1},"refresh":{"protected":"refresh","standby":"terminate"}}},"select":{"groups":["web","api"],"stacks":["jobs"]},"windows":[{"cron":"0 * * * ? *","duration":"5m"}]}}}
