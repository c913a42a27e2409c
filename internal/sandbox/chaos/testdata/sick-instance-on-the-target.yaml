# A group that reads its alias has an instance of the target that failed its boot before the rollout.
start: 2027-01-04T08:45:00Z
run_for: 2h0m0s
seed: 134
images:
  ami-0aaaaaaaaaaaaaaa0: {}
  ami-0aaaaaaaaaaaaaaa1: {"boot_time":"30s","created":"2027-01-04T08:51:39Z"}
  ami-0bbbbbbbbbbbbbbb0: {}
parameters:
  /golden/db: "ami-0bbbbbbbbbbbbbbb0"
  /golden/web: "ami-0aaaaaaaaaaaaaaa0"
  /web/kind: "t3.small"
groups:
  web: {"desired":2,"image":"resolve:ssm:/golden/web","maintenance":{"max_healthy":100,"min_healthy":0},"target_groups":["web"],"user_data":"cloudconfig-protect-cfnsignal.txt"}
policies:
  first: {"alarms":["{workload}-5xx"],"bake":"10m","gate":{"reach_timeout":"4m","timeout":"8m","when_blind":"abandon"},"order":["web","api","jobs"],"select":{"groups":["web","api"],"stacks":["jobs"]},"windows":[{"cron":"0 * * * ? *","duration":"5m"}]}
faults:
  crash: 0.02
  repeat_events: 0.1
  throttle: 0.05
  until: "2h0m0s"
timeline:
  - {"after":"7m39s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa1"}}
  - {"after":"17m28s","fail_boots":{"for":"5m38s"}}
  - {"after":"21m22s","set_capacity":{"desired":3,"group":"web"}}
