# The alias moves to a second bad image while the first fails. Its one failed instance does not make it the last good image.
start: 2027-01-04T08:45:00Z
run_for: 2h0m0s
seed: 713010
images:
  ami-0aaaaaaaaaaaaaaa0: {}
  ami-0aaaaaaaaaaaaaaa1: {"boot":"fails","boot_time":"40s","created":"2027-01-04T08:52:58Z"}
  ami-0aaaaaaaaaaaaaaa2: {"boot":"fails","boot_time":"40s","created":"2027-01-04T09:16:23Z"}
  ami-0aaaaaaaaaaaaaaa3: {"boot_time":"40s","created":"2027-01-04T10:43:00Z"}
  ami-0bbbbbbbbbbbbbbb0: {}
parameters:
  /amiroll/pins/api/golden.web: "ami-0aaaaaaaaaaaaaaa0"
  /amiroll/pins/web/golden.web: "ami-0aaaaaaaaaaaaaaa0"
  /golden/db: "ami-0bbbbbbbbbbbbbbb0"
  /golden/web: "ami-0aaaaaaaaaaaaaaa0"
  /web/kind: "t3.small"
groups:
  api: {"desired":2,"image":"ami-0aaaaaaaaaaaaaaa0","maintenance":{"max_healthy":100,"min_healthy":50},"snapshots":{"/dev/sdf":"snap-0123456789abcdef0"},"version":"$Latest"}
  jobs: {"desired":2,"fails_on":["ami-0aaaaaaaaaaaaaaa1"],"image":"resolve:ssm:/golden/web","maintenance":{"max_healthy":100,"min_healthy":50}}
  web: {"desired":2,"image":"resolve:ssm:/amiroll/pins/web/golden.web","maintenance":{"max_healthy":100,"min_healthy":0},"user_data":"script-cfnsignal.txt"}
policies:
  first: {"bake":"2m","gate":{"reach_timeout":"4m","timeout":"8m"},"select":{"groups":["web"]},"windows":[{"cron":"0 * * * ? *","duration":"5m"}]}
  second: {"alarms":["{workload}-5xx"],"alias":"/golden/web","bake":"2m","gate":{"reach_timeout":"4m","timeout":"8m","when_blind":"abandon"},"overrides":{"jobs":{"gate":{"hold":"never"}}},"select":{"groups":["api","jobs"]},"windows":[{"cron":"0 * * * ? *","duration":"55m"}]}
faults:
  crash: 0.02
  late_events: 0.3
  repeat_events: 0.6
  short_pages: 0.1
  stale_reads: 0.3
  until: "2h0m0s"
latencies:
  stale-read: "10s"
timeline:
  - {"after":"8m58s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa1"}}
  - {"after":"16m42s","set_capacity":{"desired":3,"group":"web"}}
  - {"after":"17m12s","invoke":{"action":"release","image":"ami-0aaaaaaaaaaaaaaa3","reason":"drill"}}
  - {"after":"19m36s","update_group":{"group":"api","image":"ami-0aaaaaaaaaaaaaaa1"}}
  - {"after":"24m44s","update_group":{"group":"api","image":"ami-0aaaaaaaaaaaaaaa1"}}
  - {"after":"32m23s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa2"}}
  - {"after":"1h45m46s","set_capacity":{"desired":4,"group":"web"}}
  - {"after":"1h59m0s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa3"}}
