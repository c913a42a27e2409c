# Neither image boots under an inline hook, so the rollback fails too. The workload rests, and asks for a person.
start: 2027-01-04T08:45:00Z
run_for: 2h0m0s
seed: 800040
images:
  ami-0aaaaaaaaaaaaaaa0: {}
  ami-0aaaaaaaaaaaaaaa1: {"boot":"degraded","boot_time":"90s","created":"2027-01-04T08:48:12Z"}
  ami-0bbbbbbbbbbbbbbb0: {}
parameters:
  /amiroll/pins/api/golden.web: "ami-0aaaaaaaaaaaaaaa0"
  /golden/db: "ami-0bbbbbbbbbbbbbbb0"
  /golden/web: "ami-0aaaaaaaaaaaaaaa0"
  /web/kind: "t3.small"
stacks:
  api: {"parameters":{"Desired":"2","Image":"/amiroll/pins/api/golden.web","Secret":"s3cret","Size":"2"},"template":"ssm-replacing-script-waiter-sized.json"}
  jobs: {"parameters":{"Image":"ami-0aaaaaaaaaaaaaaa0","Secret":"s3cret","Size":"0"},"template":"id-rolling.json"}
  web: {"parameters":{"Image":"ami-0aaaaaaaaaaaaaaa0","Secret":"s3cret","Size":"2"},"template":"id-hook-declared.json"}
policies:
  first: {"alarms":["{workload}-5xx"],"alias":"/golden/web","bake":"0s","gate":{"mode":"report","reach_timeout":"4m","timeout":"8m"},"keep_capacity":true,"order":["web","api","jobs"],"refresh":{"checkpoint_delay":"2m","checkpoints":[50,100]},"select":{"stacks":["web","api","jobs"]},"windows":[{"cron":"0 * * * ? *","duration":"55m"}]}
faults:
  late_events: 0.6
  lose_answers: 0.1
  lose_events: 0.6
  throttle: 0.4
  until: "2h0m0s"
timeline:
  - {"after":"4m12s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa1"}}
  - {"after":"5m16s","set_capacity":{"desired":4,"logical_id":"Group","stack":"api"}}
  - {"after":"17m52s","set_alarm":{"name":"api-5xx","state":"ALARM"}}
  - {"after":"18m36s","set_capacity":{"desired":3,"logical_id":"Group","stack":"api"}}
  - {"after":"20m16s","set_capacity":{"desired":3,"logical_id":"Group","stack":"web"}}
  - {"after":"20m38s","update_stack":{"boot_needs":["no-hook"],"name":"web","template":"id-hook-declared-script-opaque.json"}}
  - {"after":"22m6s","set_capacity":{"desired":5,"logical_id":"Group","stack":"api"}}
  - {"after":"27m50s","set_alarm":{"name":"api-5xx","state":"OK"}}
  - {"after":"1h11m18s","set_capacity":{"desired":4,"logical_id":"Group","stack":"api"}}
