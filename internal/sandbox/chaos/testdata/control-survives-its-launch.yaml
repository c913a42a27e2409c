# A control that survives its launch has done better than instances that die at theirs, however its boot goes.
start: 2027-01-04T08:45:00Z
run_for: 2h0m0s
seed: 712023
images:
  ami-0aaaaaaaaaaaaaaa0: {}
  ami-0aaaaaaaaaaaaaaa1: {"boot_time":"90s","created":"2027-01-04T08:58:23Z","launches":false}
  ami-0aaaaaaaaaaaaaaa2: {"boot_time":"40s","created":"2027-01-04T10:43:00Z","launches":false}
  ami-0bbbbbbbbbbbbbbb0: {}
parameters:
  /golden/db: "ami-0bbbbbbbbbbbbbbb0"
  /golden/web: "ami-0aaaaaaaaaaaaaaa0"
  /web/kind: "t3.small"
stacks:
  web: {"parameters":{"Image":"/golden/web","Secret":"s3cret","Size":"2"},"role":"arn:aws:iam::123456789012:role/deployer","template":"ssm-warm-keep50.json"}
policies:
  first: {"bake":"5m","gate":{"reach_timeout":"4m","timeout":"8m"},"refresh":{"checkpoint_delay":"2m","checkpoints":[50,100]},"select":{"stacks":["web"]},"windows":[{"cron":"0 * * * ? *","duration":"5m"}]}
faults:
  crash: 0.002
  lose_answers: 0.1
  lose_events: 0.6
  short_pages: 0.1
  until: "2h0m0s"
timeline:
  - {"after":"14m23s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa1"}}
  - {"after":"15m37s","fail_boots":{"for":"8m46s"}}
  - {"after":"1h10m39s","set_parameter":{"name":"/web/kind","value":"m5.large"}}
  - {"after":"1h17m28s","fail_launches":{"because":"disabled-key","for":"6m37s"}}
  - {"after":"1h59m0s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa2"}}
