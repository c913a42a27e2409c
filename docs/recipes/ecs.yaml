# Hosts that ECS protects and drains, under a policy that says nothing about either. The cluster has scaled out.
start: 2027-01-04T09:00:00Z
run_for: 6h
images:
  ami-0aaaaaaaaaaaaaaaa: {}
  ami-0bbbbbbbbbbbbbbbb: {created: 2027-01-03T00:00:00Z}
parameters: {/golden/ecs: ami-0aaaaaaaaaaaaaaaa}
stacks:
  cluster: {template: templates/ecs.yaml}
policies:
  prod:
    select: {stacks: [cluster]}
    windows: [{cron: "0 11 ? * MON *", duration: 3h}]
timeline:
  - {after: 10m, set_parameter: {name: /golden/ecs, value: ami-0bbbbbbbbbbbbbbbb}}
  - {after: 20m, set_capacity: {stack: cluster, desired: 5}}
