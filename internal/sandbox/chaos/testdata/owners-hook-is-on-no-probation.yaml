# A hook that the owner has just put on is on no probation, though the gate config still says so.
start: 2027-01-04T08:45:00Z
run_for: 2h0m0s
seed: 701121
images:
  ami-0aaaaaaaaaaaaaaa0: {}
  ami-0aaaaaaaaaaaaaaa1: {"boot_time":"30s","created":"2027-01-04T08:52:08Z"}
  ami-0bbbbbbbbbbbbbbb0: {}
parameters:
  /golden/db: "ami-0bbbbbbbbbbbbbbb0"
  /golden/web: "ami-0aaaaaaaaaaaaaaa0"
  /web/kind: "t3.small"
data_types:
  /golden/web: "aws:ec2:image"
stacks:
  web: {"fails_on":["ami-0aaaaaaaaaaaaaaa1"],"parameters":{"Desired":"2","Image":"/golden/web","Secret":"s3cret","Size":"2"},"template":"launch-replacing-classic-heeds-sized.json"}
policies:
  first: {"bake":"5m","gate":{"max_failures":1,"reach_timeout":"4m","timeout":"8m"},"select":{"stacks":["web"]},"windows":[{"cron":"0 * * * ? *","duration":"5m"}]}
faults:
  crash: 0.02
  short_pages: 0.1
  until: "2h0m0s"
timeline:
  - {"after":"8m8s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa1"}}
  - {"after":"8m34s","set_capacity":{"desired":4,"logical_id":"Group","stack":"web"}}
  - {"after":"15m28s","put_hook":{"logical_id":"Group","name":"amiroll-gate","stack":"web","timeout":"15m"}}
