# A pattern loses its last image during a bake of two days. The deadline runs from then.
start: 2027-01-04T08:45:00Z
run_for: 672h0m0s
seed: 800949
images:
  ami-0aaaaaaaaaaaaaaa0: {}
  ami-0aaaaaaaaaaaaaaa1: {"boot_time":"3m","created":"2027-01-04T16:15:10Z","deprecated":"2027-01-05T05:00:37Z"}
  ami-0aaaaaaaaaaaaafff: {"created":"2027-01-06T17:02:54Z","owner":"444455556666"}
  ami-0bbbbbbbbbbbbbbb0: {}
parameters:
  /amiroll/pins/dev/golden.web: "ami-0aaaaaaaaaaaaaaa0"
  /amiroll/pins/qa/golden.web: "ami-0aaaaaaaaaaaaaaa0"
  /amiroll/pins/web/golden.web: "ami-0aaaaaaaaaaaaaaa0"
  /golden/db: "ami-0bbbbbbbbbbbbbbb0"
  /golden/web: "ami-0aaaaaaaaaaaaaaa0"
  /web/kind: "t3.small"
stacks:
  dev: {"nested":{"child.json":"id.json"},"parameters":{"Image":"/amiroll/pins/dev/golden.web","Secret":"s3cret","Size":"1"},"role":"arn:aws:iam::123456789012:role/deployer","tags":{"wave":"dev"},"template":"ssm-nested.json"}
  web: {"parameters":{"Image":"/amiroll/pins/web/golden.web","Secret":"s3cret","Size":"2"},"tags":{"wave":"web"},"template":"ssm-rolling-declared-mixed.json"}
groups:
  qa: {"desired":0,"image":"resolve:ssm:/amiroll/pins/qa/golden.web","warm_pool":{"max_prepared":0,"min":1,"state":"Running"}}
policies:
  dev: {"bake":"2d","gate":{"reach_timeout":"4m","timeout":"8m"},"image":{"name":"image-0aaaaaaa*","owners":["self"]},"max_parallel":1,"on_window_close":"stop","select":{"tags":{"wave":"dev"}},"windows":[{"cron":"0 5 ? * SUN,MON,TUE,WED,THU,FRI,SAT *","duration":"1h"}]}
  prod: {"after":["dev","qa"],"deadline":"12h","freezes":[{"from":"2027-01-15","until":"2027-01-16"}],"gate":{"reach_timeout":"4m","timeout":"8m"},"image":{"name":"image-0aaaaaaa*","owners":["self"]},"select":{"tags":{"wave":"web"}},"windows":[{"cron":"0 7 ? * SUN,MON,TUE,WED,THU,FRI,SAT *","duration":"1h"}]}
  qa: {"after":["dev"],"gate":{"reach_timeout":"4m","timeout":"8m"},"image":{"name":"image-0aaaaaaa*","owners":["self"]},"min_image_age":"2d","overrides":{"qa":{"alarms":["{workload}-5xx"],"gate":{"ready_command":"test -e /run/ready"}}},"select":{"groups":["qa"]},"windows":[{"cron":"0 17 ? * WED,SAT *","duration":"2h"}]}
latencies:
  idle-tick: "8h0m0s"
timeline:
  - {"after":"7h31m10s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa1"}}
  - {"after":"7h32m10s","set_image":{"id":"ami-0aaaaaaaaaaaaaaa0","state":"disabled"}}
  - {"after":"22h19m41s","fail_boots":{"for":"4m49s"}}
  - {"after":"56h20m8s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa0"}}
  - {"after":"56h27m44s","invoke":{"action":"pause","reason":"drill","stacks":["web"]}}
  - {"after":"84h41m41s","invoke":{"action":"cancel","reason":"drill","stacks":["dev"]}}
  - {"after":"142h48m15s","invoke":{"action":"resume","reason":"drill","stacks":["web"]}}
