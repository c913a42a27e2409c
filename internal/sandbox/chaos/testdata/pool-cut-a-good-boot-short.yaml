# The pool stopped an instance of the last good image in mid-boot. That does not clear the image that fails.
start: 2027-01-04T08:45:00Z
run_for: 2h0m0s
seed: 820919
images:
  ami-0aaaaaaaaaaaaaaa0: {}
  ami-0aaaaaaaaaaaaaaa1: {"boot":"fails","boot_time":"90s","created":"2027-01-04T08:48:38Z"}
  ami-0bbbbbbbbbbbbbbb0: {}
parameters:
  /amiroll/pins/api/golden.web: "ami-0aaaaaaaaaaaaaaa0"
  /golden/db: "ami-0bbbbbbbbbbbbbbb0"
  /golden/web: "ami-0aaaaaaaaaaaaaaa0"
  /web/kind: "t3.small"
data_types:
  /amiroll/pins/api/golden.web: "aws:ec2:image"
stacks:
  api: {"parameters":{"Image":"/amiroll/pins/api/golden.web","Secret":"s3cret","Size":"3"},"tags":{"team":"shop"},"template":"launch-warm-mime-protect.json"}
  web: {"parameters":{"Image":"ami-0aaaaaaaaaaaaaaa0","Secret":"s3cret","Size":"0"},"tags":{"team":"shop"},"template":"id-hook.json"}
policies:
  first: {"alias":"/golden/web","bake":"5m","gate":{"max_failures":1,"reach_timeout":"4m","timeout":"8m"},"max_parallel":1,"order":["web","api"],"overrides":{"api":{"refresh":{"protected":"refresh","standby":"terminate"}}},"refresh":{"max_healthy":100,"min_healthy":50},"select":{"stacks":["web","api"]},"windows":[{"cron":"0 * * * ? *","duration":"20m"}]}
faults:
  crash: 0.02
  lose_events: 0.3
  repeat_events: 0.6
  stale_reads: 0.1
  throttle: 0.05
  until: "2h0m0s"
timeline:
  - {"after":"2m27s","set_capacity":{"desired":4,"logical_id":"Group","stack":"api"}}
  - {"after":"4m38s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa1"}}
  - {"after":"17m58s","set_capacity":{"desired":5,"logical_id":"Group","stack":"api"}}
  - {"after":"18m38s","invoke":{"action":"quarantine","image":"ami-0aaaaaaaaaaaaaaa0","reason":"drill"}}
  - {"after":"51m8s","create_change_set":{"name":"review-1","parameters":{"Note":"edit 1"},"stack":"api"}}
  - {"after":"59m12s","update_stack":{"name":"api","parameters":{"Note":"edit 1"}}}
  - {"after":"1h14m22s","set_capacity":{"desired":6,"logical_id":"Group","stack":"api"}}
