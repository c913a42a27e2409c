# A person's rollback holds the earlier wave, so the later one has no forecast until the alias moves.
start: 2027-01-04T08:45:00Z
run_for: 1680h0m0s
seed: 820380
images:
  ami-0aaaaaaaaaaaaaa10: {"boot_time":"3m","created":"2027-03-09T05:38:59Z","serves_after":"45s"}
  ami-0aaaaaaaaaaaaaaa0: {}
  ami-0aaaaaaaaaaaaaaa1: {"boot_time":"3m","created":"2027-01-05T05:38:59Z","serves":false}
  ami-0aaaaaaaaaaaaaaa2: {"boot_time":"3m","created":"2027-01-12T05:38:59Z","serves":false}
  ami-0aaaaaaaaaaaaaaa3: {"boot_time":"30s","created":"2027-01-19T05:38:59Z","ready":"fails"}
  ami-0aaaaaaaaaaaaaaa4: {"boot_time":"3m","created":"2027-01-26T05:38:59Z"}
  ami-0aaaaaaaaaaaaaaa5: {"boot_time":"3m","created":"2027-02-02T05:38:59Z"}
  ami-0aaaaaaaaaaaaaaa6: {"boot_time":"3m","created":"2027-02-09T05:38:59Z","serves":false}
  ami-0aaaaaaaaaaaaaaa7: {"boot_time":"3m","created":"2027-02-16T05:38:59Z"}
  ami-0aaaaaaaaaaaaaaa8: {"boot_time":"3m","created":"2027-02-23T05:38:59Z"}
  ami-0aaaaaaaaaaaaaaa9: {"boot_time":"3m","created":"2027-03-02T05:38:59Z"}
  ami-0bbbbbbbbbbbbbbb0: {}
parameters:
  /amiroll/pins/web/golden.web: "ami-0aaaaaaaaaaaaaaa0"
  /golden/db: "ami-0bbbbbbbbbbbbbbb0"
  /golden/web: "ami-0aaaaaaaaaaaaaaa0"
  /web/kind: "t3.small"
stacks:
  stg: {"parameters":{"Image":"/golden/web","Secret":"s3cret","Size":"1"},"role":"arn:aws:iam::123456789012:role/deployer","template":"ssm-classic.json"}
groups:
  web: {"description":"made by Terraform","desired":1,"hooks":[{"default_result":"CONTINUE","direct":true,"name":"amiroll-gate","timeout":"15m"}],"image":"ami-0aaaaaaaaaaaaaaa0","target_groups":["web"],"version":"$Default"}
policies:
  prod: {"after":["stg"],"alarms":["{workload}-5xx"],"alias":"/golden/web","bake":"2d","edit_launch_templates":true,"gate":{"reach_timeout":"4m","timeout":"8m"},"select":{"groups":["web"]},"windows":[{"cron":"0 13 ? * WED *","duration":"1h"}]}
  stg: {"bake":"2h","deadline":"7d","gate":{"reach_timeout":"4m","timeout":"8m"},"select":{"stacks":["stg"]},"windows":[{"cron":"0 22 ? * MON,THU *","duration":"1h"}]}
latencies:
  idle-tick: "21h0m0s"
timeline:
  - {"after":"20h54m59s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa1"}}
  - {"after":"85h22m15s","set_alarm":{"name":"stg-5xx","state":"ALARM"}}
  - {"after":"85h41m23s","set_alarm":{"name":"stg-5xx","state":"OK"}}
  - {"after":"188h54m59s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa2"}}
  - {"after":"356h54m59s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa3"}}
  - {"after":"524h54m59s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa4"}}
  - {"after":"556h28m47s","invoke":{"action":"rollback","reason":"drill","stacks":["stg"]}}
  - {"after":"692h54m59s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa5"}}
  - {"after":"860h54m59s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa6"}}
  - {"after":"1028h54m59s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa7"}}
  - {"after":"1196h54m59s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa8"}}
  - {"after":"1364h54m59s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa9"}}
  - {"after":"1396h33m56s","outage":{"for":"32s","service":"ssm"}}
  - {"after":"1532h54m59s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaa10"}}
  - {"after":"1564h15m3s","fail_launches":{"because":"denied","for":"3m21s"}}
