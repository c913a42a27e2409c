# A pipeline writes its first image to an alias that did not exist. The group is blocked until then, and rolls in its window.
start: 2027-01-04T09:00:00Z
run_for: 5h
images:
  ami-0aaaaaaaaaaaaaaaa: {}
  ami-0bbbbbbbbbbbbbbbb: {created: 2027-01-04T09:20:00Z}
data_types: {/imagebuilder/web: "aws:ec2:image"}
groups:
  web: {image: ami-0aaaaaaaaaaaaaaaa, desired: 2, tags: {image: web}, template_tags: {image: web}}
policies:
  weekly:
    select: {tags: {image: web}}
    alias: /imagebuilder/web
    edit_launch_templates: true
    windows: [{cron: "0 11 ? * MON *", duration: 2h}]
timeline:
  - {after: 45m, set_parameter: {name: /imagebuilder/web, value: ami-0bbbbbbbbbbbbbbbb}}
