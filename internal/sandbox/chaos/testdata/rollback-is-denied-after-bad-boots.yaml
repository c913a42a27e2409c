# A rollback that lacked a permission was put down to the bad boots before it, with the wrong remedy.
start: 2027-01-04T08:45:00Z
run_for: 2h0m0s
seed: 2050081
images:
  ami-0aaaaaaaaaaaaaaa0: {}
  ami-0aaaaaaaaaaaaaaa1: {"boot":"no-agent","boot_time":"40s","created":"2027-01-04T08:55:28Z"}
  ami-0bbbbbbbbbbbbbbb0: {}
parameters:
  /amiroll/pins/jobs/golden.web: "ami-0aaaaaaaaaaaaaaa0"
  /amiroll/pins/unselected/golden.web: "ami-0aaaaaaaaaaaaaaa0"
  /amiroll/pins/web/golden.web: "ami-0aaaaaaaaaaaaaaa0"
  /golden/db: "ami-0bbbbbbbbbbbbbbb0"
  /golden/web: "ami-0aaaaaaaaaaaaaaa0"
  /web/kind: "t3.small"
data_types:
  /amiroll/pins/jobs/golden.web: "aws:ec2:image"
stacks:
  api: {"parameters":{"Desired":"2","Image":"/golden/web","Secret":"s3cret","Size":"2"},"template":"ssm-rolling-script-poll-sized.json"}
policies:
  first: {"bake":"5m","gate":{"reach_timeout":"4m","timeout":"8m"},"select":{"groups":["web"],"stacks":["api","jobs"]},"windows":[{"cron":"0 * * * ? *","duration":"55m"}]}
timeline:
  - {"after":"11m28s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa1"}}
  - {"after":"15m10s","invoke":{"action":"cancel","all":true,"reason":"drill"}}
  - {"after":"17m40s","update_stack":{"boot_needs":[],"name":"api","template":"ssm-rolling-sized.json"}}
  - {"after":"31m56s","deny":{"actions":["ec2:CreateLaunchTemplateVersion"],"for":"49m49s"}}
  - {"after":"53m3s","remove_policy":{"name":"first"}}
  - {"after":"1h1m53s","set_policy":{"name":"first","policy":{"accept":["stack-outruns-health"],"bake":"5m","gate":{"reach_timeout":"4m","timeout":"8m"},"image":{"name":"image-0aaaaaaa*","owners":["self"]},"keep_capacity":true,"order":["web","api","jobs"],"overrides":{"web":{"edit_launch_templates":true}},"select":{"groups":["web"],"stacks":["api","jobs"]},"windows":[{"cron":"0 * * * ? *","duration":"55m"}]}}}
