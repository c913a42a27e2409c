# All is paused and one stack resumed; the gate is bypassed, and another image quarantined.
start: 2027-01-10T00:45:00Z
run_for: 2h
images: {ami-0aaaaaaaaaaaaaaaa: {}, ami-0bbbbbbbbbbbbbbbb: {}}
parameters: {/golden/web: ami-0aaaaaaaaaaaaaaaa}
stacks:
  web: {template: templates/web.yaml}
  shop: {template: templates/web.yaml}
policies:
  prod: {select: {stacks: [web, shop]}, windows: [{cron: "0 1 ? * SUN *", duration: 3h}], bake: 10m}
timeline:
  - {after: 8m, set_parameter: {name: /golden/web, value: ami-0bbbbbbbbbbbbbbbb}}
  - {after: 9m, invoke: {action: pause, all: true, id: pause-1, by: ops, reason: drill}}
  - {after: 10m, invoke: {action: resume, workloads: [web], id: resume-1, by: ops, reason: drill}}
  - {after: 11m, invoke: {action: bypass, stacks: [shop], for: 6h, id: bypass-1, by: ops, reason: drill}}
  - {after: 12m, invoke: {action: quarantine, image: ami-0cccccccccccccccc, id: quarantine-1, by: ops, reason: drill}}
