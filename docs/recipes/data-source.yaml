# A Terraform group on data "aws_ami", unedited. amiroll takes the vendor's new image in its window, and never a stranger's.
# The next apply finds the same image, and so changes nothing.
start: 2027-01-04T09:00:00Z
run_for: 5h
images:
  ami-0aaaaaaaaaaaaaaaa: {owner: "111122223333", name: shop-base-41}
  ami-0bbbbbbbbbbbbbbbb: {owner: "111122223333", name: shop-base-42, created: 2027-01-04T09:10:00Z}
  ami-0cccccccccccccccc: {owner: "444455556666", name: shop-base-99, created: 2027-01-04T09:20:00Z, boot: fails}
groups:
  api: {image: ami-0aaaaaaaaaaaaaaaa, version: "1", desired: 2}
policies:
  weekly:
    select: {groups: [api]}
    image: {owners: ["111122223333"], name: shop-base-*}
    edit_launch_templates: true
    windows: [{cron: "0 11 ? * MON *", duration: 2h}]
timeline:
  - {after: 4h, update_group: {group: api, image: ami-0bbbbbbbbbbbbbbbb}}
