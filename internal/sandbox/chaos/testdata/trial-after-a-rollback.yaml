# An instance of the image that was rolled back must not count against the one on trial that it went back to.
start: 2027-01-04T08:45:00Z
run_for: 2h0m0s
seed: 600085
images:
  ami-0aaaaaaaaaaaaaaa0: {}
  ami-0aaaaaaaaaaaaaaa1: {"boot_time":"30s","created":"2027-01-04T08:57:09Z"}
  ami-0aaaaaaaaaaaaaaa2: {"boot":"hangs","boot_time":"3m","created":"2027-01-04T09:23:34Z"}
  ami-0bbbbbbbbbbbbbbb0: {}
parameters:
  /golden/db: "ami-0bbbbbbbbbbbbbbb0"
  /golden/web: "ami-0aaaaaaaaaaaaaaa0"
  /web/kind: "t3.small"
stacks:
  web: {"parameters":{"Image":"/golden/web","Secret":"s3cret","Size":"0"},"template":"ssm-hook-traffic-heeds.json"}
faults:
  late_events: 0.3
  until: "2h0m0s"
timeline:
  - {"after":"13m9s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa1"}}
  - {"after":"17m33s","set_policy":{"name":"first","policy":{"accept":["declared-capacity"],"bake":"10m","gate":{"hold":"never","max_failures":3,"reach_timeout":"4m","timeout":"8m"},"on_window_close":"stop","select":{"stacks":["web"]},"windows":[{"cron":"0 * * * ? *","duration":"40m"}]}}}
  - {"after":"39m34s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa2"}}
  - {"after":"52m57s","outage":{"for":"20m","service":"ssm"}}
  - {"after":"53m57s","set_capacity":{"desired":1,"logical_id":"Group","stack":"web"}}
