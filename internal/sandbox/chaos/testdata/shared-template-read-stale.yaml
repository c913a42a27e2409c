# Where one group's read is stale and the other's is not, their launch template still gains one version.
start: 2027-01-04T08:45:00Z
run_for: 2h0m0s
seed: 610436
images:
  ami-0aaaaaaaaaaaaaaa0: {}
  ami-0aaaaaaaaaaaaaaa1: {"boot_time":"40s","created":"2027-01-04T08:48:13Z"}
  ami-0aaaaaaaaaaaaafff: {"created":"2027-01-04T10:02:18Z","owner":"444455556666"}
  ami-0bbbbbbbbbbbbbbb0: {}
parameters:
  /amiroll/pins/api/golden.web: "ami-0aaaaaaaaaaaaaaa0"
  /amiroll/pins/web/golden.web: "ami-0aaaaaaaaaaaaaaa0"
  /golden/db: "ami-0bbbbbbbbbbbbbbb0"
  /golden/web: "ami-0aaaaaaaaaaaaaaa0"
  /web/kind: "t3.small"
stacks:
  api: {"parameters":{"Image":"/amiroll/pins/api/golden.web","Secret":"s3cret","Size":"2"},"template":"ssm-alb-heeds.json"}
groups:
  web: {"desired":2,"image":"ami-0aaaaaaaaaaaaaaa0","target_groups":["web"],"user_data":"script-poll.txt","version":"$Latest"}
  web-sharer: {"launch_template":"web","version":"1"}
policies:
  first: {"bake":"2m","edit_launch_templates":true,"gate":{"hold":"never","reach_timeout":"4m","timeout":"8m","when_blind":"abandon"},"image":{"name":"image-0aaaaaaa*","owners":["self"]},"refresh":{"protected":"ignore","standby":"ignore"},"select":{"groups":["web","web-sharer"]},"windows":[{"cron":"0 * * * ? *","duration":"55m"}]}
  second: {"bake":"2m","gate":{"on_degraded":"abandon","reach_timeout":"4m","timeout":"8m"},"image":{"name":"image-0aaaaaaa*","owners":["self"]},"select":{"stacks":["api"]},"windows":[{"cron":"0 * * * ? *","duration":"40m"}]}
faults:
  lose_answers: 0.02
  repeat_events: 0.3
  stale_reads: 0.6
  throttle: 0.2
  until: "2h0m0s"
timeline:
  - {"after":"4m13s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa1"}}
  - {"after":"11m5s","set_capacity":{"desired":3,"group":"web"}}
  - {"after":"16m29s","outage":{"for":"11m22s","service":"sqs"}}
  - {"after":"17m40s","invoke":{"action":"rollback","all":true,"reason":"drill"}}
  - {"after":"19m33s","set_capacity":{"desired":4,"group":"web"}}
  - {"after":"30m40s","fail_boots":{"for":"8m22s"}}
  - {"after":"39m37s","invoke":{"action":"quarantine","image":"ami-0aaaaaaaaaaaaaaa0","reason":"drill"}}
  - {"after":"1h15m40s","update_stack":{"name":"api","parameters":{"Note":"edit 3"}}}
  - {"after":"1h22m36s","update_group":{"group":"web","instance_type":"t3.medium"}}
  - {"after":"1h31m16s","set_capacity":{"desired":4,"group":"web"}}
  - {"after":"1h37m46s","set_protected":{"count":1,"logical_id":"Group","stack":"api"}}
  - {"after":"1h39m14s","set_protected":{"count":0,"logical_id":"Group","stack":"api"}}
