# The earlier policy bakes an image whose boots it waived, so the later one gets no forecast from that.
start: 2027-01-04T08:45:00Z
run_for: 1680h0m0s
seed: 800200
images:
  ami-0aaaaaaaaaaaaaa10: {"boot_time":"40s","created":"2027-03-10T13:29:24Z"}
  ami-0aaaaaaaaaaaaaaa0: {}
  ami-0aaaaaaaaaaaaaaa1: {"boot_time":"40s","created":"2027-01-06T13:29:24Z"}
  ami-0aaaaaaaaaaaaaaa2: {"boot_time":"40s","created":"2027-01-13T13:29:24Z","launches":false}
  ami-0aaaaaaaaaaaaaaa3: {"boot_time":"40s","created":"2027-01-20T13:29:24Z"}
  ami-0aaaaaaaaaaaaaaa4: {"boot_time":"40s","created":"2027-01-27T13:29:24Z"}
  ami-0aaaaaaaaaaaaaaa5: {"boot_time":"3m","created":"2027-02-03T13:29:24Z","ready":"fails"}
  ami-0aaaaaaaaaaaaaaa6: {"boot_time":"40s","created":"2027-02-10T13:29:24Z"}
  ami-0aaaaaaaaaaaaaaa7: {"boot_time":"40s","created":"2027-02-17T13:29:24Z"}
  ami-0aaaaaaaaaaaaaaa8: {"architecture":"arm64","boot_time":"40s","created":"2027-02-24T13:29:24Z","launches":false}
  ami-0aaaaaaaaaaaaaaa9: {"boot_time":"40s","created":"2027-03-03T13:29:24Z"}
  ami-0bbbbbbbbbbbbbbb0: {}
parameters:
  /amiroll/pins/clients/golden.web: "ami-0aaaaaaaaaaaaaaa0"
  /amiroll/pins/quorum/golden.web: "ami-0aaaaaaaaaaaaaaa0"
  /amiroll/pins/web/golden.web: "ami-0aaaaaaaaaaaaaaa0"
  /golden/db: "ami-0bbbbbbbbbbbbbbb0"
  /golden/web: "ami-0aaaaaaaaaaaaaaa0"
  /web/kind: "t3.small"
stacks:
  clients: {"parameters":{"Image":"/amiroll/pins/clients/golden.web","Secret":"s3cret","Size":"3"},"role":"arn:aws:iam::123456789012:role/deployer","template":"ssm.json"}
  quorum: {"parameters":{"Image":"/amiroll/pins/quorum/golden.web","Secret":"s3cret","Size":"1"},"tags":{"team":"shop"},"template":"ssm-twin.json"}
groups:
  stg: {"description":"made by Terraform","desired":2,"fails_on":["ami-0aaaaaaaaaaaaaaa4","ami-0aaaaaaaaaaaaaaa5","ami-0aaaaaaaaaaaaaaa6"],"hooks":[{"answer_after":"2m","name":"drain","terminating":true}],"image":"ami-0aaaaaaaaaaaaaaa0","snapshots":{"/dev/sdf":"snap-0123456789abcdef0"},"version":"$Latest"}
  web: {"desired":2,"image":"resolve:ssm:/amiroll/pins/web/golden.web"}
policies:
  prod: {"after":["stg"],"deadline":"12h","freezes":[{"from":"2027-01-18","until":"2027-01-26"}],"gate":{"reach_timeout":"4m","timeout":"8m"},"on_window_close":"stop","select":{"groups":["web"]},"windows":[{"cron":"0 23 ? * WED,SAT *","duration":"30m"}]}
  stateful: {"alarms":["quorum-lost"],"bake":"2m","gate":{"reach_timeout":"4m","timeout":"8m"},"max_parallel":1,"overrides":{"clients":{"refresh":{"strategy":"launch-first"}}},"refresh":{"max_healthy":100,"min_healthy":0},"select":{"stacks":["quorum","clients"]},"windows":[{"cron":"0 23 ? * WED,SAT *","duration":"30m"}]}
  stg: {"alias":"/golden/web","bake":"2d","edit_launch_templates":true,"gate":{"reach_timeout":"4m","timeout":"8m"},"overrides":{"stg":{"gate":{"enforce":false}}},"select":{"groups":["stg"]},"windows":[{"cron":"0 23 ? * SUN *","duration":"15m"}]}
latencies:
  idle-tick: "21h0m0s"
timeline:
  - {"after":"52h45m24s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa1"}}
  - {"after":"158h16m53s","update_group":{"group":"stg","image":"ami-0aaaaaaaaaaaaaaa0"}}
  - {"after":"220h45m24s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa2"}}
  - {"after":"388h45m24s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa3"}}
  - {"after":"494h15m32s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa1"}}
  - {"after":"494h25m32s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa3"}}
  - {"after":"556h45m24s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa4"}}
  - {"after":"724h45m24s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa5"}}
  - {"after":"724h46m24s","invoke":{"action":"refresh","max_parallel":20,"policies":["stateful"],"reason":"drill"}}
  - {"after":"892h45m24s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa6"}}
  - {"after":"1060h45m24s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa7"}}
  - {"after":"1166h18m55s","fail_launches":{"because":"disabled-key","for":"6m55s"}}
  - {"after":"1228h45m24s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa8"}}
  - {"after":"1238h32m27s","outage":{"for":"1h22m37s","service":"roller"}}
  - {"after":"1334h15m30s","update_group":{"group":"stg","instance_type":"t3.medium"}}
  - {"after":"1334h18m39s","deny":{"actions":["ec2:CreateLaunchTemplateVersion"],"for":"17m34s"}}
  - {"after":"1334h19m33s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa6"}}
  - {"after":"1334h29m33s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa8"}}
  - {"after":"1396h45m24s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa9"}}
  - {"after":"1564h45m24s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaa10"}}
  - {"after":"1617h59m15s","set_alarm":{"name":"quorum-lost","state":"ALARM"}}
  - {"after":"1618h0m24s","set_alarm":{"name":"quorum-lost","state":"OK"}}
