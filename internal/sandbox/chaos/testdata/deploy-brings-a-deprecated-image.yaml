# A deploy brings in the newest image, which is deprecated by now. The workload has caught up.
start: 2027-01-04T08:45:00Z
run_for: 672h0m0s
seed: 810294
images:
  ami-0aaaaaaaaaaaaaaa0: {}
  ami-0aaaaaaaaaaaaaaa1: {"boot_time":"40s","created":"2027-01-07T01:24:43Z"}
  ami-0aaaaaaaaaaaaaaa2: {"boot_time":"40s","created":"2027-01-10T01:24:43Z"}
  ami-0aaaaaaaaaaaaaaa3: {"boot_time":"40s","created":"2027-01-13T01:24:43Z"}
  ami-0aaaaaaaaaaaaaaa4: {"boot_time":"40s","created":"2027-01-16T01:24:43Z"}
  ami-0aaaaaaaaaaaaaaa5: {"boot_time":"40s","created":"2027-01-19T01:24:43Z"}
  ami-0aaaaaaaaaaaaaaa6: {"boot_time":"40s","created":"2027-01-22T01:24:43Z"}
  ami-0aaaaaaaaaaaaaaa7: {"boot_time":"40s","created":"2027-01-25T01:24:43Z","deprecated":"2027-01-16T11:01:11Z"}
  ami-0aaaaaaaaaaaaaaa8: {"boot_time":"40s","created":"2027-01-28T01:24:43Z"}
  ami-0aaaaaaaaaaaaaaa9: {"boot_time":"40s","created":"2027-01-31T01:24:43Z"}
  ami-0aaaaaaaaaaaaafff: {"created":"2027-01-28T11:00:01Z","owner":"444455556666"}
  ami-0bbbbbbbbbbbbbbb0: {}
parameters:
  /amiroll/pins/legacy/golden.web: "ami-0aaaaaaaaaaaaaaa0"
  /amiroll/pins/stg/golden.web: "ami-0aaaaaaaaaaaaaaa0"
  /golden/db: "ami-0bbbbbbbbbbbbbbb0"
  /golden/web: "ami-0aaaaaaaaaaaaaaa0"
  /web/kind: "t3.small"
stacks:
  legacy: {"parameters":{"Image":"/amiroll/pins/legacy/golden.web","Secret":"s3cret","Size":"1"},"tags":{"wave":"legacy"},"template":"ssm.json"}
  stg: {"parameters":{"Image":"/amiroll/pins/stg/golden.web","Secret":"s3cret","Size":"1"},"template":"ssm.json"}
  web: {"parameters":{"Image":"/golden/web","Secret":"s3cret","Size":"0"},"template":"ssm.json"}
policies:
  prod: {"after":["stg"],"alarms":["{workload}-5xx"],"gate":{"reach_timeout":"4m","timeout":"8m"},"image":{"name":"image-0aaaaaaa*","owners":["self"]},"on_window_close":"stop","select":{"stacks":["web"]},"windows":[{"cron":"0 11 ? * SUN,MON,TUE,WED,THU,FRI,SAT *","duration":"1h"}]}
  stg: {"gate":{"reach_timeout":"4m","timeout":"8m"},"image":{"name":"image-0aaaaaaa*","owners":["self"]},"min_image_age":"12h","select":{"except":["legacy"],"stacks":["stg"],"tags":{"wave":"legacy"}},"windows":[{"cron":"0 0 ? * MON *","duration":"15m"}]}
latencies:
  idle-tick: "8h0m0s"
timeline:
  - {"after":"10h28m58s","set_capacity":{"desired":2,"logical_id":"Group","stack":"web"}}
  - {"after":"13h26m16s","update_stack":{"name":"web","parameters":{"Note":"deploy 0"}}}
  - {"after":"19h27m45s","set_capacity":{"desired":0,"logical_id":"Group","stack":"web"}}
  - {"after":"34h28m58s","set_capacity":{"desired":2,"logical_id":"Group","stack":"web"}}
  - {"after":"37h26m16s","update_stack":{"name":"web","parameters":{"Note":"deploy 1"}}}
  - {"after":"43h27m45s","set_capacity":{"desired":0,"logical_id":"Group","stack":"web"}}
  - {"after":"58h28m58s","set_capacity":{"desired":2,"logical_id":"Group","stack":"web"}}
  - {"after":"61h26m16s","update_stack":{"name":"web","parameters":{"Note":"deploy 2"}}}
  - {"after":"64h40m43s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa1"}}
  - {"after":"67h27m45s","set_capacity":{"desired":0,"logical_id":"Group","stack":"web"}}
  - {"after":"82h28m58s","set_capacity":{"desired":2,"logical_id":"Group","stack":"web"}}
  - {"after":"85h26m16s","update_stack":{"name":"web","parameters":{"Note":"deploy 3"}}}
  - {"after":"91h27m45s","set_capacity":{"desired":0,"logical_id":"Group","stack":"web"}}
  - {"after":"106h28m58s","set_capacity":{"desired":2,"logical_id":"Group","stack":"web"}}
  - {"after":"109h26m16s","update_stack":{"name":"web","parameters":{"Note":"deploy 4"}}}
  - {"after":"115h27m45s","set_capacity":{"desired":0,"logical_id":"Group","stack":"web"}}
  - {"after":"130h28m58s","set_capacity":{"desired":2,"logical_id":"Group","stack":"web"}}
  - {"after":"133h26m16s","update_stack":{"name":"web","parameters":{"Note":"deploy 5"}}}
  - {"after":"136h40m43s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa2"}}
  - {"after":"139h27m45s","set_capacity":{"desired":0,"logical_id":"Group","stack":"web"}}
  - {"after":"154h28m58s","set_capacity":{"desired":2,"logical_id":"Group","stack":"web"}}
  - {"after":"157h26m16s","update_stack":{"name":"web","parameters":{"Note":"deploy 6"}}}
  - {"after":"163h27m45s","set_capacity":{"desired":0,"logical_id":"Group","stack":"web"}}
  - {"after":"178h28m58s","set_capacity":{"desired":2,"logical_id":"Group","stack":"web"}}
  - {"after":"181h26m16s","update_stack":{"name":"web","parameters":{"Note":"deploy 7"}}}
  - {"after":"187h27m45s","set_capacity":{"desired":0,"logical_id":"Group","stack":"web"}}
  - {"after":"202h28m58s","set_capacity":{"desired":2,"logical_id":"Group","stack":"web"}}
  - {"after":"205h26m16s","update_stack":{"name":"web","parameters":{"Note":"deploy 8"}}}
  - {"after":"208h40m43s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa3"}}
  - {"after":"211h27m45s","set_capacity":{"desired":0,"logical_id":"Group","stack":"web"}}
  - {"after":"226h28m58s","set_capacity":{"desired":2,"logical_id":"Group","stack":"web"}}
  - {"after":"229h26m16s","update_stack":{"name":"web","parameters":{"Note":"deploy 9"}}}
  - {"after":"235h27m45s","set_capacity":{"desired":0,"logical_id":"Group","stack":"web"}}
  - {"after":"250h28m58s","set_capacity":{"desired":2,"logical_id":"Group","stack":"web"}}
  - {"after":"253h26m16s","update_stack":{"name":"web","parameters":{"Note":"deploy 10"}}}
  - {"after":"259h27m45s","set_capacity":{"desired":0,"logical_id":"Group","stack":"web"}}
  - {"after":"274h28m58s","set_capacity":{"desired":2,"logical_id":"Group","stack":"web"}}
  - {"after":"277h26m16s","update_stack":{"name":"web","parameters":{"Note":"deploy 11"}}}
  - {"after":"280h40m43s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa4"}}
  - {"after":"283h27m45s","set_capacity":{"desired":0,"logical_id":"Group","stack":"web"}}
  - {"after":"298h28m58s","set_capacity":{"desired":2,"logical_id":"Group","stack":"web"}}
  - {"after":"301h26m16s","update_stack":{"name":"web","parameters":{"Note":"deploy 12"}}}
  - {"after":"307h27m45s","set_capacity":{"desired":0,"logical_id":"Group","stack":"web"}}
  - {"after":"322h28m58s","set_capacity":{"desired":2,"logical_id":"Group","stack":"web"}}
  - {"after":"325h26m16s","update_stack":{"name":"web","parameters":{"Note":"deploy 13"}}}
  - {"after":"331h27m45s","set_capacity":{"desired":0,"logical_id":"Group","stack":"web"}}
  - {"after":"346h28m58s","set_capacity":{"desired":2,"logical_id":"Group","stack":"web"}}
  - {"after":"349h26m16s","update_stack":{"name":"web","parameters":{"Note":"deploy 14"}}}
  - {"after":"352h40m43s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa5"}}
  - {"after":"355h27m45s","set_capacity":{"desired":0,"logical_id":"Group","stack":"web"}}
  - {"after":"370h28m58s","set_capacity":{"desired":2,"logical_id":"Group","stack":"web"}}
  - {"after":"373h26m16s","update_stack":{"name":"web","parameters":{"Note":"deploy 15"}}}
  - {"after":"379h27m45s","set_capacity":{"desired":0,"logical_id":"Group","stack":"web"}}
  - {"after":"394h28m58s","set_capacity":{"desired":2,"logical_id":"Group","stack":"web"}}
  - {"after":"397h26m16s","update_stack":{"name":"web","parameters":{"Note":"deploy 16"}}}
  - {"after":"403h27m45s","set_capacity":{"desired":0,"logical_id":"Group","stack":"web"}}
  - {"after":"418h28m58s","set_capacity":{"desired":2,"logical_id":"Group","stack":"web"}}
  - {"after":"421h26m16s","update_stack":{"name":"web","parameters":{"Note":"deploy 17"}}}
  - {"after":"424h40m43s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa6"}}
  - {"after":"427h27m45s","set_capacity":{"desired":0,"logical_id":"Group","stack":"web"}}
  - {"after":"442h28m58s","set_capacity":{"desired":2,"logical_id":"Group","stack":"web"}}
  - {"after":"445h26m16s","update_stack":{"name":"web","parameters":{"Note":"deploy 18"}}}
  - {"after":"451h27m45s","set_capacity":{"desired":0,"logical_id":"Group","stack":"web"}}
  - {"after":"466h28m58s","set_capacity":{"desired":2,"logical_id":"Group","stack":"web"}}
  - {"after":"469h26m16s","update_stack":{"name":"web","parameters":{"Note":"deploy 19"}}}
  - {"after":"475h27m45s","set_capacity":{"desired":0,"logical_id":"Group","stack":"web"}}
  - {"after":"490h28m58s","set_capacity":{"desired":2,"logical_id":"Group","stack":"web"}}
  - {"after":"493h26m16s","update_stack":{"name":"web","parameters":{"Note":"deploy 20"}}}
  - {"after":"496h40m43s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa7"}}
  - {"after":"499h27m45s","set_capacity":{"desired":0,"logical_id":"Group","stack":"web"}}
  - {"after":"514h28m58s","set_capacity":{"desired":2,"logical_id":"Group","stack":"web"}}
  - {"after":"517h26m16s","update_stack":{"name":"web","parameters":{"Note":"deploy 21"}}}
  - {"after":"523h27m45s","set_capacity":{"desired":0,"logical_id":"Group","stack":"web"}}
  - {"after":"538h28m58s","set_capacity":{"desired":2,"logical_id":"Group","stack":"web"}}
  - {"after":"541h26m16s","update_stack":{"name":"web","parameters":{"Note":"deploy 22"}}}
  - {"after":"547h27m45s","set_capacity":{"desired":0,"logical_id":"Group","stack":"web"}}
  - {"after":"562h28m58s","set_capacity":{"desired":2,"logical_id":"Group","stack":"web"}}
  - {"after":"565h26m16s","update_stack":{"name":"web","parameters":{"Note":"deploy 23"}}}
  - {"after":"568h40m43s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa8"}}
  - {"after":"571h27m45s","set_capacity":{"desired":0,"logical_id":"Group","stack":"web"}}
  - {"after":"586h28m58s","set_capacity":{"desired":2,"logical_id":"Group","stack":"web"}}
  - {"after":"589h26m16s","update_stack":{"name":"web","parameters":{"Note":"deploy 24"}}}
  - {"after":"595h27m45s","set_capacity":{"desired":0,"logical_id":"Group","stack":"web"}}
  - {"after":"610h28m58s","set_capacity":{"desired":2,"logical_id":"Group","stack":"web"}}
  - {"after":"613h26m16s","update_stack":{"name":"web","parameters":{"Note":"deploy 25"}}}
  - {"after":"619h27m45s","set_capacity":{"desired":0,"logical_id":"Group","stack":"web"}}
  - {"after":"634h28m58s","set_capacity":{"desired":2,"logical_id":"Group","stack":"web"}}
  - {"after":"637h26m16s","update_stack":{"name":"web","parameters":{"Note":"deploy 26"}}}
  - {"after":"640h40m43s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa9"}}
  - {"after":"643h27m45s","set_capacity":{"desired":0,"logical_id":"Group","stack":"web"}}
  - {"after":"658h28m58s","set_capacity":{"desired":2,"logical_id":"Group","stack":"web"}}
  - {"after":"661h26m16s","update_stack":{"name":"web","parameters":{"Note":"deploy 27"}}}
  - {"after":"667h27m45s","set_capacity":{"desired":0,"logical_id":"Group","stack":"web"}}
