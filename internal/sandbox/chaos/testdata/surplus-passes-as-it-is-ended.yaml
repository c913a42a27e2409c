# A held instance passed, and took an old one's place, between the read and its termination as surplus.
start: 2027-01-04T08:45:00Z
run_for: 2h0m0s
seed: 2030634
images:
  ami-0aaaaaaaaaaaaaaa0: {}
  ami-0aaaaaaaaaaaaaaa1: {"boot_time":"3m","created":"2027-01-04T08:52:21Z"}
  ami-0bbbbbbbbbbbbbbb0: {}
parameters:
  /amiroll/pins/unselected/golden.web: "ami-0aaaaaaaaaaaaaaa0"
  /amiroll/pins/web/golden.web: "ami-0aaaaaaaaaaaaaaa0"
  /golden/db: "ami-0bbbbbbbbbbbbbbb0"
  /golden/web: "ami-0aaaaaaaaaaaaaaa0"
  /web/kind: "t3.small"
stacks:
  unselected: {"parameters":{"Image":"/amiroll/pins/unselected/golden.web","Secret":"s3cret","Size":"1"},"role":"arn:aws:iam::123456789012:role/deployer","tags":{"team":"shop"},"template":"ssm.json"}
groups:
  web: {"desired":1,"hooks":[{"answer_after":"2m","name":"drain","terminating":true}],"image":"resolve:ssm:/amiroll/pins/web/golden.web","warm_pool":{"max_prepared":0,"min":1}}
policies:
  first: {"alarms":["{workload}-5xx"],"bake":"5m","gate":{"reach_timeout":"4m","timeout":"8m"},"select":{"groups":["web"]},"windows":[{"cron":"0 * * * ? *","duration":"40m"}]}
faults:
  late_events: 0.1
  lose_answers: 0.1
  repeat_events: 0.1
  short_pages: 0.3
  stale_reads: 0.1
  throttle: 0.2
  until: "2h0m0s"
timeline:
  - {"after":"8m21s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa1"}}
  - {"after":"19m40s","invoke":{"action":"rollback","all":true,"reason":"drill"}}
