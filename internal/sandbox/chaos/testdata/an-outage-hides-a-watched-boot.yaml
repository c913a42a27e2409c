# The gate cannot reach an instance in service during an outage, and must be asked again.
start: 2027-01-04T08:45:00Z
run_for: 2h0m0s
seed: 2040813
images:
  ami-0aaaaaaaaaaaaaaa0: {}
  ami-0bbbbbbbbbbbbbbb0: {}
parameters:
  /amiroll/pins/web/golden.web: "ami-0aaaaaaaaaaaaaaa0"
  /golden/db: "ami-0bbbbbbbbbbbbbbb0"
  /golden/web: "ami-0aaaaaaaaaaaaaaa0"
  /web/kind: "t3.small"
groups:
  web: {"boot_needs":["no-hook","stack-operation"],"desired":0,"image":"resolve:ssm:/amiroll/pins/web/golden.web","user_data":"script-protect-opaque.txt"}
timeline:
  - {"after":"1m28s","set_capacity":{"desired":1,"group":"web"}}
  - {"after":"18m36s","set_policy":{"name":"first","policy":{"accept":["declared-capacity","stack-outruns-health"],"bake":"10m","gate":{"max_failures":1,"reach_timeout":"4m","timeout":"8m","when_blind":"abandon"},"refresh":{"max_healthy":200,"monitoring_time":"20m"},"select":{"groups":["web"]},"windows":[]}}}
  - {"after":"1h17m51s","outage":{"for":"41m36s","service":"ssm"}}
  - {"after":"1h36m35s","start_refresh":{"group":"web"}}
