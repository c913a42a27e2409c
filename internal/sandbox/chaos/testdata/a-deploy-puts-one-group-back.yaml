# One of a stack's two groups ends up on an image that was superseded weeks ago.
start: 2027-01-04T08:45:00Z
run_for: 480h0m0s
seed: 1400090
images:
  ami-0aaaaaaaaaaaaaaa0: {}
  ami-0aaaaaaaaaaaaaaa1: {"boot_time":"3m","created":"2027-01-05T22:31:18Z","launches":false}
  ami-0aaaaaaaaaaaaaaa2: {"boot_time":"3m","created":"2027-01-12T22:31:18Z"}
  ami-0bbbbbbbbbbbbbbb0: {}
parameters:
  /golden/db: "ami-0bbbbbbbbbbbbbbb0"
  /golden/web: "ami-0aaaaaaaaaaaaaaa0"
  /web/kind: "t3.small"
stacks:
  stg: {"parameters":{"Desired":"2","Image":"ami-0aaaaaaaaaaaaaaa0","Secret":"s3cret","Size":"2"},"role":"arn:aws:iam::123456789012:role/deployer","tags":{"team":"shop"},"template":"id-hook-twin-sized.json"}
policies:
  stg: {"alias":"/golden/web","gate":{"reach_timeout":"4m","timeout":"8m"},"select":{"stacks":["stg"]},"windows":[{"cron":"0 4 ? * SUN,WED *","duration":"30m"}]}
latencies:
  idle-tick: "8h0m0s"
timeline:
  - {"after":"37h47m18s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa1"}}
  - {"after":"205h47m18s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa2"}}
  - {"after":"393h37m4s","update_stack":{"name":"stg","parameters":{"Note":"deploy 16"}}}
  - {"after":"428h23m8s","set_capacity":{"desired":4,"logical_id":"Group","stack":"stg"}}
  - {"after":"462h5m16s","set_capacity":{"desired":2,"logical_id":"Group","stack":"stg"}}
