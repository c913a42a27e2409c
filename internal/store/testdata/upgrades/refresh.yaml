# A refresh of two stacks, one at a time.
start: 2027-01-10T00:45:00Z
run_for: 2h
images: {ami-0aaaaaaaaaaaaaaaa: {}, ami-0bbbbbbbbbbbbbbbb: {}}
parameters: {/golden/web: ami-0aaaaaaaaaaaaaaaa}
stacks:
  web: {template: templates/web.yaml}
  shop: {template: templates/web.yaml}
policies:
  prod: {select: {stacks: [web, shop]}, bake: 10m}
timeline:
  - {after: 8m, set_parameter: {name: /golden/web, value: ami-0bbbbbbbbbbbbbbbb}}
  - {after: 10m, invoke: {action: refresh, all: true, max_parallel: 1, id: refresh-1, by: ops, reason: drill}}
