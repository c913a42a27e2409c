# A rollout puts a launch template back on the image that runs, whose boots then fail. There is nothing to undo.
start: 2027-01-04T08:45:00Z
run_for: 2h0m0s
seed: 713984
images:
  ami-0aaaaaaaaaaaaaaa0: {}
  ami-0aaaaaaaaaaaaaaa1: {"boot":"no-agent","boot_time":"30s","created":"2027-01-04T08:45:12Z"}
  ami-0aaaaaaaaaaaaaaa2: {"boot":"fails","boot_time":"3m","created":"2027-01-04T08:59:52Z"}
  ami-0bbbbbbbbbbbbbbb0: {}
parameters:
  /amiroll/pins/api/golden.web: "ami-0aaaaaaaaaaaaaaa0"
  /amiroll/pins/jobs/golden.web: "ami-0aaaaaaaaaaaaaaa0"
  /amiroll/pins/web/golden.web: "ami-0aaaaaaaaaaaaaaa0"
  /golden/db: "ami-0bbbbbbbbbbbbbbb0"
  /golden/web: "ami-0aaaaaaaaaaaaaaa0"
  /web/kind: "t3.small"
data_types:
  /amiroll/pins/web/golden.web: "aws:ec2:image"
stacks:
  web: {"parameters":{"Image":"/amiroll/pins/web/golden.web","Secret":"s3cret","Size":"2"},"tags":{"team":"shop"},"template":"launch-hook-traffic-heeds.json"}
groups:
  api: {"desired":2,"image":"ami-0aaaaaaaaaaaaaaa0","overrides":[{"instance_type":"t3.small"},{"instance_type":"m5.large","template_image":"ami-0aaaaaaaaaaaaaaa0"}],"spot_percent":50,"tags":{"wave":"api"},"user_data":"mime-waiter.txt","version":"$Default"}
  api-sharer: {"launch_template":"api","version":"1"}
  jobs: {"boot_needs":["no-hook","stack-operation"],"description":"made by Terraform","desired":2,"grace":"7m0s","health_check":"ELB","image":"ami-0aaaaaaaaaaaaaaa0","overrides":[{"instance_type":"t3.small"},{"instance_type":"m5.large"}],"spot_percent":50,"tags":{"wave":"api"},"target_groups":["jobs"],"user_data":"cloudconfig-protect-opaque.txt","version":"1"}
  jobs-sharer: {"boot_needs":["no-hook","stack-operation"],"launch_template":"jobs","version":"$Latest"}
policies:
  first: {"alarms":["{workload}-5xx"],"bake":"10m","gate":{"reach_timeout":"4m","timeout":"8m"},"max_parallel":1,"select":{"stacks":["web"]},"windows":[{"cron":"0 * * * ? *","duration":"5m"}]}
  second: {"after":["first"],"alias":"/golden/web","bake":"5m","gate":{"max_failures":1,"reach_timeout":"4m","timeout":"8m"},"max_parallel":1,"order":["api","jobs"],"overrides":{"api":{"alias":"/golden/web","edit_launch_templates":true}},"select":{"tags":{"wave":"api"}},"windows":[{"cron":"0 * * * ? *","duration":"55m"}]}
faults:
  lose_answers: 0.1
  lose_events: 0.3
  repeat_events: 0.6
  short_pages: 0.1
  stale_reads: 0.1
  until: "2h0m0s"
timeline:
  - {"after":"1m12s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa1"}}
  - {"after":"3m25s","set_capacity":{"desired":3,"group":"jobs"}}
  - {"after":"15m26s","fail_launches":{"because":"volume-quota","for":"20m40s"}}
  - {"after":"15m52s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa2"}}
  - {"after":"1h0m21s","set_capacity":{"desired":4,"group":"jobs"}}
  - {"after":"1h15m31s","update_group":{"group":"api","image":"ami-0aaaaaaaaaaaaaaa1"}}
  - {"after":"1h15m41s","fail_boots":{"for":"24m23s"}}
  - {"after":"1h22m28s","set_capacity":{"desired":3,"group":"api"}}
  - {"after":"1h24m15s","set_capacity":{"desired":4,"group":"jobs"}}
  - {"after":"1h24m53s","set_capacity":{"desired":2,"group":"jobs"}}
  - {"after":"1h45m10s","update_group":{"group":"api","instance_type":"t3.medium"}}
