# The forecast missed that a policy alongside would take an older image, which this one then took too.
start: 2027-01-04T08:45:00Z
run_for: 120h0m0s
seed: 1500172
images:
  ami-0aaaaaaaaaaaaaaa0: {}
  ami-0aaaaaaaaaaaaaaa2: {"boot_time":"3m","created":"2027-01-05T23:07:49Z"}
  ami-0aaaaaaaaaaaaaaa3: {"boot_time":"3m","created":"2027-01-06T23:07:49Z"}
  ami-0bbbbbbbbbbbbbbb0: {}
parameters:
  /golden/db: "ami-0bbbbbbbbbbbbbbb0"
  /golden/web: "ami-0aaaaaaaaaaaaaaa0"
  /web/kind: "t3.small"
stacks:
  dev: {"parameters":{"Image":"/golden/web","Secret":"s3cret","Size":"1"},"template":"ssm-replacing-declared-dual.json"}
  qa: {"parameters":{"Desired":"1","Image":"/golden/web","Secret":"s3cret","Size":"1"},"role":"arn:aws:iam::123456789012:role/deployer","tags":{"team":"shop"},"template":"ssm-sized.json"}
  web: {"parameters":{"Image":"/golden/web","Secret":"s3cret","Size":"1"},"role":"arn:aws:iam::123456789012:role/deployer","template":"ssm.json"}
policies:
  dev: {"gate":{"reach_timeout":"4m","timeout":"8m"},"refresh":{"monitoring_time":"20m"},"select":{"stacks":["dev"]},"windows":[{"cron":"0 9 ? * TUE,FRI *","duration":"1h"}]}
  prod: {"after":["dev","qa"],"gate":{"reach_timeout":"4m","timeout":"8m"},"select":{"stacks":["web"]},"windows":[{"cron":"0 21 ? * SUN,MON,TUE,WED,THU,FRI,SAT *","duration":"2h"}]}
  qa: {"gate":{"reach_timeout":"4m","timeout":"8m"},"min_image_age":"2d","select":{"stacks":["qa"]},"windows":[{"cron":"0 7 ? * TUE,FRI *","duration":"2h"}]}
latencies:
  idle-tick: "5h0m0s"
timeline:
  - {"after":"60h36m8s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa2"}}
  - {"after":"62h23m49s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa3"}}
