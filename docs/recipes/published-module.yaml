# A group from a published module, with a made-up name. Its launch template's tag names the pin, and the pin names the alias.
# An apply before the window changes the instance type and keeps the pin's image.
start: 2027-01-04T09:00:00Z
run_for: 5h
images:
  ami-0aaaaaaaaaaaaaaaa: {}
  ami-0bbbbbbbbbbbbbbbb: {created: 2027-01-03T00:00:00Z}
parameters:
  /golden/web: ami-0aaaaaaaaaaaaaaaa
  /amiroll/pins/api/golden.web: ami-0aaaaaaaaaaaaaaaa
groups:
  api-20261201093000123400000003:
    image: ami-0aaaaaaaaaaaaaaaa
    version: "1"
    desired: 2
    tags: {patching: weekly}
    template_tags: {patching: weekly, "amiroll:pin": /amiroll/pins/api/golden.web}
policies:
  weekly:
    select: {tags: {patching: weekly}}
    edit_launch_templates: true
    windows: [{cron: "0 11 ? * MON *", duration: 2h}]
timeline:
  - {after: 10m, set_parameter: {name: /golden/web, value: ami-0bbbbbbbbbbbbbbbb}}
  - {after: 1h, update_group: {group: api-20261201093000123400000003, instance_type: t3.medium}}
