# A boot is refused in service while its rollout is stopping. It blames no image, and is undone all the same.
start: 2027-01-04T08:45:00Z
run_for: 2h0m0s
seed: 800932
images:
  ami-0aaaaaaaaaaaaaaa0: {}
  ami-0aaaaaaaaaaaaaaa1: {"boot":"hangs","boot_time":"3m","created":"2027-01-04T08:45:01Z"}
  ami-0bbbbbbbbbbbbbbb0: {}
parameters:
  /amiroll/pins/api/golden.web: "ami-0aaaaaaaaaaaaaaa0"
  /amiroll/pins/web/golden.web: "ami-0aaaaaaaaaaaaaaa0"
  /golden/db: "ami-0bbbbbbbbbbbbbbb0"
  /golden/web: "ami-0aaaaaaaaaaaaaaa0"
  /web/kind: "t3.small"
data_types:
  /amiroll/pins/api/golden.web: "aws:ec2:image"
stacks:
  api: {"parameters":{"Image":"/amiroll/pins/api/golden.web","Secret":"s3cret","Size":"2"},"template":"launch-hook-declared-keep50.json"}
  legacy: {"parameters":{"Image":"/golden/web","Secret":"s3cret","Size":"1"},"role":"arn:aws:iam::123456789012:role/deployer","tags":{"wave":"legacy"},"template":"ssm.json"}
  web: {"parameters":{"Image":"/amiroll/pins/web/golden.web","Secret":"s3cret","Size":"2"},"tags":{"wave":"web"},"template":"ssm-declared-mixed-kind-keep90.json"}
policies:
  first: {"alarms":["{workload}-5xx"],"bake":"0s","gate":{"max_failures":1,"on_degraded":"abandon","reach_timeout":"4m","timeout":"8m"},"on_window_close":"stop","overrides":{"web":{"gate":{"enforce":false}}},"select":{"tags":{"wave":"web"}},"windows":[{"cron":"0 * * * ? *","duration":"20m"}]}
  second: {"bake":"10m","gate":{"hold":"never","reach_timeout":"4m","timeout":"8m"},"max_parallel":1,"on_window_close":"stop","select":{"except":["legacy"],"stacks":["api"],"tags":{"wave":"legacy"}},"windows":[{"cron":"0 * * * ? *","duration":"55m"}]}
faults:
  late_events: 0.1
  lose_events: 0.6
  repeat_events: 0.1
  throttle: 0.2
  until: "2h0m0s"
latencies:
  stale-read: "20s"
timeline:
  - {"after":"1m1s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa1"}}
  - {"after":"15m31s","capacity_shortage":{"for":"51s"}}
  - {"after":"20m52s","suspend":{"logical_id":"Group","processes":["Terminate"],"stack":"web"}}
  - {"after":"20m57s","update_stack":{"name":"api","parameters":{"Note":"edit 1"}}}
  - {"after":"22m4s","resume":{"logical_id":"Group","processes":["Terminate"],"stack":"web"}}
  - {"after":"1h18m32s","update_stack":{"name":"api","parameters":{"Note":"edit 2"}}}
