# The deadline passes before the window opens.
start: 2027-01-04T09:00:00Z
run_for: 3h
images:
  ami-0bbbbbbbbbbbbbbbb: {created: 2027-01-04T00:00:00Z}
parameters:
  /golden/web: ami-0aaaaaaaaaaaaaaaa
stacks:
  web: {template: ../../../control/testdata/web.yaml}
policies:
  prod: {select: {stacks: [web]}, windows: [{cron: "0 2 ? * SUN *", duration: 4h}], deadline: 1h}
timeline:
  - {after: 30m, set_parameter: {name: /golden/web, value: ami-0bbbbbbbbbbbbbbbb}}
