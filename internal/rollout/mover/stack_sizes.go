package mover

import (
	"maps"
	"slices"
	"strconv"

	"github.com/amiroll/amiroll/internal/binding"
	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/rollout"
)

// resizeLimit is how many updates may pass sizes alone. A group that goes on scaling must not keep the image out.
const resizeLimit = 2

// addSizes asks for the live size in each parameter that keep_capacity changes. The other size parameters are
// wanted as they are, so that a change set from before the group scaled back is stale, and not a refusal.
func addSizes(d *rollout.Draft, want parameters) {
	for _, member := range d.Workload.Members {
		kept := binding.KeptSizes(member, d.Policy)
		for _, parameter := range d.Workload.Stack.Parameters {
			if size, changes := kept[parameter.Name]; changes {
				want[parameter.Name] = fleet.StackParameter{Name: parameter.Name, Value: strconv.Itoa(size)}
			} else if sizes(member, parameter.Name) {
				want[parameter.Name] = parameter
			}
		}
	}
}

func sizes(member fleet.Member, parameter string) bool {
	return slices.ContainsFunc(member.Sizing, func(p fleet.SizeParameter) bool { return p.Name == parameter })
}

// unchangedSize reports whether a parameter sizes a group and has that value already.
func unchangedSize(d *rollout.Draft, parameter fleet.StackParameter) bool {
	return slices.Contains(d.Workload.Stack.Parameters, parameter) &&
		slices.ContainsFunc(d.Workload.Members, func(member fleet.Member) bool { return sizes(member, parameter.Name) })
}

// sizesDue reports whether a group that its stack rolls in place has a size that the stack has not been told.
func sizesDue(d *rollout.Draft) bool {
	return slices.ContainsFunc(d.Workload.Members, func(member fleet.Member) bool {
		return member.RolledBy.InBatches() && len(binding.KeptSizes(member, d.Policy)) > 0
	})
}

// resizesFirst reports whether the next update is to pass only sizes. A bad image fails the update that brings it,
// and CloudFormation then goes back to the parameters from before that one: they must hold the live size by then.
func resizesFirst(d *rollout.Draft, refs ImageRefs) bool {
	ro := d.Record.Rollout
	if ro.Move != nil && ro.Move.Resizes && !ro.Updating() && !sizesDue(d) {
		ro.Move = nil
	}
	if ro.Move != nil {
		return ro.Move.Resizes
	}
	return ro.Undo == nil && ro.Resizes < resizeLimit && sizesDue(d) && pinNotAllowed(d, refs, refs.launched()) == nil
}

// launched are the images that new instances boot now.
func (refs ImageRefs) launched() rollout.Images {
	images := rollout.Images{}
	for _, ref := range refs {
		images[ref.Name] = ref.AnyUse().Image
	}
	return images
}

// resizeOver ends an update that has passed only sizes, once the stack shows them.
func resizeOver(d *rollout.Draft) bool {
	ro := d.Record.Rollout
	if sizesDue(d) && d.Since(ro.Move.Ended) < rollout.StaleReads {
		d.Soon = true
		return false
	}
	ro.Move = nil
	ro.Resizes++
	return true
}

// rememberKeptSizes notes the sizes that an update is about to pass.
func rememberKeptSizes(d *rollout.Draft) {
	var passed map[string]fleet.Capacity
	for _, member := range d.Workload.Members {
		if member.RolledBy != fleet.ByReplacingUpdate && len(binding.KeptSizes(member, d.Policy)) > 0 {
			rollout.Put(&passed, member.Path, member.Capacity)
		}
	}
	d.Record.Rollout.Move.Sizes = passed
}

// supersedeKeptSize is for a group that its owner may have scaled since the update passed its size.
func supersedeKeptSize(d *rollout.Draft, member fleet.Member, size fleet.Capacity) {
	if move := d.Record.Rollout.Move; move != nil {
		if _, passed := move.Sizes[member.Path]; passed {
			move.Sizes = maps.Clone(move.Sizes)
			move.Sizes[member.Path] = size
		}
	}
}

// restoreKeptSizes undoes the reset that CloudFormation makes when it rolls back an update that passed sizes.
func restoreKeptSizes(d *rollout.Draft, update fleet.Update) (done bool) {
	ro := d.Record.Rollout
	if update.Status == "UPDATE_COMPLETE" || len(ro.Move.Sizes) == 0 || !isLatest(d, update) {
		return true
	}
	if ro.Move.Ended.IsZero() {
		ro.Move.Ended = d.Now
	}
	done = d.Since(ro.Move.Ended) >= rollout.StaleReads
	for _, member := range d.Workload.Members {
		before, passed := ro.Move.Sizes[member.Path]
		if passed && ro.Undo != nil {
			if later, known := ro.Undo.Capacity[member.Path]; known {
				before = later
			}
		}
		if passed && d.Since(ro.Move.Ended) < rollout.LostAfter && restoreSize(d, member, before) {
			done = false
		}
	}
	d.Soon = d.Soon || !done && d.Since(ro.Move.Ended) < rollout.StaleReads
	return done
}
