# The rollback of a replacing update resets the size of the old group, which it has kept.
start: 2027-01-04T08:45:00Z
run_for: 2h0m0s
seed: 1601462
images:
  ami-0aaaaaaaaaaaaaaa0: {}
  ami-0aaaaaaaaaaaaaaa1: {"boot_time":"90s","created":"2027-01-04T08:52:59Z","launches":false,"ready":"fails"}
  ami-0bbbbbbbbbbbbbbb0: {}
parameters:
  /amiroll/pins/api/golden.web: "ami-0aaaaaaaaaaaaaaa0"
  /golden/db: "ami-0bbbbbbbbbbbbbbb0"
  /golden/web: "ami-0aaaaaaaaaaaaaaa0"
  /web/kind: "t3.small"
stacks:
  web: {"parameters":{"Desired":"1","Image":"ami-0aaaaaaaaaaaaaaa0","Secret":"s3cret","Size":"1"},"role":"arn:aws:iam::123456789012:role/deployer","template":"id-replacing-hook-warm-dual-sized.json"}
policies:
  first: {"alias":"/golden/web","bake":"10m","gate":{"reach_timeout":"4m","timeout":"8m"},"keep_capacity":true,"select":{"groups":["api"],"stacks":["web"]},"windows":[{"cron":"0 * * * ? *","duration":"5m"}]}
timeline:
  - {"after":"1h26m19s","set_capacity":{"desired":4,"logical_id":"Group","stack":"web"}}
  - {"after":"1h27m42s","invoke":{"action":"refresh","image":"ami-0aaaaaaaaaaaaaaa1","reason":"drill","stacks":["web"]}}
