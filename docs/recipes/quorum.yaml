# Three nodes, each a stack with a volume that outlives its instance. An emergency request takes them one by one, in order.
start: 2027-01-04T09:00:00Z
run_for: 6h
images:
  ami-0aaaaaaaaaaaaaaaa: {}
  ami-0bbbbbbbbbbbbbbbb: {created: 2027-01-03T00:00:00Z}
parameters: {/golden/node: ami-0aaaaaaaaaaaaaaaa}
stacks:
  node-a: {template: templates/quorum-node.yaml}
  node-b: {template: templates/quorum-node.yaml}
  node-c: {template: templates/quorum-node.yaml}
policies:
  quorum:
    select: {stacks: [node-a, node-b, node-c]}
    refresh: {strategy: terminate-first}
    order: [node-a, node-b, node-c]
    alarms: [quorum-degraded]
timeline:
  - {after: 10m, set_parameter: {name: /golden/node, value: ami-0bbbbbbbbbbbbbbbb}}
  - {after: 20m, invoke: {action: refresh, all: true, max_parallel: 20, reason: CVE-2027-0001}}
