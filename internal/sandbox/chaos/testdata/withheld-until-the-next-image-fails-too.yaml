# An outage fails one image with no control boot, and then a boot of the next, which goes on to work. The first is tried again.
start: 2027-01-04T08:45:00Z
run_for: 552h0m0s
seed: 1500637
images:
  ami-0aaaaaaaaaaaaaa20: {"boot_time":"40s","created":"2027-01-24T08:33:18Z"}
  ami-0aaaaaaaaaaaaaa21: {"boot_time":"40s","created":"2027-01-25T08:33:18Z"}
  ami-0aaaaaaaaaaaaaaa0: {}
  ami-0bbbbbbbbbbbbbbb0: {}
parameters:
  /amiroll/pins/api/golden.web: "ami-0aaaaaaaaaaaaaaa0"
  /amiroll/pins/web/golden.web: "ami-0aaaaaaaaaaaaaaa0"
  /golden/db: "ami-0bbbbbbbbbbbbbbb0"
  /golden/web: "ami-0aaaaaaaaaaaaaaa0"
  /web/kind: "t3.small"
stacks:
  web: {"parameters":{"Desired":"2","Image":"/amiroll/pins/web/golden.web","Secret":"s3cret","Size":"2"},"role":"arn:aws:iam::123456789012:role/deployer","template":"ssm-sized.json"}
policies:
  prod: {"gate":{"reach_timeout":"4m","timeout":"8m"},"overrides":{"api":{"alias":"/golden/web"},"web":{"keep_capacity":true}},"refresh":{"monitoring_time":"20m","strategy":"terminate-first"},"select":{"groups":["api"],"stacks":["web"]},"windows":[{"cron":"0 23 ? * TUE *","duration":"2h"}]}
latencies:
  idle-tick: "21h0m0s"
timeline:
  - {"after":"3m37s","set_capacity":{"desired":4,"logical_id":"Group","stack":"web"}}
  - {"after":"479h49m18s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaa20"}}
  - {"after":"503h49m18s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaa21"}}
  - {"after":"542h15m14s","fail_boots":{"for":"8m4s"}}
  - {"after":"542h17m43s","set_capacity":{"desired":3,"logical_id":"Group","stack":"web"}}
