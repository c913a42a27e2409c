# The roller is down in mid-rollout. Its ticks come each minute again once it is back, and it relaxes the hook.
start: 2027-01-04T08:45:00Z
run_for: 840h0m0s
seed: 820419
images:
  ami-0aaaaaaaaaaaaaa10: {"boot_time":"30s","created":"2027-01-13T18:10:01Z"}
  ami-0aaaaaaaaaaaaaa11: {"boot_time":"30s","created":"2027-01-14T18:10:01Z"}
  ami-0aaaaaaaaaaaaaa12: {"boot_time":"30s","created":"2027-01-15T18:10:01Z"}
  ami-0aaaaaaaaaaaaaa13: {"boot_time":"30s","created":"2027-01-16T18:10:01Z"}
  ami-0aaaaaaaaaaaaaa14: {"boot_time":"30s","created":"2027-01-17T18:10:01Z"}
  ami-0aaaaaaaaaaaaaa15: {"boot_time":"30s","created":"2027-01-18T18:10:01Z"}
  ami-0aaaaaaaaaaaaaa16: {"boot_time":"30s","created":"2027-01-19T18:10:01Z"}
  ami-0aaaaaaaaaaaaaa17: {"boot_time":"30s","created":"2027-01-20T18:10:01Z"}
  ami-0aaaaaaaaaaaaaa18: {"boot_time":"30s","created":"2027-01-21T18:10:01Z"}
  ami-0aaaaaaaaaaaaaa19: {"boot_time":"30s","created":"2027-01-22T18:10:01Z"}
  ami-0aaaaaaaaaaaaaa20: {"boot_time":"30s","created":"2027-01-23T18:10:01Z"}
  ami-0aaaaaaaaaaaaaa21: {"boot_time":"30s","created":"2027-01-24T18:10:01Z"}
  ami-0aaaaaaaaaaaaaa22: {"boot_time":"30s","created":"2027-01-25T18:10:01Z"}
  ami-0aaaaaaaaaaaaaa23: {"boot_time":"30s","created":"2027-01-26T18:10:01Z"}
  ami-0aaaaaaaaaaaaaa24: {"boot_time":"30s","created":"2027-01-27T18:10:01Z"}
  ami-0aaaaaaaaaaaaaa25: {"boot_time":"30s","created":"2027-01-28T18:10:01Z"}
  ami-0aaaaaaaaaaaaaa26: {"boot_time":"30s","created":"2027-01-29T18:10:01Z"}
  ami-0aaaaaaaaaaaaaa27: {"boot_time":"30s","created":"2027-01-30T18:10:01Z"}
  ami-0aaaaaaaaaaaaaa28: {"boot_time":"30s","created":"2027-01-31T18:10:01Z"}
  ami-0aaaaaaaaaaaaaa29: {"boot_time":"30s","created":"2027-02-01T18:10:01Z"}
  ami-0aaaaaaaaaaaaaa30: {"boot_time":"30s","created":"2027-02-02T18:10:01Z"}
  ami-0aaaaaaaaaaaaaa31: {"boot_time":"30s","created":"2027-02-03T18:10:01Z"}
  ami-0aaaaaaaaaaaaaa32: {"boot_time":"30s","created":"2027-02-04T18:10:01Z"}
  ami-0aaaaaaaaaaaaaa33: {"boot_time":"30s","created":"2027-02-05T18:10:01Z"}
  ami-0aaaaaaaaaaaaaa34: {"boot_time":"30s","created":"2027-02-06T18:10:01Z"}
  ami-0aaaaaaaaaaaaaa35: {"boot_time":"30s","created":"2027-02-07T18:10:01Z"}
  ami-0aaaaaaaaaaaaaaa0: {}
  ami-0aaaaaaaaaaaaaaa1: {"boot_time":"30s","created":"2027-01-04T18:10:01Z"}
  ami-0aaaaaaaaaaaaaaa2: {"boot_time":"30s","created":"2027-01-05T18:10:01Z"}
  ami-0aaaaaaaaaaaaaaa3: {"boot_time":"30s","created":"2027-01-06T18:10:01Z"}
  ami-0aaaaaaaaaaaaaaa4: {"boot_time":"30s","created":"2027-01-07T18:10:01Z"}
  ami-0aaaaaaaaaaaaaaa5: {"boot_time":"30s","created":"2027-01-08T18:10:01Z"}
  ami-0aaaaaaaaaaaaaaa6: {"boot_time":"30s","created":"2027-01-09T18:10:01Z"}
  ami-0aaaaaaaaaaaaaaa7: {"boot_time":"30s","created":"2027-01-10T18:10:01Z"}
  ami-0aaaaaaaaaaaaaaa8: {"boot_time":"30s","created":"2027-01-11T18:10:01Z"}
  ami-0aaaaaaaaaaaaaaa9: {"boot_time":"30s","created":"2027-01-12T18:10:01Z"}
  ami-0bbbbbbbbbbbbbbb0: {}
parameters:
  /amiroll/pins/stg/golden.web: "ami-0aaaaaaaaaaaaaaa0"
  /amiroll/pins/web/golden.web: "ami-0aaaaaaaaaaaaaaa0"
  /golden/db: "ami-0bbbbbbbbbbbbbbb0"
  /golden/web: "ami-0aaaaaaaaaaaaaaa0"
  /web/kind: "t3.small"
stacks:
  stg: {"parameters":{"Image":"/amiroll/pins/stg/golden.web","Secret":"s3cret","Size":"1"},"template":"ssm.json"}
  web: {"parameters":{"Desired":"1","Image":"/amiroll/pins/web/golden.web","Secret":"s3cret","Size":"1"},"role":"arn:aws:iam::123456789012:role/deployer","template":"ssm-sized.json"}
policies:
  prod: {"after":["stg"],"gate":{"reach_timeout":"4m","timeout":"8m"},"min_image_age":"7d","overrides":{"web":{"keep_capacity":true}},"select":{"stacks":["web"]},"windows":[{"cron":"0 19 ? * MON,THU *","duration":"1h"}]}
  stg: {"gate":{"reach_timeout":"4m","timeout":"8m"},"select":{"stacks":["stg"]},"windows":[{"cron":"0 23 ? * MON,THU *","duration":"30m"}]}
latencies:
  idle-tick: "10h0m0s"
timeline:
  - {"after":"11m43s","set_capacity":{"desired":2,"logical_id":"Group","stack":"web"}}
  - {"after":"8h10m40s","update_stack":{"name":"web","parameters":{"Note":"deploy 0"}}}
  - {"after":"9h26m1s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa1"}}
  - {"after":"10h15m36s","set_faults":{"late_events":0.6,"lose_answers":0.02,"lose_events":0.1,"short_pages":0.6,"stale_reads":0.6,"throttle":0.4,"until":"11h1m4s"}}
  - {"after":"32h10m40s","update_stack":{"name":"web","parameters":{"Note":"deploy 1"}}}
  - {"after":"33h26m1s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa2"}}
  - {"after":"56h10m40s","update_stack":{"name":"web","parameters":{"Note":"deploy 2"}}}
  - {"after":"57h26m1s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa3"}}
  - {"after":"80h10m40s","update_stack":{"name":"web","parameters":{"Note":"deploy 3"}}}
  - {"after":"81h26m1s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa4"}}
  - {"after":"104h10m40s","update_stack":{"name":"web","parameters":{"Note":"deploy 4"}}}
  - {"after":"105h26m1s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa5"}}
  - {"after":"128h10m40s","update_stack":{"name":"web","parameters":{"Note":"deploy 5"}}}
  - {"after":"129h26m1s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa6"}}
  - {"after":"152h10m40s","update_stack":{"name":"web","parameters":{"Note":"deploy 6"}}}
  - {"after":"153h26m1s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa7"}}
  - {"after":"176h10m40s","update_stack":{"name":"web","parameters":{"Note":"deploy 7"}}}
  - {"after":"177h26m1s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa8"}}
  - {"after":"178h15m9s","outage":{"for":"1h42m35s","service":"roller"}}
  - {"after":"178h15m22s","set_capacity":{"desired":4,"logical_id":"Group","stack":"web"}}
  - {"after":"200h10m40s","update_stack":{"name":"web","parameters":{"Note":"deploy 8"}}}
  - {"after":"201h26m1s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa9"}}
  - {"after":"224h10m40s","update_stack":{"name":"web","parameters":{"Note":"deploy 9"}}}
  - {"after":"225h26m1s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaa10"}}
  - {"after":"248h10m40s","update_stack":{"name":"web","parameters":{"Note":"deploy 10"}}}
  - {"after":"249h26m1s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaa11"}}
  - {"after":"272h10m40s","update_stack":{"name":"web","parameters":{"Note":"deploy 11"}}}
  - {"after":"273h26m1s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaa12"}}
  - {"after":"296h10m40s","update_stack":{"name":"web","parameters":{"Note":"deploy 12"}}}
  - {"after":"297h26m1s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaa13"}}
  - {"after":"320h10m40s","update_stack":{"name":"web","parameters":{"Note":"deploy 13"}}}
  - {"after":"321h26m1s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaa14"}}
  - {"after":"344h10m40s","update_stack":{"name":"web","parameters":{"Note":"deploy 14"}}}
  - {"after":"345h26m1s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaa15"}}
  - {"after":"346h15m30s","invoke":{"action":"pause","reason":"drill","stacks":["stg"]}}
  - {"after":"350h20m4s","set_capacity":{"desired":3,"logical_id":"Group","stack":"stg"}}
  - {"after":"354h14m11s","set_capacity":{"desired":1,"logical_id":"Group","stack":"stg"}}
  - {"after":"368h10m40s","update_stack":{"name":"web","parameters":{"Note":"deploy 15"}}}
  - {"after":"369h26m1s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaa16"}}
  - {"after":"392h10m40s","update_stack":{"name":"web","parameters":{"Note":"deploy 16"}}}
  - {"after":"393h26m1s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaa17"}}
  - {"after":"416h10m40s","update_stack":{"name":"web","parameters":{"Note":"deploy 17"}}}
  - {"after":"417h26m1s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaa18"}}
  - {"after":"440h10m40s","update_stack":{"name":"web","parameters":{"Note":"deploy 18"}}}
  - {"after":"441h26m1s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaa19"}}
  - {"after":"464h10m40s","update_stack":{"name":"web","parameters":{"Note":"deploy 19"}}}
  - {"after":"465h26m1s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaa20"}}
  - {"after":"488h10m40s","update_stack":{"name":"web","parameters":{"Note":"deploy 20"}}}
  - {"after":"489h26m1s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaa21"}}
  - {"after":"512h10m40s","update_stack":{"name":"web","parameters":{"Note":"deploy 21"}}}
  - {"after":"513h26m1s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaa22"}}
  - {"after":"521h9m59s","set_capacity":{"desired":3,"logical_id":"Group","stack":"stg"}}
  - {"after":"536h10m40s","update_stack":{"name":"web","parameters":{"Note":"deploy 22"}}}
  - {"after":"537h26m1s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaa23"}}
  - {"after":"545h20m27s","invoke":{"action":"resume","reason":"drill","stacks":["stg"]}}
  - {"after":"558h45m38s","set_capacity":{"desired":1,"logical_id":"Group","stack":"stg"}}
  - {"after":"560h10m40s","update_stack":{"name":"web","parameters":{"Note":"deploy 23"}}}
  - {"after":"561h26m1s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaa24"}}
  - {"after":"571h50m24s","fail_targets":{"for":"11m4s"}}
  - {"after":"584h10m40s","update_stack":{"name":"web","parameters":{"Note":"deploy 24"}}}
  - {"after":"585h26m1s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaa25"}}
  - {"after":"608h10m40s","update_stack":{"name":"web","parameters":{"Note":"deploy 25"}}}
  - {"after":"609h26m1s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaa26"}}
  - {"after":"632h10m40s","update_stack":{"name":"web","parameters":{"Note":"deploy 26"}}}
  - {"after":"633h26m1s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaa27"}}
  - {"after":"656h10m40s","update_stack":{"name":"web","parameters":{"Note":"deploy 27"}}}
  - {"after":"657h26m1s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaa28"}}
  - {"after":"680h10m40s","update_stack":{"name":"web","parameters":{"Note":"deploy 28"}}}
  - {"after":"681h26m1s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaa29"}}
  - {"after":"704h10m40s","update_stack":{"name":"web","parameters":{"Note":"deploy 29"}}}
  - {"after":"705h26m1s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaa30"}}
  - {"after":"728h10m40s","update_stack":{"name":"web","parameters":{"Note":"deploy 30"}}}
  - {"after":"729h26m1s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaa31"}}
  - {"after":"752h10m40s","update_stack":{"name":"web","parameters":{"Note":"deploy 31"}}}
  - {"after":"753h26m1s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaa32"}}
  - {"after":"776h10m40s","update_stack":{"name":"web","parameters":{"Note":"deploy 32"}}}
  - {"after":"777h26m1s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaa33"}}
  - {"after":"800h10m40s","update_stack":{"name":"web","parameters":{"Note":"deploy 33"}}}
  - {"after":"801h26m1s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaa34"}}
  - {"after":"824h10m40s","update_stack":{"name":"web","parameters":{"Note":"deploy 34"}}}
  - {"after":"825h26m1s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaa35"}}
