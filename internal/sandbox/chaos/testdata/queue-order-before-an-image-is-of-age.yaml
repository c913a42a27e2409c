# The forecast orders the queue by the lengths of rollouts that are not due yet.
start: 2027-01-04T08:45:00Z
run_for: 480h0m0s
seed: 800119
images:
  ami-0aaaaaaaaaaaaaaa0: {}
  ami-0aaaaaaaaaaaaaaa1: {"boot_time":"3m","created":"2027-01-05T02:05:28Z"}
  ami-0aaaaaaaaaaaaaaa2: {"boot_time":"3m","created":"2027-01-08T02:05:28Z","serves_after":"45s"}
  ami-0aaaaaaaaaaaaaaa3: {"boot_time":"3m","created":"2027-01-11T02:05:28Z"}
  ami-0aaaaaaaaaaaaaaa4: {"boot_time":"3m","created":"2027-01-14T02:05:28Z","serves_after":"45s"}
  ami-0aaaaaaaaaaaaaaa5: {"boot_time":"3m","created":"2027-01-17T02:05:28Z"}
  ami-0aaaaaaaaaaaaaaa6: {"boot_time":"3m","created":"2027-01-20T02:05:28Z"}
  ami-0aaaaaaaaaaaaaaa7: {"boot_time":"3m","created":"2027-01-23T02:05:28Z"}
  ami-0bbbbbbbbbbbbbbb0: {}
parameters:
  /amiroll/pins/jobs/golden.web: "ami-0aaaaaaaaaaaaaaa0"
  /amiroll/pins/quorum/golden.web: "ami-0aaaaaaaaaaaaaaa0"
  /amiroll/pins/web/golden.web: "ami-0aaaaaaaaaaaaaaa0"
  /golden/db: "ami-0bbbbbbbbbbbbbbb0"
  /golden/web: "ami-0aaaaaaaaaaaaaaa0"
  /web/kind: "t3.small"
stacks:
  api: {"parameters":{"Image":"/golden/web","Secret":"s3cret","Size":"1"},"template":"ssm-classic.json"}
  legacy: {"parameters":{"Image":"/golden/web","Secret":"s3cret","Size":"1"},"tags":{"wave":"legacy"},"template":"ssm.json"}
  quorum: {"parameters":{"Image":"/amiroll/pins/quorum/golden.web","Secret":"s3cret","Size":"3"},"template":"ssm.json"}
groups:
  jobs: {"desired":1,"image":"resolve:ssm:/amiroll/pins/jobs/golden.web","target_groups":["jobs"]}
  web: {"desired":3,"grace":"7m0s","health_check":"ELB","hooks":[{"name":"amiroll-gate","timeout":"15m"}],"image":"resolve:ssm:/amiroll/pins/web/golden.web","target_groups":["web"]}
policies:
  prod: {"alarms":["{workload}-5xx"],"bake":"0s","deadline":"12h","gate":{"reach_timeout":"4m","timeout":"8m"},"max_parallel":1,"min_image_age":"2d","select":{"except":["legacy"],"groups":["web","jobs"],"stacks":["api"],"tags":{"wave":"legacy"}},"windows":[{"cron":"0 0 ? * SUN,MON,TUE,WED,THU,FRI,SAT *","duration":"1h"}]}
  stateful: {"bake":"2m","gate":{"reach_timeout":"4m","timeout":"8m"},"refresh":{"max_healthy":100,"min_healthy":0},"select":{"stacks":["quorum"]},"windows":[{"cron":"0 0 ? * SUN,MON,TUE,WED,THU,FRI,SAT *","duration":"1h"}]}
latencies:
  idle-tick: "6h0m0s"
timeline:
  - {"after":"16h41m10s","fail_targets":{"for":"5m51s"}}
  - {"after":"17h21m28s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa1"}}
  - {"after":"89h21m28s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa2"}}
  - {"after":"147h0m44s","update_stack":{"name":"api","parameters":{"Note":"deploy 6"}}}
  - {"after":"161h21m28s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa3"}}
  - {"after":"183h28m50s","set_capacity":{"desired":5,"group":"web"}}
  - {"after":"212h22m31s","set_capacity":{"desired":3,"group":"web"}}
  - {"after":"233h21m28s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa4"}}
  - {"after":"255h15m40s","invoke":{"action":"cancel","groups":["web"],"reason":"drill"}}
  - {"after":"255h16m10s","set_alarm":{"name":"web-5xx","state":"ALARM"}}
  - {"after":"255h16m56s","set_alarm":{"name":"web-5xx","state":"OK"}}
  - {"after":"305h21m28s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa5"}}
  - {"after":"315h0m44s","update_stack":{"name":"api","parameters":{"Note":"deploy 13"}}}
  - {"after":"371h54m23s","invoke":{"action":"rollback","groups":["jobs"],"reason":"drill"}}
  - {"after":"377h21m28s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa6"}}
  - {"after":"449h21m28s","set_parameter":{"name":"/golden/web","value":"ami-0aaaaaaaaaaaaaaa7"}}
