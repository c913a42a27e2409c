# Agents that are protected while they live and scale to zero at night. The image moves while there are none,
# and the morning's agents boot it.
start: 2027-01-04T15:00:00Z
run_for: 18h
images:
  ami-0aaaaaaaaaaaaaaaa: {}
  ami-0bbbbbbbbbbbbbbbb: {created: 2027-01-03T00:00:00Z}
parameters: {/golden/agent: ami-0aaaaaaaaaaaaaaaa}
stacks:
  agents: {template: templates/ci-agents.yaml}
policies:
  ci:
    select: {stacks: [agents]}
    windows: [{cron: "0 2 * * ? *", duration: 3h}]
    refresh: {protected: ignore}
timeline:
  - {after: 10m, set_capacity: {stack: agents, desired: 3}}
  - {after: 1h, set_parameter: {name: /golden/agent, value: ami-0bbbbbbbbbbbbbbbb}}
  - {after: 3h, set_protected: {stack: agents, count: 0}}
  - {after: 3h1m, set_capacity: {stack: agents, desired: 0}}
  - {after: 16h, set_capacity: {stack: agents, desired: 4}}
