# The gate comes back to old reports of boots that were still running.
start: 2027-01-04T08:45:00Z
run_for: 2h0m0s
seed: 105967
images:
  ami-0aaaaaaaaaaaaaaa0: {}
  ami-0aaaaaaaaaaaaaaa1: {"boot_time":"30s","created":"2027-01-04T08:56:46Z"}
  ami-0bbbbbbbbbbbbbbb0: {}
parameters:
  /golden/db: "ami-0bbbbbbbbbbbbbbb0"
  /golden/web: "ami-0aaaaaaaaaaaaaaa0"
  /web/kind: "t3.small"
stacks:
  web: {"nested":{"child.json":"id-replacing.json"},"parameters":{"Image":"/golden/web","Secret":"s3cret","Size":"3"},"tags":{"team":"shop"},"template":"ssm-replacing-nested.json"}
policies:
  first: {"bake":"2m","gate":{"enforce":false,"mode":"report","reach_timeout":"4m","ready_command":"curl -f localhost","timeout":"8m"},"select":{"stacks":["web"]},"windows":[{"cron":"0 * * * ? *","duration":"20m"}]}
latencies:
  stale-read: "10s"
timeline:
  - {"after":"15m10s","outage":{"for":"29m46s","service":"gate"}}
  - {"after":"15m16s","start_refresh":{"logical_id":"Group","stack":"web"}}
