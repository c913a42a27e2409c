# Nodes that the node termination handler drains. A new one is held until its kubelet is healthy, a minute after cloud-init.
start: 2027-01-04T09:00:00Z
run_for: 6h
images:
  ami-0aaaaaaaaaaaaaaaa: {}
  ami-0bbbbbbbbbbbbbbbb: {created: 2027-01-03T00:00:00Z, ready_time: 1m}
parameters: {/golden/node: ami-0aaaaaaaaaaaaaaaa}
stacks:
  nodes: {template: templates/kubernetes.yaml}
policies:
  prod:
    select: {stacks: [nodes]}
    windows: [{cron: "0 11 ? * MON *", duration: 3h}]
    gate: {ready_command: "curl -fsS -m 5 http://localhost:10248/healthz"}
timeline:
  - {after: 10m, set_parameter: {name: /golden/node, value: ami-0bbbbbbbbbbbbbbbb}}
