# A rollout that fits its window by a minute is not forecast for that window.
start: 2027-01-04T08:45:00Z
run_for: 408h0m0s
seed: 800776
images:
  ami-0aaaaaaaaaaaaaa10: {"boot_time":"3m","created":"2027-01-14T03:12:48Z"}
  ami-0aaaaaaaaaaaaaa11: {"boot_time":"3m","created":"2027-01-15T03:12:48Z"}
  ami-0aaaaaaaaaaaaaa12: {"boot_time":"3m","created":"2027-01-16T03:12:48Z"}
  ami-0aaaaaaaaaaaaaa13: {"boot_time":"3m","created":"2027-01-17T03:12:48Z"}
  ami-0aaaaaaaaaaaaaa14: {"boot_time":"3m","created":"2027-01-18T03:12:48Z"}
  ami-0aaaaaaaaaaaaaa15: {"boot_time":"3m","created":"2027-01-19T03:12:48Z"}
  ami-0aaaaaaaaaaaaaa16: {"boot_time":"3m","created":"2027-01-20T03:12:48Z"}
  ami-0aaaaaaaaaaaaaa17: {"boot":"fails","boot_time":"30s","created":"2027-01-21T03:12:48Z"}
  ami-0aaaaaaaaaaaaaaa0: {}
  ami-0aaaaaaaaaaaaaaa1: {"boot_time":"3m","created":"2027-01-05T03:12:48Z"}
  ami-0aaaaaaaaaaaaaaa2: {"boot_time":"3m","created":"2027-01-06T03:12:48Z"}
  ami-0aaaaaaaaaaaaaaa3: {"boot_time":"3m","created":"2027-01-07T03:12:48Z"}
  ami-0aaaaaaaaaaaaaaa4: {"boot_time":"3m","created":"2027-01-08T03:12:48Z"}
  ami-0aaaaaaaaaaaaaaa5: {"boot":"no-agent","boot_time":"30s","created":"2027-01-09T03:12:48Z"}
  ami-0aaaaaaaaaaaaaaa6: {"boot_time":"3m","created":"2027-01-10T03:12:48Z"}
  ami-0aaaaaaaaaaaaaaa7: {"boot":"hangs","boot_time":"40s","created":"2027-01-11T03:12:48Z"}
  ami-0aaaaaaaaaaaaaaa8: {"boot_time":"3m","created":"2027-01-12T03:12:48Z"}
  ami-0aaaaaaaaaaaaaaa9: {"boot_time":"3m","created":"2027-01-13T03:12:48Z"}
  ami-0bbbbbbbbbbbbbbb0: {}
parameters:
  /amiroll/pins/stg/golden.web: "ami-0aaaaaaaaaaaaaaa0"
  /amiroll/pins/web/golden.web: "ami-0aaaaaaaaaaaaaaa0"
  /golden/db: "ami-0bbbbbbbbbbbbbbb0"
  /golden/web: "ami-0aaaaaaaaaaaaaaa0"
  /web/kind: "t3.small"
stacks:
  stg: {"parameters":{"Image":"/amiroll/pins/stg/golden.web","Secret":"s3cret","Size":"2"},"template":"ssm.json"}
groups:
  web: {"desired":2,"hooks":[{"default_result":"CONTINUE","direct":true,"name":"amiroll-gate","timeout":"15m"}],"image":"ami-0aaaaaaaaaaaaaaa0","version":"1"}
policies:
  prod: {"after":["stg"],"alarms":["{workload}-5xx"],"bake":"2d","freezes":[{"from":"2027-01-13","until":"2027-01-17"}],"gate":{"reach_timeout":"4m","timeout":"8m"},"min_image_age":"7d","overrides":{"web":{"alias":"/golden/web","edit_launch_templates":true}},"select":{"groups":["web"]},"windows":[{"cron":"0 12 ? * MON *","duration":"1h"}]}
  stg: {"alarms":["{workload}-5xx"],"bake":"2d","gate":{"reach_timeout":"4m","timeout":"8m"},"max_parallel":1,"refresh":{"strategy":"terminate-first"},"select":{"stacks":["stg"]},"windows":[{"cron":"0 7 ? * SUN,MON,TUE,WED,THU,FRI,SAT *","duration":"30m"}]}
latencies:
  idle-tick: "5h0m0s"
timeline:
  - {"after":"18h28m48s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa1"}}
  - {"after":"42h28m48s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa2"}}
  - {"after":"66h28m48s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa3"}}
  - {"after":"90h28m48s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa4"}}
  - {"after":"114h28m48s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa5"}}
  - {"after":"138h28m48s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa6"}}
  - {"after":"162h28m48s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa7"}}
  - {"after":"171h17m0s","set_faults":{"late_events":0.3,"repeat_events":0.3,"short_pages":0.1,"stale_reads":0.3,"until":"172h44m55s"}}
  - {"after":"186h28m48s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa8"}}
  - {"after":"210h28m48s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa9"}}
  - {"after":"234h28m48s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaa10"}}
  - {"after":"258h28m48s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaa11"}}
  - {"after":"282h28m48s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaa12"}}
  - {"after":"306h28m48s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaa13"}}
  - {"after":"330h28m48s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaa14"}}
  - {"after":"354h28m48s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaa15"}}
  - {"after":"378h28m48s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaa16"}}
  - {"after":"402h28m48s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaa17"}}
