# Auto Scaling answers so slowly that a detach of these few groups takes more than one turn.
start: 2027-01-04T09:00:00Z
run_for: 1m
latencies: {autoscaling: 25s}
images: {ami-0aaaaaaaaaaaaaaaa: {}}
groups:
  a: {image: ami-0aaaaaaaaaaaaaaaa}
  b: {image: ami-0aaaaaaaaaaaaaaaa}
  c: {image: ami-0aaaaaaaaaaaaaaaa}
  d: {image: ami-0aaaaaaaaaaaaaaaa}
  e: {image: ami-0aaaaaaaaaaaaaaaa}
  f: {image: ami-0aaaaaaaaaaaaaaaa}
  g: {image: ami-0aaaaaaaaaaaaaaaa}
  h: {image: ami-0aaaaaaaaaaaaaaaa}
  i: {image: ami-0aaaaaaaaaaaaaaaa}
  j: {image: ami-0aaaaaaaaaaaaaaaa}
  k: {image: ami-0aaaaaaaaaaaaaaaa}
  l: {image: ami-0aaaaaaaaaaaaaaaa}
