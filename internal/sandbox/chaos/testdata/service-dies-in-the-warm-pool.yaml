# The service has stopped by the time that its instance leaves the warm pool, so the target is never healthy.
start: 2027-01-04T08:45:00Z
run_for: 1104h0m0s
seed: 800350
images:
  ami-0aaaaaaaaaaaaaa10: {"boot_time":"30s","created":"2027-01-13T16:51:21Z","serves":false}
  ami-0aaaaaaaaaaaaaa11: {"boot_time":"30s","created":"2027-01-14T16:51:21Z","launches":false}
  ami-0aaaaaaaaaaaaaa12: {"boot_time":"30s","created":"2027-01-15T16:51:21Z","serves_after":"45s"}
  ami-0aaaaaaaaaaaaaa13: {"boot":"hangs","boot_time":"90s","created":"2027-01-16T16:51:21Z"}
  ami-0aaaaaaaaaaaaaa14: {"boot_time":"40s","created":"2027-01-17T16:51:21Z","ready":"fails"}
  ami-0aaaaaaaaaaaaaa15: {"boot_time":"30s","created":"2027-01-18T16:51:21Z"}
  ami-0aaaaaaaaaaaaaa16: {"boot_time":"40s","created":"2027-01-19T16:51:21Z","ready":"fails"}
  ami-0aaaaaaaaaaaaaa17: {"boot_time":"30s","created":"2027-01-20T16:51:21Z","serves_for":"12m"}
  ami-0aaaaaaaaaaaaaa18: {"boot":"hangs","boot_time":"3m","created":"2027-01-21T16:51:21Z"}
  ami-0aaaaaaaaaaaaaa19: {"boot_time":"30s","created":"2027-01-22T16:51:21Z"}
  ami-0aaaaaaaaaaaaaa20: {"boot_time":"30s","created":"2027-01-23T16:51:21Z","serves_for":"4m"}
  ami-0aaaaaaaaaaaaaa21: {"boot_time":"30s","created":"2027-01-24T16:51:21Z"}
  ami-0aaaaaaaaaaaaaa22: {"boot_time":"30s","created":"2027-01-25T16:51:21Z"}
  ami-0aaaaaaaaaaaaaa23: {"boot_time":"30s","created":"2027-01-26T16:51:21Z"}
  ami-0aaaaaaaaaaaaaa24: {"boot":"fails","boot_time":"90s","created":"2027-01-27T16:51:21Z"}
  ami-0aaaaaaaaaaaaaa25: {"boot_time":"30s","created":"2027-01-28T16:51:21Z"}
  ami-0aaaaaaaaaaaaaa26: {"boot":"degraded","boot_time":"40s","created":"2027-01-29T16:51:21Z"}
  ami-0aaaaaaaaaaaaaa27: {"boot_time":"30s","created":"2027-01-30T16:51:21Z"}
  ami-0aaaaaaaaaaaaaa28: {"boot_time":"30s","created":"2027-01-31T16:51:21Z"}
  ami-0aaaaaaaaaaaaaa29: {"boot_time":"30s","created":"2027-02-01T16:51:21Z","serves_for":"4m"}
  ami-0aaaaaaaaaaaaaa30: {"boot_time":"30s","created":"2027-02-02T16:51:21Z"}
  ami-0aaaaaaaaaaaaaa31: {"boot_time":"30s","created":"2027-02-03T16:51:21Z"}
  ami-0aaaaaaaaaaaaaa32: {"boot_time":"30s","created":"2027-02-04T16:51:21Z"}
  ami-0aaaaaaaaaaaaaa33: {"boot_time":"30s","created":"2027-02-05T16:51:21Z"}
  ami-0aaaaaaaaaaaaaa34: {"boot_time":"30s","created":"2027-02-06T16:51:21Z"}
  ami-0aaaaaaaaaaaaaa35: {"boot_time":"30s","created":"2027-02-07T16:51:21Z","serves":false}
  ami-0aaaaaaaaaaaaaa36: {"boot_time":"30s","created":"2027-02-08T16:51:21Z","serves_for":"4m"}
  ami-0aaaaaaaaaaaaaa37: {"boot":"no-agent","boot_time":"30s","created":"2027-02-09T16:51:21Z"}
  ami-0aaaaaaaaaaaaaa38: {"boot_time":"30s","created":"2027-02-10T16:51:21Z","serves":false}
  ami-0aaaaaaaaaaaaaa39: {"boot_time":"30s","created":"2027-02-11T16:51:21Z","serves":false}
  ami-0aaaaaaaaaaaaaa40: {"boot_time":"30s","created":"2027-02-12T16:51:21Z","serves":false}
  ami-0aaaaaaaaaaaaaa41: {"boot_time":"30s","created":"2027-02-13T16:51:21Z"}
  ami-0aaaaaaaaaaaaaa42: {"boot":"degraded","boot_time":"3m","created":"2027-02-14T16:51:21Z"}
  ami-0aaaaaaaaaaaaaa43: {"boot_time":"30s","created":"2027-02-15T16:51:21Z"}
  ami-0aaaaaaaaaaaaaa44: {"boot_time":"30s","created":"2027-02-16T16:51:21Z"}
  ami-0aaaaaaaaaaaaaa45: {"boot":"no-agent","boot_time":"3m","created":"2027-02-17T16:51:21Z"}
  ami-0aaaaaaaaaaaaaa46: {"boot":"fails","boot_time":"90s","created":"2027-02-18T16:51:21Z"}
  ami-0aaaaaaaaaaaaaaa0: {}
  ami-0aaaaaaaaaaaaaaa1: {"boot":"fails","boot_time":"30s","created":"2027-01-04T16:51:21Z"}
  ami-0aaaaaaaaaaaaaaa2: {"boot_time":"30s","created":"2027-01-05T16:51:21Z"}
  ami-0aaaaaaaaaaaaaaa3: {"boot":"no-agent","boot_time":"90s","created":"2027-01-06T16:51:21Z"}
  ami-0aaaaaaaaaaaaaaa4: {"boot_time":"30s","created":"2027-01-07T16:51:21Z"}
  ami-0aaaaaaaaaaaaaaa5: {"boot_time":"30s","created":"2027-01-08T16:51:21Z"}
  ami-0aaaaaaaaaaaaaaa6: {"boot":"fails","boot_time":"3m","created":"2027-01-09T16:51:21Z"}
  ami-0aaaaaaaaaaaaaaa7: {"boot_time":"30s","created":"2027-01-10T16:51:21Z"}
  ami-0aaaaaaaaaaaaaaa8: {"boot_time":"30s","created":"2027-01-11T16:51:21Z"}
  ami-0aaaaaaaaaaaaaaa9: {"boot_time":"30s","created":"2027-01-12T16:51:21Z"}
  ami-0aaaaaaaaaaaaafff: {"created":"2027-01-05T20:49:32Z","owner":"444455556666"}
  ami-0bbbbbbbbbbbbbbb0: {}
parameters:
  /amiroll/pins/stg/golden.web: "ami-0aaaaaaaaaaaaaaa0"
  /golden/db: "ami-0bbbbbbbbbbbbbbb0"
  /golden/web: "ami-0aaaaaaaaaaaaaaa0"
  /web/kind: "t3.small"
data_types:
  /amiroll/pins/stg/golden.web: "aws:ec2:image"
stacks:
  stg: {"parameters":{"Desired":"1","Image":"/amiroll/pins/stg/golden.web","Secret":"s3cret","Size":"1"},"role":"arn:aws:iam::123456789012:role/deployer","template":"launch-refresh-hook-sized.json"}
  web: {"parameters":{"Image":"/golden/web","Secret":"s3cret","Size":"0"},"tags":{"wave":"web"},"template":"ssm-replacing-hook-warm-alb.json"}
policies:
  prod: {"after":["stg"],"alarms":["{workload}-5xx"],"bake":"2d","freezes":[{"from":"2027-01-11","until":"2027-01-14"}],"gate":{"reach_timeout":"4m","timeout":"8m"},"image":{"name":"image-0aaaaaaa*","owners":["self"]},"min_image_age":"2d","select":{"tags":{"wave":"web"}},"windows":[{"cron":"0 7 ? * MON,THU *","duration":"30m"}]}
  stg: {"alarms":["{workload}-5xx"],"bake":"2d","freezes":[{"from":"2027-01-10","until":"2027-01-17"}],"gate":{"reach_timeout":"4m","timeout":"8m"},"image":{"name":"image-0aaaaaaa*","owners":["self"]},"keep_capacity":true,"max_parallel":1,"select":{"stacks":["stg"]},"windows":[{"cron":"0 13 ? * TUE *","duration":"1h"}]}
latencies:
  idle-tick: "13h0m0s"
timeline:
  - {"after":"3m34s","set_capacity":{"desired":2,"logical_id":"Group","stack":"stg"}}
  - {"after":"6h27m27s","set_capacity":{"desired":1,"logical_id":"Group","stack":"web"}}
  - {"after":"8h7m21s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa1"}}
  - {"after":"18h23m58s","update_stack":{"name":"stg","parameters":{"Note":"deploy 0"}}}
  - {"after":"32h7m21s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa2"}}
  - {"after":"56h7m21s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa3"}}
  - {"after":"80h7m21s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa4"}}
  - {"after":"100h51m38s","set_capacity":{"desired":0,"logical_id":"Group","stack":"web"}}
  - {"after":"104h7m21s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa5"}}
  - {"after":"128h7m21s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa6"}}
  - {"after":"152h7m21s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa7"}}
  - {"after":"174h27m27s","set_capacity":{"desired":1,"logical_id":"Group","stack":"web"}}
  - {"after":"176h7m21s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa8"}}
  - {"after":"186h23m58s","update_stack":{"name":"stg","parameters":{"Note":"deploy 7"}}}
  - {"after":"200h7m21s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa9"}}
  - {"after":"224h7m21s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaa10"}}
  - {"after":"248h7m21s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaa11"}}
  - {"after":"268h51m38s","set_capacity":{"desired":0,"logical_id":"Group","stack":"web"}}
  - {"after":"272h7m21s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaa12"}}
  - {"after":"296h7m21s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaa13"}}
  - {"after":"320h7m21s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaa14"}}
  - {"after":"342h27m27s","set_capacity":{"desired":1,"logical_id":"Group","stack":"web"}}
  - {"after":"344h7m21s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaa15"}}
  - {"after":"354h23m58s","update_stack":{"name":"stg","parameters":{"Note":"deploy 14"}}}
  - {"after":"364h26m22s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaa14"}}
  - {"after":"368h7m21s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaa16"}}
  - {"after":"392h7m21s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaa17"}}
  - {"after":"416h7m21s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaa18"}}
  - {"after":"436h51m38s","set_capacity":{"desired":0,"logical_id":"Group","stack":"web"}}
  - {"after":"440h7m21s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaa19"}}
  - {"after":"464h7m21s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaa20"}}
  - {"after":"488h7m21s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaa21"}}
  - {"after":"510h27m27s","set_capacity":{"desired":1,"logical_id":"Group","stack":"web"}}
  - {"after":"512h7m21s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaa22"}}
  - {"after":"522h23m58s","update_stack":{"name":"stg","parameters":{"Note":"deploy 21"}}}
  - {"after":"536h7m21s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaa23"}}
  - {"after":"560h7m21s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaa24"}}
  - {"after":"584h7m21s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaa25"}}
  - {"after":"604h51m38s","set_capacity":{"desired":0,"logical_id":"Group","stack":"web"}}
  - {"after":"608h7m21s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaa26"}}
  - {"after":"632h7m21s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaa27"}}
  - {"after":"656h7m21s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaa28"}}
  - {"after":"678h27m27s","set_capacity":{"desired":1,"logical_id":"Group","stack":"web"}}
  - {"after":"680h7m21s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaa29"}}
  - {"after":"690h23m58s","update_stack":{"name":"stg","parameters":{"Note":"deploy 28"}}}
  - {"after":"704h7m21s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaa30"}}
  - {"after":"728h7m21s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaa31"}}
  - {"after":"752h7m21s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaa32"}}
  - {"after":"772h51m38s","set_capacity":{"desired":0,"logical_id":"Group","stack":"web"}}
  - {"after":"776h7m21s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaa33"}}
  - {"after":"800h7m21s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaa34"}}
  - {"after":"824h7m21s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaa35"}}
  - {"after":"846h27m27s","set_capacity":{"desired":1,"logical_id":"Group","stack":"web"}}
  - {"after":"848h7m21s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaa36"}}
  - {"after":"858h23m58s","update_stack":{"name":"stg","parameters":{"Note":"deploy 35"}}}
  - {"after":"872h7m21s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaa37"}}
  - {"after":"896h7m21s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaa38"}}
  - {"after":"920h7m21s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaa39"}}
  - {"after":"940h51m38s","set_capacity":{"desired":0,"logical_id":"Group","stack":"web"}}
  - {"after":"944h7m21s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaa40"}}
  - {"after":"968h7m21s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaa41"}}
  - {"after":"992h7m21s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaa42"}}
  - {"after":"1006h15m37s","set_capacity":{"desired":3,"logical_id":"Group","stack":"web"}}
  - {"after":"1014h27m27s","set_capacity":{"desired":1,"logical_id":"Group","stack":"web"}}
  - {"after":"1016h7m21s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaa43"}}
  - {"after":"1026h23m58s","update_stack":{"name":"stg","parameters":{"Note":"deploy 42"}}}
  - {"after":"1040h7m21s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaa44"}}
  - {"after":"1040h26m48s","set_capacity":{"desired":1,"logical_id":"Group","stack":"web"}}
  - {"after":"1064h7m21s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaa45"}}
  - {"after":"1088h7m21s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaa46"}}
  - {"after":"1108h51m38s","set_capacity":{"desired":0,"logical_id":"Group","stack":"web"}}
