# Each kind of stack and group, selected by name, moves to a good image.
start: 2027-01-04T09:00:00Z
images:
  ami-0aaaaaaaaaaaaaaaa: {}
  ami-0bbbbbbbbbbbbbbbb: {boot_time: 6m}
  ami-0cccccccccccccccc: {boot: fails}
run_for: 8h
pass_roles: ["arn:aws:iam::123456789012:role/web"]
parameters: {/golden/web: ami-0aaaaaaaaaaaaaaaa, /amiroll/pins/api/golden.web: ami-0aaaaaaaaaaaaaaaa, /amiroll/pins/hosts/golden.web: ami-0aaaaaaaaaaaaaaaa}
stacks:
  web: {template: group.yaml}
  with-role: {template: group.yaml, role: "arn:aws:iam::123456789012:role/cloudformation"}
  rolling: {template: group.yaml, parameters: {Style: rolling}}
  replacing: {template: group.yaml, parameters: {Style: replacing}}
  refreshing: {template: group.yaml, parameters: {Style: refreshing}}
  nested: {template: parent.yaml, nested: {configuration.yaml: configuration.yaml}}
  collateral: {template: collateral.yaml}
  web-admin: {template: group.yaml}
groups:
  api: {image: "resolve:ssm:/amiroll/pins/api/golden.web", desired: 2, profile: web, warm_pool: {min: 1, max_prepared: 1}, target_groups: [api], load_balancers: [api]}
  hosts: {image: "resolve:ssm:/amiroll/pins/hosts/golden.web", desired: 2, capacity_provider: {protection: true}}
  api-admin: {image: "resolve:ssm:/golden/web"}
policies:
  prod:
    select: {stacks: [web, with-role, rolling, replacing, refreshing, nested, collateral], groups: [api, hosts]}
    overrides: {hosts: {refresh: {strategy: terminate-first}}}
    windows: [{cron: "0 10 * * ? *", duration: 12h}]
    alarms: [site-errors]
    publish_to: /proved/web
    gate: {ready_command: systemctl is-active nginx}
timeline:
  # Before the roller has cached anything, control reads it all.
  - {after: 0s, outage: {service: roller, for: 5m}}
  - {after: 1m, invoke: {action: plan}}
  - {after: 10m, set_parameter: {name: /golden/web, value: ami-0bbbbbbbbbbbbbbbb}}
  - {after: 62m, set_alarm: {name: site-errors, state: INSUFFICIENT_DATA}}
  - {after: 63m, set_alarm: {name: site-errors, state: OK}}
  - {after: 70m, invoke: {action: status, stacks: [web]}}
  - {after: 7h, invoke: {action: doctor}}
  - {after: 7h, invoke: {action: history}}
