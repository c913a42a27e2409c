# Keeping in step takes an older image first, and the forecast must allow for that.
start: 2027-01-04T08:45:00Z
run_for: 528h0m0s
seed: 2020372
images:
  ami-0aaaaaaaaaaaaaa17: {"boot_time":"90s","created":"2027-01-20T17:40:58Z"}
  ami-0aaaaaaaaaaaaaa18: {"boot_time":"90s","created":"2027-01-21T17:40:58Z"}
  ami-0aaaaaaaaaaaaaaa0: {}
  ami-0aaaaaaaaaaaaaaa5: {"boot_time":"90s","created":"2027-01-08T17:40:58Z"}
  ami-0bbbbbbbbbbbbbbb0: {}
parameters:
  /amiroll/pins/qa/golden.web: "ami-0aaaaaaaaaaaaaaa0"
  /golden/db: "ami-0bbbbbbbbbbbbbbb0"
  /golden/web: "ami-0aaaaaaaaaaaaaaa0"
  /web/kind: "t3.small"
groups:
  dev: {"description":"made by Terraform","desired":1,"image":"ami-0aaaaaaaaaaaaaaa0","overrides":[{"instance_type":"t3.small"},{"image":"ami-0aaaaaaaaaaaaaaa0","instance_type":"m5.large"}],"spot_percent":50,"target_groups":["dev"],"version":"$Default"}
policies:
  dev: {"bake":"2d","freezes":[{"from":"2027-01-08","until":"2027-01-17"}],"gate":{"reach_timeout":"4m","timeout":"8m"},"overrides":{"dev":{"alias":"/golden/web","edit_launch_templates":true}},"select":{"groups":["dev"]},"windows":[{"cron":"0 21 ? * SUN,WED *","duration":"1h"}]}
  prod: {"after":["dev","qa"],"bake":"0s","gate":{"reach_timeout":"4m","timeout":"8m"},"select":{"tags":{"wave":"web"}},"windows":[{"cron":"0 17 ? * TUE *","duration":"1h"}]}
  qa: {"bake":"2d","gate":{"reach_timeout":"4m","timeout":"8m"},"select":{"tags":{"wave":"qa"}},"windows":[{"cron":"0 14 ? * MON,THU *","duration":"1h"}]}
latencies:
  idle-tick: "8h0m0s"
timeline:
  - {"after":"87h29m56s","create_stack":{"name":"qa","parameters":{"Image":"/amiroll/pins/qa/golden.web","Secret":"s3cret","Size":"1"},"tags":{"wave":"qa"},"template":"ssm.json"}}
  - {"after":"104h56m58s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa5"}}
  - {"after":"392h56m58s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaa17"}}
  - {"after":"416h56m58s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaa18"}}
