# A workload of each shape. scan_test.go has the verdict that each must get.
start: 2027-01-04T09:00:00Z
run_for: 30m
images:
  ami-0aaaaaaaaaaaaaaaa: {name: golden-web-20260901, created: 2026-09-01T00:00:00Z}
  ami-0aaaaaaaaaaaaaaa0: {name: golden-web-20260301, created: 2026-03-01T00:00:00Z}
  ami-0aaaaaaaaaaaaaaa1: {name: golden-web-20261220, created: 2026-12-20T00:00:00Z}
  ami-0bbbbbbbbbbbbbbbb: {name: golden-arm-20261201, created: 2026-12-01T00:00:00Z, architecture: arm64}
  ami-0c000000000000001: {name: al2023-ami-2023.6.20261010.0-kernel-6.1-x86_64, owner: amazon, created: 2026-10-10T00:00:00Z}
  ami-0c000000000000002: {name: al2023-ami-2023.6.20261010.0-kernel-6.1-arm64, owner: amazon, created: 2026-10-10T00:00:00Z, architecture: arm64}
  ami-0c000000000000003: {name: al2023-ami-minimal-2023.7.20261210.0-kernel-6.1-x86_64, owner: amazon, created: 2026-12-10T00:00:00Z}
  ami-0d000000000000001: {name: handmade, created: 2025-01-01T00:00:00Z}
  ami-0d000000000000002: {name: lost-20250101, state: deregistered}
  ami-0d000000000000003: {name: mail-7, created: 2026-12-01T00:00:00Z}
  ami-0d000000000000004: {name: mail-relay-2, created: 2026-12-02T00:00:00Z}
  ami-0d000000000000005: {name: appliance-20261101, boot: no-agent, created: 2026-11-01T00:00:00Z}
  ami-0d000000000000006: {name: batch 2026-11-01T10-30-00.123Z, created: 2026-11-01T00:00:00Z}
parameters:
  /golden/web: ami-0aaaaaaaaaaaaaaaa
  /golden/api: ami-0aaaaaaaaaaaaaaaa
  /golden/arm: ami-0bbbbbbbbbbbbbbbb
  /golden/ecs: ami-0aaaaaaaaaaaaaaaa
  /golden/moved: ami-0aaaaaaaaaaaaaaaa
  /golden/wrong: ami-0aaaaaaaaaaaaaaaa
  /amiroll/pins/pinned/golden.web: ami-0aaaaaaaaaaaaaaaa
  /amiroll/pins/orphan/golden.gone: ami-0aaaaaaaaaaaaaaaa
  /amiroll/pins/on-pin/golden.web: ami-0aaaaaaaaaaaaaaaa
  /shop/release: "41"
  /shop/moving: "41"
  /shop/type: t3.small
  /shop/db-password: hunter2-in-ssm
stacks:
  web: {template: stack.yaml, parameters: {Database: hunter2222, ApiToken: hunter2-in-a-parameter, Other: /shop/db-password}, tags: {team: shop, deploy-token: hunter2-in-a-tag}}
  Web: {template: ../../control/testdata/web.yaml}
  behind: {template: stack.yaml, parameters: {Alias: /golden/moved}}
  on-pin: {template: stack.yaml, parameters: {Alias: /amiroll/pins/on-pin/golden.web}}
  on-version: {template: stack.yaml, parameters: {Alias: "/golden/web:1"}}
  plain-id: {template: stack.yaml, parameters: {Binding: id, Id: ami-0aaaaaaaaaaaaaaa0, Alias: /golden/api}}
  public-id: {template: stack.yaml, parameters: {Binding: id, Id: ami-0c000000000000001}}
  literal: {template: stack.yaml, parameters: {Binding: literal}}
  dynamic: {template: stack.yaml, parameters: {Binding: dynamic}}
  overridable: {template: overridable.yaml}
  rolling: {template: stack.yaml, parameters: {Update: rolling}}
  rolling-one: {template: stack.yaml, parameters: {Update: rolling, Min: 1, Max: 1}}
  replacing: {template: stack.yaml, parameters: {Update: replacing, Max: 2}}
  replacing-scales: {template: stack.yaml, parameters: {Update: replacing}}
  refreshing: {template: stack.yaml, parameters: {Update: refresh}}
  scaled: {template: stack.yaml, parameters: {Desired: 2}}
  other-moved: {template: stack.yaml, parameters: {Other: /shop/moving}}
  reads-twice: {template: stack.yaml, parameters: {Other: /golden/web}}
  misfit: {template: stack.yaml, parameters: {Alias: /golden/wrong}}
  drained-outside: {template: stack.yaml, parameters: {Boot: "#!/bin/bash\nset -e\n/etc/eks/bootstrap.sh shop\n"}}
  suspended-stack: {template: stack.yaml}
  nested:
    template: ../../scenarios/testdata/root.yaml
    nested: {network.yaml: ../../scenarios/testdata/network.yaml, cluster.yaml: ../../scenarios/testdata/cluster.yaml, storage.yaml: ../../scenarios/testdata/storage.yaml}
  mixed: {template: ../../scenarios/testdata/mixed.yaml}
  two-aliases: {template: ../../scenarios/testdata/two-aliases.yaml}
  configuration: {template: ../../scenarios/testdata/configuration.yaml}
  feeder: {template: feeder.yaml}
  namesake: {template: stack.yaml}
groups:
  fed: {launch_template: feeder/Template}
  pinned: {image: "resolve:ssm:/amiroll/pins/pinned/golden.web", profile: shop}
  orphan: {image: "resolve:ssm:/amiroll/pins/orphan/golden.gone"}
  follower: {image: "resolve:ssm:/golden/web"}
  api: {image: ami-0aaaaaaaaaaaaaaaa, desired: 2, profile: shop, target_groups: [api], health_check: ELB, grace: 3m}
  numbered: {image: ami-0c000000000000001, version: "1"}
  defaulted: {image: ami-0c000000000000001, version: $Default, warm_pool: {min: 1, max_prepared: 1}}
  empty: {image: ami-0c000000000000001, desired: 0}
  both-kinds: {image: ami-0c000000000000001, desired: 2, overrides: [{instance_type: m7i.large}, {instance_type: m7g.large, template_image: ami-0c000000000000002}]}
  two-families: {image: ami-0c000000000000001, desired: 2, overrides: [{instance_type: m7i.large}, {instance_type: m7g.large, image: ami-0bbbbbbbbbbbbbbbb}]}
  sharer-a: {image: ami-0d000000000000006}
  sharer-b: {launch_template: sharer-a}
  waits: {image: ami-0aaaaaaaaaaaaaaaa, user_data: waits.sh, target_groups: [waits]}
  waits-inline: {image: ami-0aaaaaaaaaaaaaaaa, user_data: waits.sh, target_groups: [inline], hooks: [{name: amiroll-gate}]}
  lone-disk: {image: ami-0aaaaaaaaaaaaaaaa, user_data: attaches.sh, max: 1}
  lone-address: {image: ami-0aaaaaaaaaaaaaaaa, private_address: 10.0.0.9, max: 1}
  hosts: {image: ami-0aaaaaaaaaaaaaaaa, user_data: ecs.sh, desired: 2, capacity_provider: {protection: true}}
  undrained: {image: ami-0aaaaaaaaaaaaaaaa, user_data: ecs.sh}
  protects-new: {image: ami-0aaaaaaaaaaaaaaaa, protect_new: true}
  protected: {image: ami-0aaaaaaaaaaaaaaaa, protected: 1}
  suspended: {image: ami-0aaaaaaaaaaaaaaaa, suspended: [Launch]}
  root-snapshot: {image: ami-0aaaaaaaaaaaaaaaa, snapshots: {/dev/xvda: snap-0aaaaaaaaaaaaaaaa}}
  ignored: {image: ami-0aaaaaaaaaaaaaaaa, user_data: ignored.sh}
  handmade: {image: ami-0d000000000000001}
  lost: {image: ami-0d000000000000002}
  ambiguous: {image: ami-0d000000000000003}
  agentless: {image: ami-0d000000000000005}
  eks: {image: ami-0aaaaaaaaaaaaaaaa, tags: {"eks:nodegroup-name": main}}
  operated: {image: ami-0aaaaaaaaaaaaaaaa, operator: ecs.amazonaws.com}
  karpenter: {image: ami-0aaaaaaaaaaaaaaaa, template_tags: {karpenter.k8s.aws/cluster: shop}}
  namesake: {image: ami-0aaaaaaaaaaaaaaaa}
timeline:
  - {after: 1m, set_parameter: {name: /golden/moved, value: ami-0aaaaaaaaaaaaaaa1}}
  - {after: 1m, set_parameter: {name: /golden/wrong, value: ami-0bbbbbbbbbbbbbbbb}}
  - {after: 1m, set_parameter: {name: /shop/moving, value: "42"}}
  - {after: 1m, set_capacity: {stack: scaled, desired: 3}}
  - {after: 1m, suspend: {stack: suspended-stack, processes: [Terminate]}}
  - {after: 1m, put_hook: {stack: drained-outside, name: drain, terminating: true, timeout: 5m, answer_after: 20s}}
