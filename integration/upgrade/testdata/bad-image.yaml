# The image fails to boot, and the stack goes back.
start: 2027-01-10T00:45:00Z
run_for: 3h
images: {ami-0aaaaaaaaaaaaaaaa: {}, ami-0bbbbbbbbbbbbbbbb: {boot: fails}}
parameters: {/golden/web: ami-0aaaaaaaaaaaaaaaa}
stacks:
  web: {template: web.yaml}
policies:
  prod: {select: {stacks: [web]}, windows: [{cron: "0 1 ? * SUN *", duration: 3h}], bake: 10m}
timeline:
  - {after: 8m, set_parameter: {name: /golden/web, value: ami-0bbbbbbbbbbbbbbbb}}
