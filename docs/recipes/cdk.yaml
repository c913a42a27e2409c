# A CDK stack on a pin. It scales out, is bootstrapped again and is deployed, and takes the new image only in its window.
start: 2027-01-04T09:00:00Z
run_for: 5h
images:
  ami-0aaaaaaaaaaaaaaaa: {}
  ami-0bbbbbbbbbbbbbbbb: {created: 2027-01-03T00:00:00Z}
parameters:
  /golden/web: ami-0aaaaaaaaaaaaaaaa
  /amiroll/pins/web/golden.web: ami-0aaaaaaaaaaaaaaaa
  /cdk-bootstrap/hnb659fds/version: "28"
stacks:
  web: {template: templates/cdk.yaml, role: "arn:aws:iam::123456789012:role/cdk-hnb659fds-cfn-exec-role"}
policies:
  prod:
    select: {stacks: [web]}
    windows: [{cron: "0 11 ? * MON *", duration: 3h}]
timeline:
  - {after: 10m, set_parameter: {name: /golden/web, value: ami-0bbbbbbbbbbbbbbbb}}
  - {after: 20m, set_capacity: {stack: web, desired: 5}}
  - {after: 40m, update_stack: {name: web, tags: {release: "2"}}}
  - {after: 1h, set_parameter: {name: /cdk-bootstrap/hnb659fds/version, value: "29"}}
