package rollout

import "cmp"

// Shown counts against the size of the groups, which a replacement takes them above or below for a while.
func (p Progress) Shown() Progress {
	if p.Size == 0 {
		return p
	}
	outdated := p.Total - p.Done
	total := max(p.Size, outdated)
	return Progress{Done: min(p.Done, total-outdated), Total: total, Held: p.Held}
}

// Size is how many instances the workload has at rest, warm pools included. It is zero where weights make that unknown.
func (d *Draft) Size() (size int) {
	// While a stack replaces a group, the old and the new one share a path.
	byPath := map[string]int{}
	for _, member := range d.Workload.Members {
		instances := member.Capacity.Desired
		for _, instance := range member.Instances {
			if instance.Units() > 1 {
				return 0
			}
			if (instance.Warm() || instance.Standby()) && !instance.Starting() && !instance.Leaving() {
				instances++
			}
		}
		place := cmp.Or(member.Path, member.Name)
		byPath[place] = max(byPath[place], instances)
	}
	for _, instances := range byPath {
		size += instances
	}
	return size
}
