# What `make demo` plays: a routine image, an emergency, an image that cannot boot, and one that boots and does not serve.
start: 2027-01-04T08:00:00Z # Monday, 09:00 in Berlin
run_for: 14d
seed: 1

images:
  ami-0a41c7e2b95d30f68: {name: base-41, created: 2026-12-08T09:00:00Z}
  ami-0b42d19f6c07a83e5: {name: base-42, created: 2027-01-05T09:00:00Z}
  ami-0c43e85a1d92f4b70: {name: base-43-hotfix, created: 2027-01-12T13:00:00Z}
  ami-0d44f3b8027ec6a19: {name: base-44, created: 2027-01-14T09:00:00Z, boot: fails}
  ami-0e45a6c93f18d7b24: {name: base-45, created: 2027-01-17T09:00:00Z, serves: false}

parameters:
  /golden/base: ami-0a41c7e2b95d30f68

stacks:
  web:
    template: service.yaml
    parameters:
      Image: /golden/base
      Instances: "3"
      TargetGroup: arn:aws:elasticloadbalancing:us-east-1:123456789012:targetgroup/shop/0a1b2c3d4e5f6071

policies:
  weekly:
    select: {stacks: [web]}
    windows: [{cron: "0 2 ? * SUN *", duration: 4h, timezone: Europe/Berlin}]

timeline:
  # Tuesday: the image pipeline publishes. It rolls on Sunday.
  - {after: 1d2h, set_parameter: {name: /golden/base, value: ami-0b42d19f6c07a83e5}}
  - {after: 1d2h30m, invoke: {action: status}}

  # The next Tuesday: a fix that cannot wait.
  - {after: 8d6h, set_parameter: {name: /golden/base, value: ami-0c43e85a1d92f4b70}}
  - {after: 8d6h10m, invoke: {action: refresh, stacks: [web], reason: OpenSSH zero-day, by: on-call}}

  # Thursday: an image on which cloud-init fails.
  - {after: 10d2h, set_parameter: {name: /golden/base, value: ami-0d44f3b8027ec6a19}}

  # Sunday: its successor boots cleanly and is sent out at once, but the service never passes its health check.
  - {after: 13d2h, set_parameter: {name: /golden/base, value: ami-0e45a6c93f18d7b24}}
  - {after: 13d2h10m, invoke: {action: refresh, stacks: [web], reason: base-44 did not boot, by: on-call}}
