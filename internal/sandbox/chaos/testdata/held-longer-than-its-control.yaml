# A gate that was off let a boot go late, which spoilt it, and let the control go at once.
start: 2027-01-04T08:45:00Z
run_for: 2h0m0s
seed: 1501017
images:
  ami-0aaaaaaaaaaaaaaa0: {"serves_held":false}
  ami-0aaaaaaaaaaaaaaa1: {"boot_time":"90s","created":"2027-01-04T08:53:35Z","serves":false,"serves_held":false}
  ami-0aaaaaaaaaaaaaaa2: {"boot_time":"30s","created":"2027-01-04T09:16:02Z","serves_held":false}
  ami-0bbbbbbbbbbbbbbb0: {"serves_held":false}
parameters:
  /amiroll/pins/api/golden.web: "ami-0aaaaaaaaaaaaaaa0"
  /amiroll/pins/web/golden.web: "ami-0aaaaaaaaaaaaaaa0"
  /golden/db: "ami-0bbbbbbbbbbbbbbb0"
  /golden/web: "ami-0aaaaaaaaaaaaaaa0"
  /web/kind: "t3.small"
stacks:
  api: {"boot_needs":["in-service","stack-operation"],"parameters":{"Desired":"1","Image":"/amiroll/pins/api/golden.web","Secret":"s3cret","Size":"1"},"role":"arn:aws:iam::123456789012:role/deployer","template":"ssm-replacing-twin-init-poll-opaque-traffic-sized.json"}
  broker: {"parameters":{"Image":"/golden/web","Secret":"s3cret","Size":"1"},"template":"ssm-gzip-volume.json"}
groups:
  web: {"boot_needs":["no-hook","stack-operation"],"desired":1,"hooks":[{"name":"amiroll-gate","timeout":"15m"}],"image":"ami-0aaaaaaaaaaaaaaa0","target_groups":["web"],"user_data":"gzip-opaque.txt","version":"$Default","warm_pool":{"max_prepared":0,"min":1,"state":"Running"}}
policies:
  first: {"alarms":["{workload}-5xx"],"alias":"/golden/web","bake":"0s","edit_launch_templates":true,"gate":{"mode":"off","reach_timeout":"4m","timeout":"8m"},"min_image_age":"30m","overrides":{"api":{"keep_capacity":true}},"refresh":{"monitoring_time":"20m","protected":"ignore","standby":"ignore"},"select":{"groups":["web","web-sharer"],"stacks":["api","jobs"]},"windows":[{"cron":"0 * * * ? *","duration":"40m"}]}
faults:
  repeat_events: 0.6
  throttle: 0.4
  until: "2h0m0s"
timeline:
  - {"after":"4m14s","set_capacity":{"desired":2,"group":"web"}}
  - {"after":"9m35s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa1"}}
  - {"after":"11m7s","set_capacity":{"desired":3,"logical_id":"Group","stack":"api"}}
  - {"after":"13m20s","set_capacity":{"desired":2,"logical_id":"Group","stack":"api"}}
  - {"after":"15m4s","update_group":{"group":"web","instance_type":"t3.medium"}}
  - {"after":"15m23s","update_stack":{"name":"api","parameters":{"Size":"2"}}}
  - {"after":"16m51s","set_capacity":{"desired":3,"group":"web"}}
  - {"after":"17m40s","set_capacity":{"desired":4,"logical_id":"Group","stack":"api"}}
  - {"after":"20m32s","set_capacity":{"desired":1,"logical_id":"Group","stack":"api"}}
  - {"after":"32m2s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa2"}}
  - {"after":"57m49s","update_stack":{"boot_needs":[],"name":"api","template":"ssm-replacing-twin-traffic-sized.json"}}
  - {"after":"1h16m36s","terminate":{"count":1,"logical_id":"Group","stack":"broker"}}
  - {"after":"1h42m43s","set_capacity":{"desired":3,"logical_id":"Group","stack":"api"}}
