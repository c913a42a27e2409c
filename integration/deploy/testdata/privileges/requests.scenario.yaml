# Every request, and the gate's rarer paths: a group that no policy selects, lost events, and a silent agent.
start: 2027-01-04T09:00:00Z
images:
  ami-0aaaaaaaaaaaaaaaa: {}
  ami-0bbbbbbbbbbbbbbbb: {boot_time: 6m}
  ami-0cccccccccccccccc: {boot: fails}
  ami-0dddddddddddddddd: {boot: no-agent}
  ami-0eeeeeeeeeeeeeeee: {boot_time: 20m}
latencies: {change-set: 1m}
run_for: 10h
readings: {instance-listing-has-warm-pool: false}
faults: {lose_events: 0.5}
parameters: {/golden/web: ami-0aaaaaaaaaaaaaaaa, /golden/broken: ami-0aaaaaaaaaaaaaaaa, /golden/slow: ami-0eeeeeeeeeeeeeeee}
stacks:
  web: {template: group.yaml}
  unselected: {template: group.yaml, parameters: {Style: hooked}}
groups:
  silent: {image: ami-0dddddddddddddddd, hooks: [{name: amiroll-gate, default_result: CONTINUE}]}
  pooled: {image: ami-0aaaaaaaaaaaaaaaa, hooks: [{name: amiroll-gate, default_result: CONTINUE}], warm_pool: {min: 4, max_prepared: 4}}
  slow: {image: "resolve:ssm:/golden/slow"}
  broken: {image: "resolve:ssm:/golden/broken", hooks: [{name: amiroll-gate, default_result: CONTINUE}]}
  leaving: {image: "resolve:ssm:/golden/web"}
policies:
  manual: {select: {stacks: [web], groups: [slow]}}
  leaving: {select: {groups: [leaving]}}
timeline:
  - {after: 1m, invoke: {action: concurrency}}
  - {after: 10m, set_capacity: {stack: unselected, desired: 6}}
  - {after: 10m, set_capacity: {group: silent, desired: 3}}
  - {after: 10m, set_capacity: {group: pooled, desired: 5}}
  - {after: 1h, invoke: {action: refresh, stacks: [web], image: ami-0bbbbbbbbbbbbbbbb, reason: drill, id: first}}
  - {after: 61m, invoke: {action: wait, stacks: [web], timeout: 1m}}
  - {after: 62m, invoke: {action: status, id: first, brief: true}}
  - {after: 2h, invoke: {action: wait, groups: [pooled], timeout: 2m}}
  - {after: 150m, set_parameter: {name: /golden/broken, value: ami-0cccccccccccccccc}}
  - {after: 150m, set_capacity: {group: broken, desired: 2}}
  - {after: 152m, invoke: {action: wait, groups: [broken], timeout: 90s}}
  - {after: 160m, set_capacity: {group: broken, desired: 1}}
  - {after: 3h, invoke: {action: rollback, stacks: [web], reason: drill}}
  - {after: 5h, invoke: {action: refresh, stacks: [web], force: true, reason: drill}}
  - {after: 302m, invoke: {action: cancel, stacks: [web], reason: drill}}
  - {after: 6h, invoke: {action: pause, all: true, reason: drill}}
  - {after: 361m, invoke: {action: resume, all: true, reason: drill}}
  - {after: 362m, invoke: {action: quarantine, image: ami-0cccccccccccccccc, reason: drill}}
  - {after: 363m, invoke: {action: release, image: ami-0cccccccccccccccc, reason: drill}}
  - {after: 364m, invoke: {action: bypass, all: true, for: 10m, reason: drill}}
  - {after: 7h, invoke: {action: refresh, stacks: [web], image: ami-0eeeeeeeeeeeeeeee, reason: drill}}
  - {after: 25215s, invoke: {action: cancel, stacks: [web], reason: before the change set is ready}}
  - {after: 8h, remove_policy: {name: leaving}}
  - {after: 585m, set_capacity: {group: slow, desired: 2}}
  - {after: 588m, invoke: {action: detach, reason: while an instance is held}}
