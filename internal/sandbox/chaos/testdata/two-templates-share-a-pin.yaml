# An apply takes one of a group's two launch templates back in the bake. Their pin must settle, and the rollout end.
start: 2027-01-04T08:45:00Z
run_for: 2h0m0s
images:
  ami-0aaaaaaaaaaaaaaa0: {}
  ami-0aaaaaaaaaaaaaaa1: {"boot_time":"40s","created":"2027-01-04T08:50:00Z"}
parameters:
  /amiroll/pins/api/golden.web: "ami-0aaaaaaaaaaaaaaa0"
  /golden/web: "ami-0aaaaaaaaaaaaaaa0"
groups:
  api: {"desired":1,"image":"ami-0aaaaaaaaaaaaaaa0","overrides":[{"instance_type":"t3.small"},{"instance_type":"m5.large","template_image":"ami-0aaaaaaaaaaaaaaa0"}],"version":"$Latest"}
policies:
  first: {"alias":"/golden/web","edit_launch_templates":true,"select":{"groups":["api"]},"windows":[{"cron":"0 * * * ? *","duration":"20m"}]}
timeline:
  - {"after":"6m","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa1"}}
  - {"after":"24m","update_group":{"group":"api","image":"ami-0aaaaaaaaaaaaaaa0"}}
