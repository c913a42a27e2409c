# A stale read lacked two launches that awaited their verdicts, and they were never asked about.
start: 2027-01-04T08:45:00Z
run_for: 2h0m0s
seed: 1501656
images:
  ami-0aaaaaaaaaaaaaaa0: {}
  ami-0aaaaaaaaaaaaaaa1: {"boot":"fails","boot_time":"3m","created":"2027-01-04T08:53:30Z"}
  ami-0aaaaaaaaaaaaaaa2: {"boot_time":"3m","created":"2027-01-04T09:16:20Z"}
  ami-0bbbbbbbbbbbbbbb0: {}
parameters:
  /golden/db: "ami-0bbbbbbbbbbbbbbb0"
  /golden/web: "ami-0aaaaaaaaaaaaaaa0"
  /web/kind: "t3.small"
stacks:
  jobs: {"parameters":{"Image":"/golden/web","Secret":"s3cret","Size":"2"},"tags":{"wave":"api"},"template":"ssm-signals-hook-declared.json"}
  web: {"parameters":{"Image":"ami-0aaaaaaaaaaaaaaa0","Secret":"s3cret","Size":"1"},"role":"arn:aws:iam::123456789012:role/deployer","template":"id.json"}
groups:
  api: {"desired":2,"image":"resolve:ssm:/golden/web","tags":{"wave":"api"}}
policies:
  first: {"alias":"/golden/web","bake":"2m","gate":{"reach_timeout":"4m","timeout":"8m"},"overrides":{"web":{"accept":["declared-capacity"],"alarms":[],"gate":{"on_degraded":"abandon","when_blind":"abandon"},"refresh":{"max_healthy":200,"min_healthy":100}}},"select":{"stacks":["web"]},"windows":[{"cron":"0 * * * ? *","duration":"20m"}]}
  second: {"after":["first"],"alarms":["{workload}-5xx"],"bake":"5m","gate":{"hold":"never","reach_timeout":"4m","timeout":"8m"},"select":{"tags":{"wave":"api"}},"windows":[{"cron":"0 * * * ? *","duration":"5m"}]}
faults:
  crash: 0.005
  lose_answers: 0.1
  lose_events: 0.6
  repeat_events: 0.3
  stale_reads: 0.6
  timeout: 0.005
  until: "2h0m0s"
timeline:
  - {"after":"40s","set_capacity":{"desired":4,"group":"api"}}
  - {"after":"9m30s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa1"}}
  - {"after":"32m20s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa2"}}
  - {"after":"43m41s","start_refresh":{"group":"api"}}
