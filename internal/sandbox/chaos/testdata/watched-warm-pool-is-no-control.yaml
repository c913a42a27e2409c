# A watched group's pooled instance gets no verdict, so the rollback does not wait for one.
start: 2027-01-04T08:45:00Z
run_for: 2h0m0s
seed: 500037
images:
  ami-0aaaaaaaaaaaaaaa0: {}
  ami-0aaaaaaaaaaaaaaa1: {"boot":"fails","boot_time":"3m","created":"2027-01-04T08:49:27Z"}
  ami-0bbbbbbbbbbbbbbb0: {}
parameters:
  /amiroll/pins/web/golden.web: "ami-0aaaaaaaaaaaaaaa0"
  /golden/db: "ami-0bbbbbbbbbbbbbbb0"
  /golden/web: "ami-0aaaaaaaaaaaaaaa0"
  /web/kind: "t3.small"
stacks:
  legacy: {"parameters":{"Image":"/golden/web","Secret":"s3cret","Size":"1"},"tags":{"wave":"legacy"},"template":"ssm.json"}
groups:
  web: {"boot_needs":["in-service"],"desired":2,"image":"ami-0aaaaaaaaaaaaaaa0","user_data":"script-opaque.txt","version":"$Default","warm_pool":{"max_prepared":0,"min":1,"state":"Running"}}
policies:
  first: {"alias":"/golden/web","bake":"5m","edit_launch_templates":true,"gate":{"reach_timeout":"4m","timeout":"8m"},"refresh":{"strategy":"terminate-first"},"select":{"except":["legacy"],"groups":["web"],"tags":{"wave":"legacy"}},"windows":[{"cron":"0 * * * ? *","duration":"5m"}]}
faults:
  crash: 0.005
  late_events: 0.3
  lose_answers: 0.1
  lose_events: 0.1
  short_pages: 0.6
  throttle: 0.2
  until: "2h0m0s"
timeline:
  - {"after":"5m27s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa1"}}
  - {"after":"5m41s","set_capacity":{"desired":3,"group":"web"}}
  - {"after":"15m35s","terminate":{"count":1,"group":"web"}}
  - {"after":"16m43s","set_capacity":{"desired":4,"group":"web"}}
  - {"after":"19m11s","fail_boots":{"for":"35m32s"}}
  - {"after":"32m2s","reboot":{"count":1,"group":"web"}}
  - {"after":"47m0s","outage":{"for":"20m","service":"ssm"}}
  - {"after":"48m0s","set_capacity":{"desired":3,"group":"web"}}
  - {"after":"1h15m4s","update_group":{"group":"web","image":"ami-0aaaaaaaaaaaaaaa0"}}
  - {"after":"1h18m0s","set_alarm":{"name":"web-5xx","state":"ALARM"}}
  - {"after":"1h18m51s","cancel_refresh":{"group":"web"}}
  - {"after":"1h20m8s","deny":{"actions":["cloudformation:ExecuteChangeSet"],"for":"1m46s"}}
  - {"after":"1h20m49s","update_group":{"group":"web","image":"ami-0aaaaaaaaaaaaaaa0"}}
  - {"after":"1h29m18s","set_capacity":{"desired":5,"group":"web"}}
  - {"after":"1h32m51s","set_capacity":{"desired":3,"group":"web"}}
  - {"after":"1h35m59s","set_alarm":{"name":"web-5xx","state":"OK"}}
  - {"after":"1h41m18s","set_capacity":{"desired":2,"group":"web"}}
