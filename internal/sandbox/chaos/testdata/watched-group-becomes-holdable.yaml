# A deploy takes the wait out of the boot in mid-rollout, before the refresh has started.
start: 2027-01-04T08:45:00Z
run_for: 2h0m0s
seed: 108148
images:
  ami-0aaaaaaaaaaaaaaa0: {}
  ami-0aaaaaaaaaaaaaaa1: {"boot_time":"30s","created":"2027-01-04T08:58:57Z"}
  ami-0bbbbbbbbbbbbbbb0: {}
parameters:
  /amiroll/pins/api/golden.web: "ami-0aaaaaaaaaaaaaaa0"
  /golden/db: "ami-0bbbbbbbbbbbbbbb0"
  /golden/web: "ami-0aaaaaaaaaaaaaaa0"
  /web/kind: "t3.small"
data_types:
  /amiroll/pins/api/golden.web: "aws:ec2:image"
stacks:
  api: {"parameters":{"Image":"/amiroll/pins/api/golden.web","Secret":"s3cret","Size":"2"},"template":"launch-replacing-hook-kind-init-protect.json"}
  web: {"parameters":{"Image":"/golden/web","Secret":"s3cret","Size":"2"},"template":"ssm-cloudconfig-waiter.json"}
policies:
  first: {"bake":"10m","gate":{"max_failures":1,"reach_timeout":"4m","timeout":"8m"},"min_image_age":"30m","select":{"stacks":["web","api"]},"windows":[{"cron":"0 * * * ? *","duration":"40m"}]}
faults:
  late_events: 0.3
  lose_events: 0.6
  until: "2h0m0s"
timeline:
  - {"after":"2m20s","set_capacity":{"desired":3,"logical_id":"Group","stack":"api"}}
  - {"after":"14m57s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa1"}}
  - {"after":"20m55s","set_capacity":{"desired":4,"logical_id":"Group","stack":"api"}}
  - {"after":"1h17m59s","update_stack":{"boot_needs":[],"name":"web","template":"ssm.json"}}
