start: 2027-01-04T09:00:00Z
run_for: 1h
images:
  ami-0aaaaaaaaaaaaaaaa: {name: golden-web-20260901, created: 2026-09-01T00:00:00Z}
  ami-0bbbbbbbbbbbbbbbb: {name: ubuntu/images/hvm-ssd-gp3/ubuntu-noble-24.04-amd64-server-20261215, owner: "111122223333", created: 2026-12-15T00:00:00Z}
  ami-0cccccccccccccccc: {name: handmade, created: 2025-01-01T00:00:00Z}
parameters: {/golden/web: ami-0aaaaaaaaaaaaaaaa, /shop/release: "41"}
stacks:
  web: {template: ../../../scan/testdata/stack.yaml}
  legacy: {template: ../../../scan/testdata/stack.yaml, parameters: {Binding: literal}}
groups:
  api: {image: ami-0aaaaaaaaaaaaaaaa, profile: api}
  payments-settlement-workers-20260901120000000000000001: {image: ami-0bbbbbbbbbbbbbbbb}
  mail: {image: ami-0cccccccccccccccc}
  eks-main: {image: ami-0bbbbbbbbbbbbbbbb, tags: {"eks:nodegroup-name": main}}
