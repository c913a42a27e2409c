# The warm pool stopped an instance in mid-boot, as it would on any image. The trial goes on.
start: 2027-01-04T08:45:00Z
run_for: 2h0m0s
seed: 832497
images:
  ami-0aaaaaaaaaaaaaaa0: {}
  ami-0aaaaaaaaaaaaaaa1: {"boot_time":"3m","created":"2027-01-04T08:56:12Z","deprecated":"2027-01-04T09:04:16Z"}
  ami-0aaaaaaaaaaaaafff: {"created":"2027-01-04T10:01:49Z","owner":"444455556666"}
  ami-0bbbbbbbbbbbbbbb0: {}
parameters:
  /amiroll/pins/unselected/golden.web: "ami-0aaaaaaaaaaaaaaa0"
  /amiroll/pins/web/golden.web: "ami-0aaaaaaaaaaaaaaa0"
  /golden/db: "ami-0bbbbbbbbbbbbbbb0"
  /golden/web: "ami-0aaaaaaaaaaaaaaa0"
  /web/kind: "t3.small"
data_types:
  /amiroll/pins/web/golden.web: "aws:ec2:image"
stacks:
  unselected: {"parameters":{"Image":"/amiroll/pins/unselected/golden.web","Secret":"s3cret","Size":"1"},"role":"arn:aws:iam::123456789012:role/deployer","template":"ssm.json"}
  web: {"parameters":{"Image":"/amiroll/pins/web/golden.web","Secret":"s3cret","Size":"0"},"role":"arn:aws:iam::123456789012:role/deployer","template":"launch-refresh-warm.json"}
policies:
  first: {"alarms":["{workload}-5xx"],"bake":"5m","gate":{"hold":"always","max_failures":3,"on_degraded":"abandon","reach_timeout":"4m","timeout":"8m"},"image":{"name":"image-0aaaaaaa*","owners":["self"]},"max_parallel":1,"select":{"stacks":["web"]},"windows":[{"cron":"0 * * * ? *","duration":"40m"}]}
faults:
  crash: 0.002
  lose_answers: 0.1
  repeat_events: 0.1
  short_pages: 0.3
  stale_reads: 0.1
  until: "2h0m0s"
latencies:
  stale-read: "10s"
timeline:
  - {"after":"3m37s","start_refresh":{"logical_id":"Group","stack":"web"}}
  - {"after":"12m12s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa1"}}
  - {"after":"15m20s","invoke":{"action":"refresh","reason":"drill","stacks":["web"]}}
  - {"after":"15m55s","capacity_shortage":{"for":"46m20s"}}
  - {"after":"17m32s","outage":{"for":"18m56s","service":"sqs"}}
  - {"after":"19m30s","update_stack":{"name":"web","parameters":{"Note":"edit 7"}}}
  - {"after":"1h25m27s","set_capacity":{"desired":2,"logical_id":"Group","stack":"web"}}
  - {"after":"1h59m59s","set_capacity":{"desired":0,"logical_id":"Group","stack":"web"}}
