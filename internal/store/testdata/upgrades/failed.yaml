# The last good image is deregistered, so the rollback cannot finish.
start: 2027-01-10T00:45:00Z
run_for: 2h
images: {ami-0aaaaaaaaaaaaaaaa: {}, ami-0bbbbbbbbbbbbbbbb: {boot: fails}}
parameters: {/golden/web: ami-0aaaaaaaaaaaaaaaa}
stacks:
  web: {template: templates/web.yaml}
policies:
  prod: {select: {stacks: [web]}, windows: [{cron: "0 1 ? * SUN *", duration: 3h}], bake: 10m}
timeline:
  - {after: 8m, set_parameter: {name: /golden/web, value: ami-0bbbbbbbbbbbbbbbb}}
  - {after: 17m, set_image: {id: ami-0aaaaaaaaaaaaaaaa, state: deregistered}}
