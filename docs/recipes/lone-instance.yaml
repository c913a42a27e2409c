# A NAT instance that takes over an Elastic IP as it boots. It is ended before its replacement is launched.
start: 2027-01-04T09:00:00Z
run_for: 6h
images:
  ami-0aaaaaaaaaaaaaaaa: {}
  ami-0bbbbbbbbbbbbbbbb: {created: 2027-01-03T00:00:00Z}
parameters: {/golden/web: ami-0aaaaaaaaaaaaaaaa}
stacks:
  nat: {template: templates/lone-instance.yaml, boot_needs: [alone]}
policies:
  prod:
    select: {stacks: [nat]}
    windows: [{cron: "0 11 ? * MON *", duration: 3h}]
    overrides:
      nat: {refresh: {strategy: terminate-first}}
timeline:
  - {after: 10m, set_parameter: {name: /golden/web, value: ami-0bbbbbbbbbbbbbbbb}}
