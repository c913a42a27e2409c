# A deploy brings back an image that served for a while and failed. It is on trial again, and undone at once.
start: 2027-01-04T08:45:00Z
run_for: 672h0m0s
seed: 820471
images:
  ami-0aaaaaaaaaaaaaaa0: {}
  ami-0aaaaaaaaaaaaaaa1: {"boot_time":"90s","created":"2027-01-06T22:26:20Z"}
  ami-0aaaaaaaaaaaaaaa2: {"boot_time":"90s","created":"2027-01-13T22:26:20Z"}
  ami-0aaaaaaaaaaaaaaa3: {"boot_time":"90s","created":"2027-01-20T22:26:20Z","serves_for":"12m"}
  ami-0aaaaaaaaaaaaaaa4: {"boot_time":"90s","created":"2027-01-27T22:26:20Z"}
  ami-0bbbbbbbbbbbbbbb0: {}
parameters:
  /amiroll/pins/api/golden.web: "ami-0aaaaaaaaaaaaaaa0"
  /amiroll/pins/jobs/golden.web: "ami-0aaaaaaaaaaaaaaa0"
  /amiroll/pins/mail/golden.web: "ami-0aaaaaaaaaaaaaaa0"
  /golden/db: "ami-0bbbbbbbbbbbbbbb0"
  /golden/web: "ami-0aaaaaaaaaaaaaaa0"
  /web/kind: "t3.small"
stacks:
  cache: {"parameters":{"Image":"/golden/web","Secret":"s3cret","Size":"0"},"tags":{"team":"shop"},"template":"ssm-alb.json"}
  jobs: {"parameters":{"Image":"/amiroll/pins/jobs/golden.web","Secret":"s3cret","Size":"2"},"tags":{"team":"shop"},"template":"ssm-classic-heeds.json"}
  mail: {"parameters":{"Desired":"2","Image":"/amiroll/pins/mail/golden.web","Secret":"s3cret","Size":"2"},"tags":{"team":"shop"},"template":"ssm-sized.json"}
  web: {"parameters":{"Image":"/golden/web","Secret":"s3cret","Size":"0"},"role":"arn:aws:iam::123456789012:role/deployer","template":"ssm-hook-kind-traffic-heeds.json"}
groups:
  api: {"description":"made by Terraform","desired":1,"hooks":[{"answer_after":"2m","name":"drain","terminating":true}],"image":"ami-0aaaaaaaaaaaaaaa0","target_groups":["api"],"version":"1"}
policies:
  prod: {"alias":"/golden/web","bake":"1d","gate":{"reach_timeout":"4m","timeout":"8m"},"max_parallel":1,"overrides":{"mail":{"keep_capacity":true}},"select":{"groups":["api"],"stacks":["cache","jobs","mail","web"]},"windows":[{"cron":"0 15 ? * WED,SAT *","duration":"10m"}]}
latencies:
  idle-tick: "8h0m0s"
timeline:
  - {"after":"14m14s","set_capacity":{"desired":4,"logical_id":"Group","stack":"mail"}}
  - {"after":"3h30m12s","update_stack":{"name":"web","parameters":{"Note":"deploy 0"}}}
  - {"after":"10h25m2s","set_capacity":{"desired":1,"logical_id":"Group","stack":"web"}}
  - {"after":"24h5m21s","set_capacity":{"desired":0,"logical_id":"Group","stack":"web"}}
  - {"after":"27h30m12s","update_stack":{"name":"web","parameters":{"Note":"deploy 1"}}}
  - {"after":"34h25m2s","set_capacity":{"desired":1,"logical_id":"Group","stack":"web"}}
  - {"after":"48h5m21s","set_capacity":{"desired":0,"logical_id":"Group","stack":"web"}}
  - {"after":"51h30m12s","update_stack":{"name":"web","parameters":{"Note":"deploy 2"}}}
  - {"after":"58h25m2s","set_capacity":{"desired":1,"logical_id":"Group","stack":"web"}}
  - {"after":"61h42m20s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa1"}}
  - {"after":"72h5m21s","set_capacity":{"desired":0,"logical_id":"Group","stack":"web"}}
  - {"after":"75h30m12s","update_stack":{"name":"web","parameters":{"Note":"deploy 3"}}}
  - {"after":"82h25m2s","set_capacity":{"desired":1,"logical_id":"Group","stack":"web"}}
  - {"after":"96h5m21s","set_capacity":{"desired":0,"logical_id":"Group","stack":"web"}}
  - {"after":"99h30m12s","update_stack":{"name":"web","parameters":{"Note":"deploy 4"}}}
  - {"after":"106h25m2s","set_capacity":{"desired":1,"logical_id":"Group","stack":"web"}}
  - {"after":"120h5m21s","set_capacity":{"desired":0,"logical_id":"Group","stack":"web"}}
  - {"after":"123h30m12s","update_stack":{"name":"web","parameters":{"Note":"deploy 5"}}}
  - {"after":"126h23m27s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa0"}}
  - {"after":"130h25m2s","set_capacity":{"desired":1,"logical_id":"Group","stack":"web"}}
  - {"after":"144h5m21s","set_capacity":{"desired":0,"logical_id":"Group","stack":"web"}}
  - {"after":"147h30m12s","update_stack":{"name":"web","parameters":{"Note":"deploy 6"}}}
  - {"after":"154h25m2s","set_capacity":{"desired":1,"logical_id":"Group","stack":"web"}}
  - {"after":"168h5m21s","set_capacity":{"desired":0,"logical_id":"Group","stack":"web"}}
  - {"after":"171h30m12s","update_stack":{"name":"web","parameters":{"Note":"deploy 7"}}}
  - {"after":"178h25m2s","set_capacity":{"desired":1,"logical_id":"Group","stack":"web"}}
  - {"after":"192h5m21s","set_capacity":{"desired":0,"logical_id":"Group","stack":"web"}}
  - {"after":"195h30m12s","update_stack":{"name":"web","parameters":{"Note":"deploy 8"}}}
  - {"after":"202h25m2s","set_capacity":{"desired":1,"logical_id":"Group","stack":"web"}}
  - {"after":"216h5m21s","set_capacity":{"desired":0,"logical_id":"Group","stack":"web"}}
  - {"after":"219h30m12s","update_stack":{"name":"web","parameters":{"Note":"deploy 9"}}}
  - {"after":"222h16m57s","fail_launches":{"because":"full-subnet","for":"36m20s"}}
  - {"after":"226h25m2s","set_capacity":{"desired":1,"logical_id":"Group","stack":"web"}}
  - {"after":"229h42m20s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa2"}}
  - {"after":"240h5m21s","set_capacity":{"desired":0,"logical_id":"Group","stack":"web"}}
  - {"after":"243h30m12s","update_stack":{"name":"web","parameters":{"Note":"deploy 10"}}}
  - {"after":"250h25m2s","set_capacity":{"desired":1,"logical_id":"Group","stack":"web"}}
  - {"after":"264h5m21s","set_capacity":{"desired":0,"logical_id":"Group","stack":"web"}}
  - {"after":"267h30m12s","update_stack":{"name":"web","parameters":{"Note":"deploy 11"}}}
  - {"after":"274h25m2s","set_capacity":{"desired":1,"logical_id":"Group","stack":"web"}}
  - {"after":"288h5m21s","set_capacity":{"desired":0,"logical_id":"Group","stack":"web"}}
  - {"after":"291h30m12s","update_stack":{"name":"web","parameters":{"Note":"deploy 12"}}}
  - {"after":"294h15m11s","set_alarm":{"name":"jobs-5xx","state":"ALARM"}}
  - {"after":"294h17m27s","set_capacity":{"desired":2,"logical_id":"Group","stack":"mail"}}
  - {"after":"294h20m17s","update_group":{"group":"api","image":"ami-0aaaaaaaaaaaaaaa0"}}
  - {"after":"294h34m20s","set_alarm":{"name":"jobs-5xx","state":"OK"}}
  - {"after":"298h25m2s","set_capacity":{"desired":1,"logical_id":"Group","stack":"web"}}
  - {"after":"312h5m21s","set_capacity":{"desired":0,"logical_id":"Group","stack":"web"}}
  - {"after":"315h30m12s","update_stack":{"name":"web","parameters":{"Note":"deploy 13"}}}
  - {"after":"322h25m2s","set_capacity":{"desired":1,"logical_id":"Group","stack":"web"}}
  - {"after":"336h5m21s","set_capacity":{"desired":0,"logical_id":"Group","stack":"web"}}
  - {"after":"339h30m12s","update_stack":{"name":"web","parameters":{"Note":"deploy 14"}}}
  - {"after":"346h25m2s","set_capacity":{"desired":1,"logical_id":"Group","stack":"web"}}
  - {"after":"360h5m21s","set_capacity":{"desired":0,"logical_id":"Group","stack":"web"}}
  - {"after":"363h30m12s","update_stack":{"name":"web","parameters":{"Note":"deploy 15"}}}
  - {"after":"370h25m2s","set_capacity":{"desired":1,"logical_id":"Group","stack":"web"}}
  - {"after":"384h5m21s","set_capacity":{"desired":0,"logical_id":"Group","stack":"web"}}
  - {"after":"387h30m12s","update_stack":{"name":"web","parameters":{"Note":"deploy 16"}}}
  - {"after":"394h25m2s","set_capacity":{"desired":1,"logical_id":"Group","stack":"web"}}
  - {"after":"397h42m20s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa3"}}
  - {"after":"408h5m21s","set_capacity":{"desired":0,"logical_id":"Group","stack":"web"}}
  - {"after":"411h30m12s","update_stack":{"name":"web","parameters":{"Note":"deploy 17"}}}
  - {"after":"418h25m2s","set_capacity":{"desired":1,"logical_id":"Group","stack":"web"}}
  - {"after":"432h5m21s","set_capacity":{"desired":0,"logical_id":"Group","stack":"web"}}
  - {"after":"435h30m12s","update_stack":{"name":"web","parameters":{"Note":"deploy 18"}}}
  - {"after":"442h25m2s","set_capacity":{"desired":1,"logical_id":"Group","stack":"web"}}
  - {"after":"456h5m21s","set_capacity":{"desired":0,"logical_id":"Group","stack":"web"}}
  - {"after":"459h30m12s","update_stack":{"name":"web","parameters":{"Note":"deploy 19"}}}
  - {"after":"466h25m2s","set_capacity":{"desired":1,"logical_id":"Group","stack":"web"}}
  - {"after":"480h5m21s","set_capacity":{"desired":0,"logical_id":"Group","stack":"web"}}
  - {"after":"483h30m12s","update_stack":{"name":"web","parameters":{"Note":"deploy 20"}}}
  - {"after":"490h25m2s","set_capacity":{"desired":1,"logical_id":"Group","stack":"web"}}
  - {"after":"504h5m21s","set_capacity":{"desired":0,"logical_id":"Group","stack":"web"}}
  - {"after":"507h30m12s","update_stack":{"name":"web","parameters":{"Note":"deploy 21"}}}
  - {"after":"514h25m2s","set_capacity":{"desired":1,"logical_id":"Group","stack":"web"}}
  - {"after":"528h5m21s","set_capacity":{"desired":0,"logical_id":"Group","stack":"web"}}
  - {"after":"531h30m12s","update_stack":{"name":"web","parameters":{"Note":"deploy 22"}}}
  - {"after":"538h25m2s","set_capacity":{"desired":1,"logical_id":"Group","stack":"web"}}
  - {"after":"552h5m21s","set_capacity":{"desired":0,"logical_id":"Group","stack":"web"}}
  - {"after":"555h30m12s","update_stack":{"name":"web","parameters":{"Note":"deploy 23"}}}
  - {"after":"562h25m2s","set_capacity":{"desired":1,"logical_id":"Group","stack":"web"}}
  - {"after":"565h42m20s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa4"}}
  - {"after":"568h37m57s","update_group":{"group":"api","image":"ami-0aaaaaaaaaaaaaaa0"}}
  - {"after":"576h5m21s","set_capacity":{"desired":0,"logical_id":"Group","stack":"web"}}
  - {"after":"579h30m12s","update_stack":{"name":"web","parameters":{"Note":"deploy 24"}}}
  - {"after":"586h25m2s","set_capacity":{"desired":1,"logical_id":"Group","stack":"web"}}
  - {"after":"600h5m21s","set_capacity":{"desired":0,"logical_id":"Group","stack":"web"}}
  - {"after":"603h30m12s","update_stack":{"name":"web","parameters":{"Note":"deploy 25"}}}
  - {"after":"610h25m2s","set_capacity":{"desired":1,"logical_id":"Group","stack":"web"}}
  - {"after":"624h5m21s","set_capacity":{"desired":0,"logical_id":"Group","stack":"web"}}
  - {"after":"627h30m12s","update_stack":{"name":"web","parameters":{"Note":"deploy 26"}}}
  - {"after":"630h21m9s","set_capacity":{"desired":2,"logical_id":"Group","stack":"mail"}}
  - {"after":"630h31m24s","set_capacity":{"desired":3,"logical_id":"Group","stack":"web"}}
  - {"after":"634h25m2s","set_capacity":{"desired":1,"logical_id":"Group","stack":"web"}}
  - {"after":"648h5m21s","set_capacity":{"desired":0,"logical_id":"Group","stack":"web"}}
  - {"after":"651h30m12s","update_stack":{"name":"web","parameters":{"Note":"deploy 27"}}}
  - {"after":"657h28m55s","set_capacity":{"desired":1,"logical_id":"Group","stack":"web"}}
  - {"after":"658h25m2s","set_capacity":{"desired":1,"logical_id":"Group","stack":"web"}}
  - {"after":"672h5m21s","set_capacity":{"desired":0,"logical_id":"Group","stack":"web"}}
