# A replacing update's instances fail and are replaced before the roller has seen the update end.
start: 2027-01-04T08:45:00Z
run_for: 2h0m0s
seed: 1401328
images:
  ami-0aaaaaaaaaaaaaaa0: {}
  ami-0aaaaaaaaaaaaaaa1: {"boot_time":"40s","created":"2027-01-04T08:49:28Z"}
  ami-0bbbbbbbbbbbbbbb0: {}
parameters:
  /amiroll/pins/api/golden.web: "ami-0aaaaaaaaaaaaaaa0"
  /golden/db: "ami-0bbbbbbbbbbbbbbb0"
  /golden/web: "ami-0aaaaaaaaaaaaaaa0"
  /web/kind: "t3.small"
data_types:
  /amiroll/pins/api/golden.web: "aws:ec2:image"
stacks:
  api: {"parameters":{"Image":"/amiroll/pins/api/golden.web","Secret":"s3cret","Size":"1"},"template":"launch-signals.json"}
  web: {"parameters":{"Image":"ami-0aaaaaaaaaaaaaaa0","Secret":"s3cret","Size":"2"},"template":"id-replacing-classic-heeds.json"}
policies:
  first: {"alias":"/golden/web","bake":"0s","gate":{"on_degraded":"abandon","reach_timeout":"4m","timeout":"8m"},"refresh":{"checkpoint_delay":"2m","checkpoints":[50,100],"monitoring_time":"3m"},"select":{"stacks":["web"]},"windows":[{"cron":"0 * * * ? *","duration":"20m"}]}
  second: {"after":["first"],"bake":"2m","gate":{"mode":"off","reach_timeout":"4m","timeout":"8m"},"select":{"stacks":["api"]},"windows":[{"cron":"0 * * * ? *","duration":"20m"}]}
faults:
  crash: 0.005
  lose_answers: 0.1
  repeat_events: 0.6
  until: "2h0m0s"
timeline:
  - {"after":"5m28s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa1"}}
  - {"after":"17m29s","fail_targets":{"for":"5m12s"}}
  - {"after":"19m31s","fail_boots":{"for":"6m28s"}}
