# An alarm fires during the bake, so a refresh takes the group back.
start: 2027-01-10T00:45:00Z
run_for: 2h
images: {ami-0aaaaaaaaaaaaaaaa: {}, ami-0bbbbbbbbbbbbbbbb: {}}
parameters: {/golden/web: ami-0aaaaaaaaaaaaaaaa, /amiroll/pins/web/golden.web: ami-0aaaaaaaaaaaaaaaa}
groups:
  web: {image: "resolve:ssm:/amiroll/pins/web/golden.web", desired: 2}
policies:
  prod: {select: {groups: [web]}, windows: [{cron: "0 1 ? * SUN *", duration: 3h}], bake: 10m, alarms: [web-5xx]}
timeline:
  - {after: 8m, set_parameter: {name: /golden/web, value: ami-0bbbbbbbbbbbbbbbb}}
  - {after: 27m, set_alarm: {name: web-5xx, state: ALARM}}
