# A launch that is only being held does not make the group one that can try an image which has failed elsewhere.
start: 2027-01-04T08:45:00Z
run_for: 2h0m0s
seed: 801345
images:
  ami-0aaaaaaaaaaaaaaa0: {}
  ami-0aaaaaaaaaaaaaaa1: {"boot_time":"30s","created":"2027-01-04T08:53:49Z"}
  ami-0aaaaaaaaaaaaaaa2: {"boot":"degraded","boot_time":"90s","created":"2027-01-04T09:56:56Z"}
  ami-0bbbbbbbbbbbbbbb0: {}
parameters:
  /amiroll/pins/node-c/golden.web: "ami-0aaaaaaaaaaaaaaa0"
  /amiroll/pins/web/golden.web: "ami-0aaaaaaaaaaaaaaa0"
  /golden/db: "ami-0bbbbbbbbbbbbbbb0"
  /golden/web: "ami-0aaaaaaaaaaaaaaa0"
  /web/kind: "t3.small"
data_types:
  /amiroll/pins/web/golden.web: "aws:ec2:image"
stacks:
  api: {"boot_needs":["in-service","stack-operation"],"parameters":{"Image":"/golden/web","Secret":"s3cret","Size":"0"},"tags":{"team":"shop"},"template":"ssm-hook-mime-opaque-cfnsignal.json"}
  node-a: {"parameters":{"Image":"/golden/web","Secret":"s3cret","Size":"1"},"template":"ssm.json"}
  node-b: {"parameters":{"Image":"/golden/web","Secret":"s3cret","Size":"1"},"template":"ssm.json"}
  node-c: {"parameters":{"Image":"/amiroll/pins/node-c/golden.web","Secret":"s3cret","Size":"1"},"template":"ssm.json"}
  web: {"parameters":{"Desired":"3","Image":"/amiroll/pins/web/golden.web","Secret":"s3cret","Size":"3"},"role":"arn:aws:iam::123456789012:role/deployer","template":"launch-sized.json"}
policies:
  first: {"bake":"10m","freezes":[{"from":"2027-01-04","reason":"a sale","timezone":"Pacific/Kiritimati","until":"2027-01-04"}],"gate":{"max_failures":3,"on_degraded":"abandon","reach_timeout":"4m","timeout":"8m"},"select":{"stacks":["web","api"]},"windows":[{"cron":"0 * * * ? *","duration":"40m"}]}
  stateful: {"bake":"10m","gate":{"reach_timeout":"4m","timeout":"8m"},"order":["node-c","node-a","node-b"],"refresh":{"strategy":"terminate-first"},"select":{"stacks":["node-a","node-b","node-c"]},"windows":[{"cron":"0 * * * ? *","duration":"40m"}]}
timeline:
  - {"after":"4m49s","set_capacity":{"desired":4,"logical_id":"Group","stack":"web"}}
  - {"after":"9m49s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa1"}}
  - {"after":"15m52s","set_alarm":{"name":"web-5xx","state":"ALARM"}}
  - {"after":"17m51s","set_alarm":{"name":"web-5xx","state":"OK"}}
  - {"after":"19m36s","invoke":{"action":"release","image":"ami-0aaaaaaaaaaaaaaa1","reason":"drill"}}
  - {"after":"20m5s","set_capacity":{"desired":1,"logical_id":"Group","stack":"api"}}
  - {"after":"20m14s","terminate":{"count":1,"logical_id":"Group","stack":"node-c"}}
  - {"after":"20m35s","set_capacity":{"desired":3,"logical_id":"Group","stack":"web"}}
  - {"after":"27m59s","invoke":{"action":"rollback","reason":"drill","stacks":["api"]}}
  - {"after":"34m27s","put_hook":{"answer_after":"30s","logical_id":"Group","name":"register","stack":"api"}}
  - {"after":"1h12m56s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa2"}}
  - {"after":"1h15m31s","terminate":{"count":1,"logical_id":"Group","stack":"web"}}
  - {"after":"1h19m29s","put_hook":{"logical_id":"Group","name":"amiroll-gate","stack":"api","timeout":"15m"}}
