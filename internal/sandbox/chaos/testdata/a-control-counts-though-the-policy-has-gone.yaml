# The control boot fails, and the policy is removed before the next look.
start: 2027-01-04T08:45:00Z
run_for: 2h0m0s
seed: 1022257
images:
  ami-0aaaaaaaaaaaaaaa0: {}
  ami-0aaaaaaaaaaaaaaa1: {"boot_time":"40s","created":"2027-01-04T08:56:13Z"}
  ami-0bbbbbbbbbbbbbbb0: {}
parameters:
  /amiroll/pins/web/golden.web: "ami-0aaaaaaaaaaaaaaa0"
  /golden/db: "ami-0bbbbbbbbbbbbbbb0"
  /golden/web: "ami-0aaaaaaaaaaaaaaa0"
  /web/kind: "t3.small"
stacks:
  legacy: {"parameters":{"Image":"/golden/web","Secret":"s3cret","Size":"1"},"tags":{"wave":"legacy"},"template":"ssm.json"}
groups:
  web: {"boot_needs":["no-hook"],"desired":2,"image":"resolve:ssm:/amiroll/pins/web/golden.web","user_data":"mime-opaque.txt","warm_pool":{"max_prepared":0,"min":1,"state":"Running"}}
policies:
  first: {"alarms":["{workload}-5xx"],"bake":"5m","gate":{"mode":"report","reach_timeout":"4m","timeout":"8m","when_blind":"abandon"},"refresh":{"max_healthy":200},"select":{"except":["legacy"],"groups":["web"],"tags":{"wave":"legacy"}},"windows":[{"cron":"0 * * * ? *","duration":"40m"}]}
faults:
  late_events: 0.1
  lose_answers: 0.02
  repeat_events: 0.6
  short_pages: 0.1
  throttle: 0.4
  until: "2h0m0s"
timeline:
  - {"after":"12m13s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa1"}}
  - {"after":"14m27s","set_capacity":{"desired":3,"group":"web"}}
  - {"after":"15m5s","set_capacity":{"desired":3,"group":"web"}}
  - {"after":"16m47s","cancel_refresh":{"group":"web"}}
  - {"after":"16m50s","outage":{"for":"33m27s","service":"gate"}}
  - {"after":"21m41s","set_capacity":{"desired":4,"group":"web"}}
  - {"after":"56m57s","remove_policy":{"name":"first"}}
  - {"after":"1h12m35s","set_policy":{"name":"first","policy":{"alarms":["{workload}-5xx"],"bake":"5m","gate":{"mode":"report","reach_timeout":"4m","timeout":"8m","when_blind":"abandon"},"refresh":{"max_healthy":200},"select":{"except":["legacy"],"groups":["web"],"tags":{"wave":"legacy"}},"windows":[{"cron":"0 * * * ? *","duration":"40m"}]}}}
  - {"after":"1h15m40s","set_capacity":{"desired":3,"group":"web"}}
  - {"after":"1h59m59s","set_capacity":{"desired":2,"group":"web"}}
