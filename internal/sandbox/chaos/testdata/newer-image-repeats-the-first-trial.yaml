# A newer image comes before the window, so the quickest workload goes first.
start: 2027-01-04T08:45:00Z
run_for: 672h0m0s
seed: 800104
images:
  ami-0aaaaaaaaaaaaaaa0: {}
  ami-0aaaaaaaaaaaaaaa1: {"boot_time":"3m","created":"2027-01-06T19:00:56Z"}
  ami-0aaaaaaaaaaaaaaa2: {"boot_time":"3m","created":"2027-01-09T19:00:56Z"}
  ami-0aaaaaaaaaaaaaaa3: {"boot_time":"3m","created":"2027-01-12T19:00:56Z"}
  ami-0aaaaaaaaaaaaaaa4: {"boot_time":"3m","created":"2027-01-15T19:00:56Z"}
  ami-0aaaaaaaaaaaaaaa5: {"boot_time":"3m","created":"2027-01-18T19:00:56Z"}
  ami-0aaaaaaaaaaaaaaa6: {"boot_time":"3m","created":"2027-01-21T19:00:56Z"}
  ami-0aaaaaaaaaaaaaaa7: {"boot":"no-agent","boot_time":"90s","created":"2027-01-24T19:00:56Z"}
  ami-0aaaaaaaaaaaaaaa8: {"boot":"fails","boot_time":"30s","created":"2027-01-27T19:00:56Z"}
  ami-0aaaaaaaaaaaaaaa9: {"boot_time":"3m","created":"2027-01-30T19:00:56Z"}
  ami-0bbbbbbbbbbbbbbb0: {}
parameters:
  /amiroll/pins/cache/golden.web: "ami-0aaaaaaaaaaaaaaa0"
  /amiroll/pins/jobs/golden.web: "ami-0aaaaaaaaaaaaaaa0"
  /amiroll/pins/web/golden.web: "ami-0aaaaaaaaaaaaaaa0"
  /golden/db: "ami-0bbbbbbbbbbbbbbb0"
  /golden/web: "ami-0aaaaaaaaaaaaaaa0"
  /web/kind: "t3.small"
stacks:
  api: {"parameters":{"Image":"ami-0aaaaaaaaaaaaaaa0","Secret":"s3cret","Size":"3"},"template":"fixed-alb-heeds.json"}
  cache: {"parameters":{"Image":"/amiroll/pins/cache/golden.web","Secret":"s3cret","Size":"1"},"template":"ssm-classic-heeds.json"}
  mail: {"parameters":{"Image":"/golden/web","Secret":"s3cret","Size":"3"},"tags":{"team":"shop"},"template":"ssm-alb.json"}
groups:
  jobs: {"desired":3,"grace":"7m0s","health_check":"ELB","image":"resolve:ssm:/amiroll/pins/jobs/golden.web","load_balancers":["jobs"]}
  web: {"description":"made by Terraform","desired":1,"grace":"7m0s","health_check":"ELB","hooks":[{"answer_after":"2m","name":"drain","terminating":true}],"image":"ami-0aaaaaaaaaaaaaaa0","load_balancers":["web"],"version":"$Latest"}
policies:
  prod: {"bake":"2h","deadline":"7d","gate":{"reach_timeout":"4m","timeout":"8m"},"max_parallel":1,"overrides":{"web":{"alias":"/golden/web","edit_launch_templates":true}},"select":{"groups":["jobs","web"],"stacks":["api","cache","mail"]},"windows":[{"cron":"0 23 ? * TUE *","duration":"20m"}]}
latencies:
  idle-tick: "8h0m0s"
timeline:
  - {"after":"2h17m5s","set_capacity":{"desired":1,"group":"web"}}
  - {"after":"39h50m56s","update_group":{"group":"web","image":"ami-0aaaaaaaaaaaaaaa0"}}
  - {"after":"58h16m56s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa1"}}
  - {"after":"67h30m6s","set_capacity":{"desired":0,"group":"web"}}
  - {"after":"130h16m56s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa2"}}
  - {"after":"170h17m5s","set_capacity":{"desired":1,"group":"web"}}
  - {"after":"202h16m56s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa3"}}
  - {"after":"235h30m6s","set_capacity":{"desired":0,"group":"web"}}
  - {"after":"274h16m56s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa4"}}
  - {"after":"338h17m5s","set_capacity":{"desired":1,"group":"web"}}
  - {"after":"346h16m56s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa5"}}
  - {"after":"374h20m24s","update_group":{"group":"web","instance_type":"t3.medium"}}
  - {"after":"403h30m6s","set_capacity":{"desired":0,"group":"web"}}
  - {"after":"418h16m56s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa6"}}
  - {"after":"490h16m56s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa7"}}
  - {"after":"506h17m5s","set_capacity":{"desired":1,"group":"web"}}
  - {"after":"562h16m56s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa8"}}
  - {"after":"571h30m6s","set_capacity":{"desired":0,"group":"web"}}
  - {"after":"634h16m56s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa9"}}
