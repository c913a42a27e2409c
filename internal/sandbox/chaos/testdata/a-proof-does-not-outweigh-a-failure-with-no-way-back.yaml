# A group that terminates first fails on a proved image, after its last good one was disabled.
start: 2027-01-04T08:45:00Z
run_for: 72h0m0s
seed: 2030425
images:
  ami-0aaaaaaaaaaaaaaa0: {}
  ami-0aaaaaaaaaaaaaaa1: {"boot_time":"3m","created":"2027-01-05T09:04:37Z"}
  ami-0bbbbbbbbbbbbbbb0: {}
parameters:
  /amiroll/pins/web/golden.web: "ami-0aaaaaaaaaaaaaaa0"
  /golden/db: "ami-0bbbbbbbbbbbbbbb0"
  /golden/web: "ami-0aaaaaaaaaaaaaaa0"
  /web/kind: "t3.small"
data_types:
  /amiroll/pins/web/golden.web: "aws:ec2:image"
stacks:
  quorum: {"parameters":{"Image":"/golden/web","Secret":"s3cret","Size":"1"},"tags":{"team":"shop"},"template":"ssm-twin.json"}
  web: {"parameters":{"Image":"/amiroll/pins/web/golden.web","Secret":"s3cret","Size":"1"},"template":"launch-rolling-twin-traffic-heeds.json"}
policies:
  prod: {"bake":"0s","gate":{"reach_timeout":"4m","timeout":"8m"},"select":{"stacks":["web"]},"windows":[{"cron":"0 3 ? * SUN,MON,TUE,WED,THU,FRI,SAT *","duration":"1h"}]}
  stateful: {"bake":"2m","gate":{"hold":"never","reach_timeout":"4m","timeout":"8m"},"refresh":{"monitoring_time":"20m","strategy":"terminate-first"},"select":{"stacks":["quorum"]},"windows":[{"cron":"0 3 ? * SUN,MON,TUE,WED,THU,FRI,SAT *","duration":"1h"}]}
latencies:
  idle-tick: "8h0m0s"
timeline:
  - {"after":"24h20m37s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa1"}}
  - {"after":"24h21m37s","set_image":{"id":"ami-0aaaaaaaaaaaaaaa0","state":"disabled"}}
  - {"after":"42h15m43s","fail_boots":{"for":"20m46s"}}
