# A later control passes, on scripts that a deploy has mended, while the first is still held.
start: 2027-01-04T08:45:00Z
run_for: 2h0m0s
seed: 1401053
images:
  ami-0aaaaaaaaaaaaaaa0: {"serves_held":false}
  ami-0aaaaaaaaaaaaaaa1: {"boot_time":"3m","created":"2027-01-04T08:50:47Z","ready":"fails","serves_held":false}
  ami-0aaaaaaaaaaaaaaa2: {"boot_time":"40s","created":"2027-01-04T10:43:00Z","serves_held":false}
  ami-0aaaaaaaaaaaaafff: {"created":"2027-01-04T09:00:27Z","owner":"444455556666","serves_held":false}
  ami-0bbbbbbbbbbbbbbb0: {"serves_held":false}
parameters:
  /golden/db: "ami-0bbbbbbbbbbbbbbb0"
  /golden/web: "ami-0aaaaaaaaaaaaaaa0"
  /web/kind: "t3.small"
stacks:
  web: {"boot_needs":["in-service"],"parameters":{"Image":"ami-0aaaaaaaaaaaaaaa0","Secret":"s3cret","Size":"1"},"tags":{"team":"shop"},"template":"id-refresh-hook-cloudconfig-opaque.json"}
policies:
  first: {"bake":"5m","gate":{"reach_timeout":"4m","timeout":"8m"},"image":{"name":"image-0aaaaaaa*","owners":["self"]},"select":{"stacks":["web"]},"windows":[{"cron":"0 * * * ? *","duration":"55m"}]}
timeline:
  - {"after":"1m15s","start_refresh":{"logical_id":"Group","stack":"web"}}
  - {"after":"17m42s","set_capacity":{"desired":2,"logical_id":"Group","stack":"web"}}
  - {"after":"1h49m31s","update_stack":{"boot_needs":[],"name":"web","template":"id-refresh-hook.json"}}
