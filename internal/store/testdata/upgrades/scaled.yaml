# An alarm takes back a stack whose group was scaled during the bake, so the size must be restored.
start: 2027-01-10T00:45:00Z
run_for: 2h
images: {ami-0aaaaaaaaaaaaaaaa: {}, ami-0bbbbbbbbbbbbbbbb: {}}
parameters: {/golden/web: ami-0aaaaaaaaaaaaaaaa}
stacks:
  web: {template: templates/rolling.yaml}
policies:
  prod: {select: {stacks: [web]}, windows: [{cron: "0 1 ? * SUN *", duration: 3h}], bake: 30m, alarms: [web-5xx]}
timeline:
  - {after: 8m, set_parameter: {name: /golden/web, value: ami-0bbbbbbbbbbbbbbbb}}
  - {after: 30m, set_capacity: {stack: web, desired: 3}}
  - {after: 38m, set_alarm: {name: web-5xx, state: ALARM}}
