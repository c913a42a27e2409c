# A deploy brings scripts that rule a hook out, launches nothing, and rolls back. Status follows within a survey.
start: 2027-01-04T08:45:00Z
run_for: 2h0m0s
seed: 821240
images:
  ami-0aaaaaaaaaaaaaaa0: {}
  ami-0aaaaaaaaaaaaaaa1: {"architecture":"arm64","boot_time":"30s","created":"2027-01-04T08:57:41Z"}
  ami-0bbbbbbbbbbbbbbb0: {}
parameters:
  /golden/db: "ami-0bbbbbbbbbbbbbbb0"
  /golden/web: "ami-0aaaaaaaaaaaaaaa0"
  /web/kind: "t3.small"
stacks:
  web: {"parameters":{"Image":"/golden/web","Secret":"s3cret","Size":"1"},"role":"arn:aws:iam::123456789012:role/deployer","template":"ssm-signals.json"}
policies:
  first: {"bake":"0s","gate":{"reach_timeout":"4m","timeout":"8m"},"max_parallel":1,"select":{"stacks":["web"]},"windows":[{"cron":"0 * * * ? *","duration":"55m"}]}
faults:
  crash: 0.002
  lose_answers: 0.02
  lose_events: 0.1
  repeat_events: 0.6
  stale_reads: 0.1
  until: "2h0m0s"
latencies:
  stale-read: "20s"
timeline:
  - {"after":"13m41s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa1"}}
  - {"after":"15m11s","invoke":{"action":"quarantine","image":"ami-0aaaaaaaaaaaaaaa1","reason":"drill"}}
  - {"after":"19m36s","set_alarm":{"name":"web-5xx","state":"ALARM"}}
  - {"after":"20m47s","start_refresh":{"logical_id":"Group","stack":"web"}}
  - {"after":"21m21s","set_capacity":{"desired":2,"logical_id":"Group","stack":"web"}}
  - {"after":"21m31s","set_alarm":{"name":"web-5xx","state":"OK"}}
  - {"after":"21m43s","invoke":{"action":"quarantine","image":"ami-0aaaaaaaaaaaaaaa1","reason":"drill"}}
  - {"after":"51m19s","set_capacity":{"desired":3,"logical_id":"Group","stack":"web"}}
  - {"after":"1h15m35s","set_standby":{"count":1,"logical_id":"Group","stack":"web"}}
  - {"after":"1h15m40s","update_stack":{"boot_needs":["in-service","stack-operation"],"name":"web","template":"ssm-signals-gzip-waiter-opaque.json"}}
  - {"after":"1h35m17s","reboot":{"count":3,"logical_id":"Group","stack":"web"}}
  - {"after":"1h59m59s","set_standby":{"count":0,"logical_id":"Group","stack":"web"}}
