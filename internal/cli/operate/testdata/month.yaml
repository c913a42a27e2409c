# Three weeks of a small fleet whose names are as long as real ones.
start: 2027-01-04T09:00:00Z
run_for: 19d12h
images:
  ami-0aaaaaaaaaaaaaaaa: {name: al2023-ami-2023.9.20261201.0-kernel-6.12-x86_64, created: 2026-12-01T00:00:00Z}
  ami-0bbbbbbbbbbbbbbbb: {name: al2023-ami-2023.9.20270104.0-kernel-6.12-x86_64, created: 2027-01-04T00:00:00Z}
  ami-0cccccccccccccccc: {name: al2023-ami-2023.9.20270122.0-kernel-6.12-x86_64, created: 2027-01-22T00:00:00Z}
parameters:
  /golden/web: ami-0aaaaaaaaaaaaaaaa
stacks:
  web: {template: ../../../control/testdata/web.yaml}
  payments-settlement-workers-production: {template: ../../../control/testdata/web.yaml}
groups:
  legacy;reports: {image: ami-0aaaaaaaaaaaaaaaa, desired: 1}
  bastion: {image: ami-0aaaaaaaaaaaaaaaa, desired: 1}
policies:
  production-weekly:
    select: {stacks: [web, payments-settlement-workers-production], groups: [legacy;reports]}
    windows: [{cron: "0 2 ? * SUN *", duration: 4h}]
    deadline: 10d
timeline:
  - {after: 1d, set_parameter: {name: /golden/web, value: ami-0bbbbbbbbbbbbbbbb}}
  - {after: 2d, invoke: {action: pause, stacks: [payments-settlement-workers-production], for: 7d, id: close, by: dana, reason: "=year-end close"}}
  - {after: 19d, set_parameter: {name: /golden/web, value: ami-0cccccccccccccccc}}
