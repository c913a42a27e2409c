# An image fails where the last good one is gone, so no control is possible. An empty group still does not take it.
start: 2027-01-04T08:45:00Z
run_for: 336h0m0s
seed: 800046
images:
  ami-0aaaaaaaaaaaaaaa0: {}
  ami-0aaaaaaaaaaaaaaa1: {"boot_time":"90s","created":"2027-01-05T16:29:07Z"}
  ami-0aaaaaaaaaaaaaaa2: {"boot_time":"90s","created":"2027-01-08T16:29:07Z"}
  ami-0aaaaaaaaaaaaaaa3: {"boot_time":"90s","created":"2027-01-11T16:29:07Z"}
  ami-0aaaaaaaaaaaaaaa4: {"boot_time":"90s","created":"2027-01-14T16:29:07Z"}
  ami-0aaaaaaaaaaaaaaa5: {"boot_time":"90s","created":"2027-01-17T16:29:07Z"}
  ami-0bbbbbbbbbbbbbbb0: {}
parameters:
  /amiroll/pins/cache/golden.web: "ami-0aaaaaaaaaaaaaaa0"
  /amiroll/pins/jobs/golden.web: "ami-0aaaaaaaaaaaaaaa0"
  /amiroll/pins/mail/golden.web: "ami-0aaaaaaaaaaaaaaa0"
  /amiroll/pins/web/golden.web: "ami-0aaaaaaaaaaaaaaa0"
  /golden/db: "ami-0bbbbbbbbbbbbbbb0"
  /golden/web: "ami-0aaaaaaaaaaaaaaa0"
  /web/kind: "t3.small"
stacks:
  api: {"parameters":{"Image":"/golden/web","Secret":"s3cret","Size":"0"},"template":"ssm.json"}
groups:
  cache: {"description":"made by Terraform","desired":1,"image":"ami-0aaaaaaaaaaaaaaa0","snapshots":{"/dev/sdf":"snap-0123456789abcdef0"},"version":"$Latest"}
  jobs: {"desired":2,"grace":"7m0s","health_check":"ELB","image":"resolve:ssm:/amiroll/pins/jobs/golden.web","target_groups":["jobs"]}
  mail: {"description":"made by Terraform","desired":2,"image":"ami-0aaaaaaaaaaaaaaa0","load_balancers":["mail"],"version":"1"}
  web: {"desired":2,"image":"resolve:ssm:/amiroll/pins/web/golden.web","target_groups":["web"]}
policies:
  prod: {"alias":"/golden/web","bake":"2d","deadline":"7d","edit_launch_templates":true,"gate":{"reach_timeout":"4m","timeout":"8m"},"max_parallel":1,"overrides":{"cache":{"alias":"/golden/web","edit_launch_templates":true}},"select":{"groups":["cache","jobs","mail","web"],"stacks":["api"]},"windows":[{"cron":"0 22 ? * WED,SAT *","duration":"20m"}]}
latencies:
  idle-tick: "5h0m0s"
timeline:
  - {"after":"31h45m7s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa1"}}
  - {"after":"31h46m7s","set_image":{"id":"ami-0aaaaaaaaaaaaaaa0","state":"disabled"}}
  - {"after":"58h44m45s","update_group":{"group":"cache","image":"ami-0aaaaaaaaaaaaaaa0"}}
  - {"after":"61h15m18s","fail_boots":{"for":"25m50s"}}
  - {"after":"103h45m7s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa2"}}
  - {"after":"103h46m7s","set_image":{"id":"ami-0aaaaaaaaaaaaaaa1","state":"disabled"}}
  - {"after":"133h16m55s","update_group":{"group":"cache","instance_type":"t3.medium"}}
  - {"after":"175h45m7s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa3"}}
  - {"after":"175h46m7s","set_image":{"id":"ami-0aaaaaaaaaaaaaaa2","state":"disabled"}}
  - {"after":"204h57m48s","fail_targets":{"for":"29m1s"}}
  - {"after":"247h45m7s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa4"}}
  - {"after":"247h46m7s","set_image":{"id":"ami-0aaaaaaaaaaaaaaa3","state":"disabled"}}
  - {"after":"259h52m52s","update_group":{"group":"mail","image":"ami-0aaaaaaaaaaaaaaa2"}}
  - {"after":"319h45m7s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa5"}}
  - {"after":"319h46m7s","set_image":{"id":"ami-0aaaaaaaaaaaaaaa4","state":"disabled"}}
