# A group in no policy, whose instance has run for long.
start: 2027-01-04T09:00:00Z
run_for: 4h
images: {ami-0aaaaaaaaaaaaaaaa: {}}
groups:
  batch: {image: ami-0aaaaaaaaaaaaaaaa, desired: 1}
