# Somebody's change set is pending.
start: 2027-01-10T00:45:00Z
run_for: 2h
images: {ami-0aaaaaaaaaaaaaaaa: {}, ami-0bbbbbbbbbbbbbbbb: {}}
parameters: {/golden/web: ami-0aaaaaaaaaaaaaaaa}
stacks:
  web: {template: templates/web.yaml}
policies:
  prod: {select: {stacks: [web]}, windows: [{cron: "0 1 ? * SUN *", duration: 3h}], bake: 10m}
timeline:
  - {after: 7m, create_change_set: {stack: web, name: resize, parameters: {Size: "3"}}}
  - {after: 8m, set_parameter: {name: /golden/web, value: ami-0bbbbbbbbbbbbbbbb}}
