# An image that the group serves on tests the hook, though a person wants it left.
start: 2027-01-04T08:45:00Z
run_for: 2h0m0s
seed: 812
images:
  ami-0aaaaaaaaaaaaaaa0: {}
  ami-0aaaaaaaaaaaaaaa1: {"boot_time":"3m","created":"2027-01-04T08:46:10Z"}
  ami-0aaaaaaaaaaaaaaa2: {"boot_time":"40s","created":"2027-01-04T10:43:00Z"}
  ami-0bbbbbbbbbbbbbbb0: {}
parameters:
  /golden/db: "ami-0bbbbbbbbbbbbbbb0"
  /golden/web: "ami-0aaaaaaaaaaaaaaa0"
  /web/kind: "t3.small"
data_types:
  /golden/web: "aws:ec2:image"
stacks:
  web: {"parameters":{"Image":"/golden/web","Secret":"s3cret","Size":"2"},"template":"launch.json"}
policies:
  first: {"bake":"0s","gate":{"reach_timeout":"4m","timeout":"8m"},"select":{"stacks":["web"]},"windows":[{"cron":"0 * * * ? *","duration":"55m"}]}
timeline:
  - {"after":"2m10s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa1"}}
  - {"after":"17m58s","invoke":{"action":"rollback","reason":"drill","stacks":["web"]}}
  - {"after":"18m59s","update_stack":{"boot_needs":["no-hook"],"name":"web","template":"launch-cloudconfig-opaque.json"}}
  - {"after":"22m28s","set_capacity":{"desired":3,"logical_id":"Group","stack":"web"}}
