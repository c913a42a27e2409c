# A key is disabled in mid-rollout, and enabled just before the control. The gate is down, so no verdict says that the image has launched.
start: 2027-01-04T08:45:00Z
run_for: 2h0m0s
seed: 1065975
images:
  ami-0aaaaaaaaaaaaaaa0: {}
  ami-0aaaaaaaaaaaaaaa1: {"boot_time":"90s","created":"2027-01-04T08:54:37Z"}
  ami-0bbbbbbbbbbbbbbb0: {}
parameters:
  /amiroll/pins/api/golden.web: "ami-0aaaaaaaaaaaaaaa0"
  /golden/db: "ami-0bbbbbbbbbbbbbbb0"
  /golden/web: "ami-0aaaaaaaaaaaaaaa0"
  /web/kind: "t3.small"
stacks:
  web: {"parameters":{"Image":"ami-0aaaaaaaaaaaaaaa0","Secret":"s3cret","Size":"2"},"template":"id-rolling-mime-poll-cfnsignal-classic-heeds.json"}
groups:
  api: {"desired":2,"grace":"7m0s","health_check":"ELB","hooks":[{"default_result":"CONTINUE","direct":true,"name":"amiroll-gate","timeout":"15m"}],"image":"ami-0aaaaaaaaaaaaaaa0","target_groups":["api"],"user_data":"gzip-protect.txt","version":"1"}
  api-sharer: {"launch_template":"api","version":"1"}
policies:
  first: {"alias":"/golden/web","bake":"10m","gate":{"reach_timeout":"4m","timeout":"8m"},"min_image_age":"30m","on_window_close":"stop","select":{"stacks":["web"]},"windows":[{"cron":"0 * * * ? *","duration":"40m"}]}
  second: {"bake":"5m","gate":{"hold":"never","max_failures":1,"reach_timeout":"4m","timeout":"8m"},"overrides":{"api":{"alias":"/golden/web","edit_launch_templates":true}},"select":{"groups":["api"]},"windows":[{"cron":"0 * * * ? *","duration":"55m"}]}
faults:
  late_events: 0.6
  lose_answers: 0.1
  lose_events: 0.1
  short_pages: 0.1
  stale_reads: 0.3
  timeout: 0.005
  until: "2h0m0s"
latencies:
  stale-read: "10s"
timeline:
  - {"after":"2m17s","set_capacity":{"desired":3,"logical_id":"Group","stack":"web"}}
  - {"after":"10m37s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa1"}}
  - {"after":"15m48s","outage":{"for":"39m22s","service":"gate"}}
  - {"after":"17m2s","invoke":{"action":"refresh","reason":"drill","stacks":["web"]}}
  - {"after":"21m27s","set_capacity":{"desired":3,"group":"api"}}
  - {"after":"23m51s","fail_launches":{"because":"disabled-key","for":"3m57s"}}
  - {"after":"1h17m46s","invoke":{"action":"bypass","all":true,"for":"10m","reason":"drill"}}
  - {"after":"1h18m23s","reboot":{"count":1,"group":"api"}}
  - {"after":"1h34m30s","set_capacity":{"desired":4,"group":"api"}}
  - {"after":"1h40m19s","suspend":{"group":"api","processes":["Launch"]}}
  - {"after":"1h59m59s","resume":{"group":"api","processes":["Launch"]}}
