# A stack gets the hook after its trial, waits for the window, rolls and bakes.
start: 2027-01-10T00:45:00Z
run_for: 2h
images: {ami-0aaaaaaaaaaaaaaaa: {}, ami-0bbbbbbbbbbbbbbbb: {}}
parameters: {/golden/web: ami-0aaaaaaaaaaaaaaaa}
stacks:
  web: {template: templates/web.yaml}
policies:
  prod: {select: {stacks: [web]}, windows: [{cron: "0 1 ? * SUN *", duration: 3h}], bake: 10m}
timeline:
  - {after: 8m, set_parameter: {name: /golden/web, value: ami-0bbbbbbbbbbbbbbbb}}
