# Workloads selected by tag meet a bad image, and are rolled back.
start: 2027-01-04T09:00:00Z
images:
  ami-0aaaaaaaaaaaaaaaa: {}
  ami-0bbbbbbbbbbbbbbbb: {boot_time: 6m}
  ami-0cccccccccccccccc: {boot: fails}
  ami-0dddddddddddddddd: {boot: no-agent}
  ami-0eeeeeeeeeeeeeeee: {}
  ami-0ffffffffffffffff: {boot: fails}
run_for: 8h
parameters:
  /golden/web: ami-0aaaaaaaaaaaaaaaa
  /golden/rolling: ami-0aaaaaaaaaaaaaaaa
  /golden/sized: ami-0aaaaaaaaaaaaaaaa
  /amiroll/pins/api/golden.web: ami-0aaaaaaaaaaaaaaaa
  /golden/plain: ami-0ffffffffffffffff
  /golden/search: ami-0aaaaaaaaaaaaaaaa
  /amiroll/pins/search/golden.search: ami-0aaaaaaaaaaaaaaaa
stacks:
  web: {template: group.yaml, tags: {team: shop}}
  rolling: {template: group.yaml, parameters: {Style: rolling, ImageId: /golden/rolling}, tags: {team: shop}, fails_on: [ami-0bbbbbbbbbbbbbbbb]}
  sized: {template: group.yaml, parameters: {Style: sized, ImageId: /golden/sized}, tags: {team: shop}}
  legacy: {template: group.yaml, tags: {team: shop}}
groups:
  batch: {image: ami-0aaaaaaaaaaaaaaaa, tags: {team: shop}}
  api: {image: "resolve:ssm:/amiroll/pins/api/golden.web", desired: 2, tags: {team: shop}}
  search: {image: "resolve:ssm:/amiroll/pins/search/golden.search", desired: 2, tags: {team: search}, fails_on: [ami-0eeeeeeeeeeeeeeee]}
  numbered: {image: ami-0aaaaaaaaaaaaaaaa, version: "1", profile: web, tags: {team: plain}, template_tags: {team: plain}}
policies:
  plain:
    select: {tags: {team: plain}}
    alias: /golden/plain
    edit_launch_templates: true
    windows: [{cron: "0 10 * * ? *", duration: 12h}]
  shop:
    select: {tags: {team: shop}, except: [legacy, batch]}
    overrides: {api: {gate: {ready_command: api ping}}}
    windows: [{cron: "0 10 * * ? *", duration: 12h}]
  watched:
    select: {tags: {team: search}}
    gate: {hold: never}
    windows: [{cron: "0 10 * * ? *", duration: 12h}]
timeline:
  - {after: 10m, set_parameter: {name: /golden/search, value: ami-0eeeeeeeeeeeeeeee}}
  - {after: 10m, set_parameter: {name: /golden/web, value: ami-0cccccccccccccccc}}
  - {after: 10m, set_parameter: {name: /golden/rolling, value: ami-0bbbbbbbbbbbbbbbb}}
  - {after: 10m, set_parameter: {name: /golden/sized, value: ami-0dddddddddddddddd}}
  # The rollback's update will reset this, and amiroll restore it.
  - {after: 65m, set_capacity: {stack: sized, desired: 4}}
