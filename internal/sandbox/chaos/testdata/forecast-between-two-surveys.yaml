# Between two surveys a place in the queue seems near. Status shows no forecast that amiroll does not hold itself to.
start: 2027-01-04T08:45:00Z
run_for: 336h0m0s
seed: 820343
images:
  ami-0aaaaaaaaaaaaaa10: {"boot_time":"40s","created":"2027-01-13T09:57:41Z"}
  ami-0aaaaaaaaaaaaaa11: {"boot_time":"40s","created":"2027-01-14T09:57:41Z"}
  ami-0aaaaaaaaaaaaaa12: {"boot_time":"40s","created":"2027-01-15T09:57:41Z","serves":false}
  ami-0aaaaaaaaaaaaaa13: {"boot_time":"40s","created":"2027-01-16T09:57:41Z"}
  ami-0aaaaaaaaaaaaaa14: {"boot_time":"40s","created":"2027-01-17T09:57:41Z"}
  ami-0aaaaaaaaaaaaaaa0: {}
  ami-0aaaaaaaaaaaaaaa1: {"boot_time":"40s","created":"2027-01-04T09:57:41Z"}
  ami-0aaaaaaaaaaaaaaa2: {"boot_time":"40s","created":"2027-01-05T09:57:41Z"}
  ami-0aaaaaaaaaaaaaaa3: {"boot_time":"40s","created":"2027-01-06T09:57:41Z"}
  ami-0aaaaaaaaaaaaaaa4: {"boot":"fails","boot_time":"30s","created":"2027-01-07T09:57:41Z"}
  ami-0aaaaaaaaaaaaaaa5: {"boot_time":"40s","created":"2027-01-08T09:57:41Z"}
  ami-0aaaaaaaaaaaaaaa6: {"boot_time":"40s","created":"2027-01-09T09:57:41Z"}
  ami-0aaaaaaaaaaaaaaa7: {"boot_time":"40s","created":"2027-01-10T09:57:41Z"}
  ami-0aaaaaaaaaaaaaaa8: {"boot_time":"40s","created":"2027-01-11T09:57:41Z"}
  ami-0aaaaaaaaaaaaaaa9: {"boot_time":"40s","created":"2027-01-12T09:57:41Z"}
  ami-0bbbbbbbbbbbbbbb0: {}
parameters:
  /amiroll/pins/api/golden.web: "ami-0aaaaaaaaaaaaaaa0"
  /amiroll/pins/jobs/golden.web: "ami-0aaaaaaaaaaaaaaa0"
  /amiroll/pins/mail/golden.web: "ami-0aaaaaaaaaaaaaaa0"
  /amiroll/pins/web/golden.web: "ami-0aaaaaaaaaaaaaaa0"
  /golden/db: "ami-0bbbbbbbbbbbbbbb0"
  /golden/web: "ami-0aaaaaaaaaaaaaaa0"
  /web/kind: "t3.small"
data_types:
  /amiroll/pins/mail/golden.web: "aws:ec2:image"
stacks:
  api: {"parameters":{"Desired":"1","Image":"/amiroll/pins/api/golden.web","Secret":"s3cret","Size":"1"},"template":"ssm-sized.json"}
  cache: {"parameters":{"Image":"/golden/web","Secret":"s3cret","Size":"3"},"template":"ssm-rolling-mixed-alb-heeds.json"}
  jobs: {"fails_on":["ami-0aaaaaaaaaaaaaaa2","ami-0aaaaaaaaaaaaaaa3","ami-0aaaaaaaaaaaaaaa4","ami-0aaaaaaaaaaaaaaa5","ami-0aaaaaaaaaaaaaaa6","ami-0aaaaaaaaaaaaaaa7","ami-0aaaaaaaaaaaaaaa8","ami-0aaaaaaaaaaaaaaa9","ami-0aaaaaaaaaaaaaa10"],"parameters":{"Desired":"0","Image":"/amiroll/pins/jobs/golden.web","Secret":"s3cret","Size":"0"},"template":"ssm-classic-sized.json"}
  legacy: {"parameters":{"Image":"/golden/web","Secret":"s3cret","Size":"1"},"tags":{"wave":"legacy"},"template":"ssm.json"}
  mail: {"parameters":{"Image":"/amiroll/pins/mail/golden.web","Secret":"s3cret","Size":"0"},"template":"launch-warm-traffic.json"}
  web: {"parameters":{"Image":"/amiroll/pins/web/golden.web","Secret":"s3cret","Size":"1"},"role":"arn:aws:iam::123456789012:role/deployer","template":"ssm-traffic-heeds.json"}
policies:
  prod: {"gate":{"reach_timeout":"4m","timeout":"8m"},"keep_capacity":true,"max_parallel":1,"select":{"except":["legacy"],"stacks":["api","cache","jobs","mail","web"],"tags":{"wave":"legacy"}},"windows":[{"cron":"0 1 ? * SUN,MON,TUE,WED,THU,FRI,SAT *","duration":"20m"}]}
latencies:
  idle-tick: "5h0m0s"
timeline:
  - {"after":"5m45s","set_capacity":{"desired":2,"logical_id":"Group","stack":"api"}}
  - {"after":"13m34s","set_capacity":{"desired":2,"logical_id":"Group","stack":"jobs"}}
  - {"after":"1h13m41s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa1"}}
  - {"after":"2h21m5s","update_stack":{"name":"web","parameters":{"Note":"deploy 0"}}}
  - {"after":"17h9m22s","update_stack":{"name":"api","parameters":{"Note":"deploy 0"}}}
  - {"after":"21h4m22s","set_capacity":{"desired":1,"logical_id":"Group","stack":"api"}}
  - {"after":"25h13m41s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa2"}}
  - {"after":"26h21m5s","update_stack":{"name":"web","parameters":{"Note":"deploy 1"}}}
  - {"after":"41h9m22s","update_stack":{"name":"api","parameters":{"Note":"deploy 1"}}}
  - {"after":"49h13m41s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa3"}}
  - {"after":"50h21m5s","update_stack":{"name":"web","parameters":{"Note":"deploy 2"}}}
  - {"after":"65h9m22s","update_stack":{"name":"api","parameters":{"Note":"deploy 2"}}}
  - {"after":"73h13m41s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa4"}}
  - {"after":"73h31m46s","update_stack":{"name":"mail","parameters":{"Note":"deploy 3"}}}
  - {"after":"74h21m5s","update_stack":{"name":"web","parameters":{"Note":"deploy 3"}}}
  - {"after":"89h9m22s","update_stack":{"name":"api","parameters":{"Note":"deploy 3"}}}
  - {"after":"97h13m41s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa5"}}
  - {"after":"98h21m5s","update_stack":{"name":"web","parameters":{"Note":"deploy 4"}}}
  - {"after":"113h9m22s","update_stack":{"name":"api","parameters":{"Note":"deploy 4"}}}
  - {"after":"121h13m41s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa6"}}
  - {"after":"122h21m5s","update_stack":{"name":"web","parameters":{"Note":"deploy 5"}}}
  - {"after":"137h9m22s","update_stack":{"name":"api","parameters":{"Note":"deploy 5"}}}
  - {"after":"145h13m41s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa7"}}
  - {"after":"146h21m5s","update_stack":{"name":"web","parameters":{"Note":"deploy 6"}}}
  - {"after":"160h18m33s","fail_boots":{"for":"38m1s"}}
  - {"after":"161h9m22s","update_stack":{"name":"api","parameters":{"Note":"deploy 6"}}}
  - {"after":"169h13m41s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa8"}}
  - {"after":"170h21m5s","update_stack":{"name":"web","parameters":{"Note":"deploy 7"}}}
  - {"after":"177h57m15s","set_capacity":{"desired":4,"logical_id":"Group","stack":"api"}}
  - {"after":"185h9m22s","update_stack":{"name":"api","parameters":{"Note":"deploy 7"}}}
  - {"after":"193h13m41s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa9"}}
  - {"after":"194h21m5s","update_stack":{"name":"web","parameters":{"Note":"deploy 8"}}}
  - {"after":"208h16m21s","outage":{"for":"22m38s","service":"ssm"}}
  - {"after":"208h27m8s","set_capacity":{"desired":1,"logical_id":"Group","stack":"jobs"}}
  - {"after":"209h9m22s","update_stack":{"name":"api","parameters":{"Note":"deploy 8"}}}
  - {"after":"217h13m41s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaa10"}}
  - {"after":"218h21m5s","update_stack":{"name":"web","parameters":{"Note":"deploy 9"}}}
  - {"after":"233h9m22s","update_stack":{"name":"api","parameters":{"Note":"deploy 9"}}}
  - {"after":"241h13m41s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaa11"}}
  - {"after":"241h31m46s","update_stack":{"name":"mail","parameters":{"Note":"deploy 10"}}}
  - {"after":"242h21m5s","update_stack":{"name":"web","parameters":{"Note":"deploy 10"}}}
  - {"after":"257h9m22s","update_stack":{"name":"api","parameters":{"Note":"deploy 10"}}}
  - {"after":"265h13m41s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaa12"}}
  - {"after":"266h21m5s","update_stack":{"name":"web","parameters":{"Note":"deploy 11"}}}
  - {"after":"280h15m15s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaa11"}}
  - {"after":"281h9m22s","update_stack":{"name":"api","parameters":{"Note":"deploy 11"}}}
  - {"after":"289h13m41s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaa13"}}
  - {"after":"290h21m5s","update_stack":{"name":"web","parameters":{"Note":"deploy 12"}}}
  - {"after":"304h15m1s","outage":{"for":"2h32m31s","service":"sns"}}
  - {"after":"304h15m31s","fail_boots":{"for":"11m44s"}}
  - {"after":"305h9m22s","update_stack":{"name":"api","parameters":{"Note":"deploy 12"}}}
  - {"after":"313h13m41s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaa14"}}
  - {"after":"314h21m5s","update_stack":{"name":"web","parameters":{"Note":"deploy 13"}}}
  - {"after":"329h9m22s","update_stack":{"name":"api","parameters":{"Note":"deploy 13"}}}
