# All boots fail while a stack rolls itself back. The hook has passed on these scripts, so it goes on holding.
start: 2027-01-04T08:45:00Z
run_for: 336h0m0s
seed: 800060
images:
  ami-0aaaaaaaaaaaaaa10: {"boot_time":"40s","created":"2027-01-13T23:59:34Z"}
  ami-0aaaaaaaaaaaaaa11: {"boot_time":"40s","created":"2027-01-14T23:59:34Z"}
  ami-0aaaaaaaaaaaaaa12: {"boot_time":"40s","created":"2027-01-15T23:59:34Z"}
  ami-0aaaaaaaaaaaaaa13: {"boot_time":"40s","created":"2027-01-16T23:59:34Z"}
  ami-0aaaaaaaaaaaaaa14: {"boot_time":"40s","created":"2027-01-17T23:59:34Z","serves_after":"45s"}
  ami-0aaaaaaaaaaaaaaa0: {}
  ami-0aaaaaaaaaaaaaaa1: {"boot_time":"40s","created":"2027-01-04T23:59:34Z"}
  ami-0aaaaaaaaaaaaaaa2: {"boot_time":"40s","created":"2027-01-05T23:59:34Z"}
  ami-0aaaaaaaaaaaaaaa3: {"boot_time":"40s","created":"2027-01-06T23:59:34Z","ready":"fails"}
  ami-0aaaaaaaaaaaaaaa4: {"boot_time":"40s","created":"2027-01-07T23:59:34Z"}
  ami-0aaaaaaaaaaaaaaa5: {"boot":"degraded","boot_time":"90s","created":"2027-01-08T23:59:34Z"}
  ami-0aaaaaaaaaaaaaaa6: {"boot_time":"40s","created":"2027-01-09T23:59:34Z"}
  ami-0aaaaaaaaaaaaaaa7: {"boot_time":"40s","created":"2027-01-10T23:59:34Z"}
  ami-0aaaaaaaaaaaaaaa8: {"boot_time":"40s","created":"2027-01-11T23:59:34Z"}
  ami-0aaaaaaaaaaaaaaa9: {"boot_time":"40s","created":"2027-01-12T23:59:34Z"}
  ami-0bbbbbbbbbbbbbbb0: {}
parameters:
  /amiroll/pins/api/golden.web: "ami-0aaaaaaaaaaaaaaa0"
  /amiroll/pins/web/golden.web: "ami-0aaaaaaaaaaaaaaa0"
  /golden/db: "ami-0bbbbbbbbbbbbbbb0"
  /golden/web: "ami-0aaaaaaaaaaaaaaa0"
  /web/kind: "t3.small"
stacks:
  web: {"parameters":{"Image":"/amiroll/pins/web/golden.web","Secret":"s3cret","Size":"0"},"template":"ssm-refresh.json"}
groups:
  api: {"desired":1,"image":"resolve:ssm:/amiroll/pins/api/golden.web"}
policies:
  prod: {"gate":{"reach_timeout":"4m","timeout":"8m"},"on_window_close":"stop","overrides":{"api":{"alarms":["{workload}-5xx"]}},"select":{"groups":["api"],"stacks":["web"]},"windows":[{"cron":"0 22 ? * SUN,MON,TUE,WED,THU,FRI,SAT *","duration":"1h"}]}
latencies:
  idle-tick: "5h0m0s"
timeline:
  - {"after":"11h12m7s","set_capacity":{"desired":1,"group":"api"}}
  - {"after":"11h21m47s","set_capacity":{"desired":1,"logical_id":"Group","stack":"web"}}
  - {"after":"15h15m34s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa1"}}
  - {"after":"27h24m29s","set_capacity":{"desired":0,"logical_id":"Group","stack":"web"}}
  - {"after":"35h21m47s","set_capacity":{"desired":1,"logical_id":"Group","stack":"web"}}
  - {"after":"39h15m34s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa2"}}
  - {"after":"51h24m29s","set_capacity":{"desired":0,"logical_id":"Group","stack":"web"}}
  - {"after":"59h21m47s","set_capacity":{"desired":1,"logical_id":"Group","stack":"web"}}
  - {"after":"63h15m34s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa3"}}
  - {"after":"75h24m29s","set_capacity":{"desired":0,"logical_id":"Group","stack":"web"}}
  - {"after":"83h21m47s","set_capacity":{"desired":1,"logical_id":"Group","stack":"web"}}
  - {"after":"87h15m34s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa4"}}
  - {"after":"92h3m51s","outage":{"for":"1m37s","service":"ssm"}}
  - {"after":"99h24m29s","set_capacity":{"desired":0,"logical_id":"Group","stack":"web"}}
  - {"after":"105h37m51s","set_capacity":{"desired":0,"group":"api"}}
  - {"after":"107h21m47s","set_capacity":{"desired":1,"logical_id":"Group","stack":"web"}}
  - {"after":"109h15m0s","outage":{"for":"42s","service":"ssm"}}
  - {"after":"109h17m17s","fail_boots":{"for":"29m38s"}}
  - {"after":"111h15m34s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa5"}}
  - {"after":"123h24m29s","set_capacity":{"desired":0,"logical_id":"Group","stack":"web"}}
  - {"after":"131h21m47s","set_capacity":{"desired":1,"logical_id":"Group","stack":"web"}}
  - {"after":"135h15m34s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa6"}}
  - {"after":"147h24m29s","set_capacity":{"desired":0,"logical_id":"Group","stack":"web"}}
  - {"after":"155h21m47s","set_capacity":{"desired":1,"logical_id":"Group","stack":"web"}}
  - {"after":"159h15m34s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa7"}}
  - {"after":"171h24m29s","set_capacity":{"desired":0,"logical_id":"Group","stack":"web"}}
  - {"after":"179h12m7s","set_capacity":{"desired":1,"group":"api"}}
  - {"after":"179h21m47s","set_capacity":{"desired":1,"logical_id":"Group","stack":"web"}}
  - {"after":"183h15m34s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa8"}}
  - {"after":"195h24m29s","set_capacity":{"desired":0,"logical_id":"Group","stack":"web"}}
  - {"after":"203h21m47s","set_capacity":{"desired":1,"logical_id":"Group","stack":"web"}}
  - {"after":"207h15m34s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa9"}}
  - {"after":"219h24m29s","set_capacity":{"desired":0,"logical_id":"Group","stack":"web"}}
  - {"after":"227h21m47s","set_capacity":{"desired":1,"logical_id":"Group","stack":"web"}}
  - {"after":"231h15m34s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaa10"}}
  - {"after":"243h24m29s","set_capacity":{"desired":0,"logical_id":"Group","stack":"web"}}
  - {"after":"251h21m47s","set_capacity":{"desired":1,"logical_id":"Group","stack":"web"}}
  - {"after":"255h15m34s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaa11"}}
  - {"after":"267h24m29s","set_capacity":{"desired":0,"logical_id":"Group","stack":"web"}}
  - {"after":"273h37m51s","set_capacity":{"desired":0,"group":"api"}}
  - {"after":"275h21m47s","set_capacity":{"desired":1,"logical_id":"Group","stack":"web"}}
  - {"after":"277h18m7s","outage":{"for":"2h56m55s","service":"amiroll"}}
  - {"after":"279h15m34s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaa12"}}
  - {"after":"291h24m29s","set_capacity":{"desired":0,"logical_id":"Group","stack":"web"}}
  - {"after":"299h21m47s","set_capacity":{"desired":1,"logical_id":"Group","stack":"web"}}
  - {"after":"303h15m34s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaa13"}}
  - {"after":"315h24m29s","set_capacity":{"desired":0,"logical_id":"Group","stack":"web"}}
  - {"after":"323h21m47s","set_capacity":{"desired":1,"logical_id":"Group","stack":"web"}}
  - {"after":"327h15m34s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaa14"}}
  - {"after":"339h24m29s","set_capacity":{"desired":0,"logical_id":"Group","stack":"web"}}
