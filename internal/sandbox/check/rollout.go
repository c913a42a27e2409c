package check

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/amiroll/amiroll/internal/directive"
	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/sandbox/stacks"
)

// rollout is a rollout as the account shows it, from amiroll's first change on.
//
// A notification ends it. That only takes liberties away from amiroll, and each checker holds the claim to the account.
// With no notification, it lapses.
type rollout struct {
	workload *workload
	began    time.Time
	// order is the request that it is put down to, if any.
	order *asking
	// sets holds the image given to each stack parameter and pin, and to holds all that the workload is bound for.
	sets map[string]string
	to   map[string]bool
	// before holds the images that the workload had ever run or launched from, and from those that each group then had, by its path.
	before map[string]bool
	from   map[string][]string
	// returning is set for a person's rollback, and undoing once amiroll has turned back by itself.
	returning, undoing, refreshed bool
	// onlyResized is set while it has passed sizes and done nothing else, so may be called off like one that has not begun.
	onlyResized bool
	// onTrial is set for one that only undoes an image that failed on trial, and letOff for one whose failure was in doubt.
	onTrial, letOff bool
	// triedFrom is when the launch templates took the image that failed on trial.
	triedFrom time.Time
	// undoCancelled is set once somebody has cancelled its instance refresh back.
	undoCancelled bool
	// heldTooLong is set once the gate's hook has held one of its boots for longer than that could bear.
	heldTooLong bool
	// outrun is set once amiroll has cancelled an update that was going on without its targets.
	outrun bool
	// replaced is when its last update or refresh ended, and halted when one first failed or amiroll cut it short.
	replaced, halted time.Time
	// ending is the event that ended it, or lapsed; empty while nobody has been told.
	ending string
	ended  time.Time
}

// lapsed is the ending of a rollout that has been idle for too long, with nobody told of its end.
const lapsed = "lapsed"

// retreat is amiroll cancelling or undoing its own change.
type retreat struct{ rollout *rollout }

// move is a change by amiroll: a stack update, the write of a pin that launches read, or a refresh.
type move struct {
	workload *workload
	what     string
	// sets holds new images by stack parameter or pin.
	sets      map[string]string
	refreshes *group
	// starts is set on a rollout's first change.
	starts bool
	// resizes is set on an update that passes sizes and no image.
	resizes bool
}

func (ro *rollout) open() bool { return ro != nil && ro.ended.IsZero() }

func (ro *rollout) lastedUntil(now time.Time) time.Time { return cmp.Or(ro.ended, now) }

func (ro *rollout) aimsAt(g *group) bool {
	return slices.ContainsFunc(g.images, func(image string) bool { return ro.to[image] })
}

// served reports whether one of the groups had the image when the rollout began.
func (ro *rollout) served(image string) bool {
	return slices.ContainsFunc(slices.Collect(maps.Values(ro.from)), func(images []string) bool { return slices.Contains(images, image) })
}

// brings reports whether the rollout takes the group to the image from another, so that there is a way back.
func (ro *rollout) brings(g *group, image string) bool {
	return ro.to[image] && slices.ContainsFunc(ro.from[g.Path], func(other string) bool { return other != image })
}

// imagesSet returns the parameters whose image an update changes, with the new one.
func imagesSet(before, after stacks.State) map[string]string {
	sets := map[string]string{}
	for name := range after.Parameters {
		if image := valueOf(after, name); fleet.IsImageID(image) && image != valueOf(before, name) {
			sets[name] = image
		}
	}
	return sets
}

func valueOf(state stacks.State, name string) string {
	return cmp.Or(state.Resolved[name], state.Parameters[name])
}

func (m move) images() []string {
	if m.refreshes != nil {
		return m.refreshes.images
	}
	return slices.Sorted(maps.Values(m.sets))
}

func allIn(set map[string]bool, images []string) bool {
	return !slices.ContainsFunc(images, func(image string) bool { return !set[image] })
}

// moved puts a change down to the rollout under way, to its undoing, or to a new rollout.
func (r *replay) moved(m move) {
	w := m.workload
	r.stir(w)
	switch ro := w.rollout; {
	case ro.open() && !ro.undoing && ro.goesOnWith(m):
	case ro != nil && (ro.open() || ro.ending == failed || ro.ending == lapsed) && ro.isUndoneBy(m) && !r.triesAnother(m) && !ro.superseded():
		// A rollback that is taken up again is under way again, and must be heard to end again.
		ro.undoing, ro.ending, ro.ended = true, "", time.Time{}
		r.tell(retreat{ro})
	default:
		m.starts = true
		r.begin(m)
	}
	if !w.rollout.undoing {
		w.rollout.aim(m)
	}
	r.tell(m)
}

// begin opens a rollout, and uses up the request that it can be put down to.
func (r *replay) begin(first move) {
	w := first.workload
	ro := &rollout{
		workload: w, began: r.now, sets: map[string]string{}, to: map[string]bool{}, before: maps.Clone(w.run), from: map[string][]string{},
	}
	for _, g := range w.groups {
		serves := g.find(func(i *instance) bool { return g.known[i.image] }) != nil
		for _, image := range g.images {
			// An image that has never served is no way back from one that does.
			if g.known[image] || !serves {
				ro.from[g.Path] = append(ro.from[g.Path], image)
			}
		}
		for _, i := range g.instances {
			if g.known[i.image] {
				ro.from[g.Path] = append(ro.from[g.Path], i.image)
			}
		}
	}
	if w.rollout.open() {
		w.rollout.ended = r.now
	}
	failed := r.failedOnTrial(first)
	if r.triesAnother(first) {
		failed = nil
	}
	ro.order = r.orderFor(w, directive.Rollback, func(*asking) bool { return r.goesBack(first) })
	if ro.returning = ro.order != nil; !ro.returning {
		ro.order = r.orderFor(w, directive.Refresh, func(order *asking) bool {
			// Going back from a failed trial is not what a refresh asks for, though the alias named that image when it was sent.
			return r.isAskedFor(first, order) && (len(failed) == 0 || order.Image != "" || r.namesAny(first, r.now))
		})
	}
	if ro.order != nil {
		ro.order.spent[w] = true
	} else if len(failed) > 0 {
		ro.to, ro.onTrial, ro.undoing, ro.triedFrom = failed, true, true, r.now
		for _, g := range w.groups {
			if ro.aimsAt(g) {
				ro.triedFrom = earliest(ro.triedFrom, g.aimed)
			}
		}
	}
	w.rollout, w.rollouts, r.rollouts = ro, append(w.rollouts, ro), append(r.rollouts, ro)
}

// triesAnother reports whether a change, after a rollback that had no image to go back to, is to one that the failed rollout did not begin on.
// That is a new rollout, though the workload may have had the image before.
func (r *replay) triesAnother(m move) bool {
	w := m.workload
	gone := func(i *instance) bool { return r.account.Compute.Image(i.image).State != "available" }
	return w.rollout != nil && w.rollout.ending == failed && len(m.sets) > 0 &&
		slices.ContainsFunc(w.groups, func(g *group) bool { return g.find(gone) != nil }) &&
		every(w.groups, func(g *group) bool {
			return !slices.ContainsFunc(m.images(), func(image string) bool { return slices.Contains(w.rollout.from[g.Path], image) })
		})
}

func (r *replay) goesBack(first move) bool {
	return !first.resizes && allIn(first.workload.run, first.images())
}

// isAskedFor reports whether a change is to the image that a refresh names, or else to one that an alias has named since.
func (r *replay) isAskedFor(first move, order *asking) bool {
	if order.Image != "" && !first.resizes {
		return slices.Contains(first.images(), order.Image)
	}
	return len(first.images()) == 0 || r.namesAny(first, r.rulesSeen(order.asked))
}

func (r *replay) namesAny(first move, since time.Time) bool {
	return slices.ContainsFunc(first.images(), func(image string) bool {
		return slices.ContainsFunc(first.workload.groups, func(g *group) bool { return r.named(g, image, since) })
	})
}

func (r *replay) halt(w *workload) {
	if ro := w.rollout; ro != nil {
		ro.halted = cmp.Or(ro.halted, r.now)
		r.tell(retreat{ro})
	}
}

// idleLimit is how long a rollout may go with nothing happening: it may be baking, or waiting for a verdict.
func (r *replay) idleLimit(w *workload, since time.Time) time.Duration {
	limit := Undo
	for _, rules := range r.rulesFor(w, since) {
		limit = max(limit, Undo+rules.Bake+rules.Gate.Timeout)
	}
	return limit + r.account.Lateness(limit)
}

// lapse ends a rollout that has been idle for too long, lest silence keep its liberties alive.
func (r *replay) lapse(w *workload) {
	if ro := w.rollout; ro.open() && !w.busy() && r.calmFor(Undo, w.stirred) && r.calmFor(r.idleLimit(w, ro.began), w.stirred) {
		ro.ending, ro.ended = lapsed, r.now
		r.tell(ending{workload: w, rollout: ro, event: lapsed, at: r.now})
	}
}

func (ro *rollout) aim(m move) {
	maps.Copy(ro.sets, m.sets)
	ro.onlyResized = m.resizes && (m.starts || ro.onlyResized)
	ro.refreshed = ro.refreshed || m.refreshes != nil
	for _, image := range m.images() {
		ro.to[image] = true
	}
}

func (ro *rollout) goesOnWith(m move) bool {
	if g := m.refreshes; g != nil {
		// A group whose image this rollout did not have to move may still have instances to replace.
		// But once a stack has rolled the whole change back, a refresh is a control boot.
		onItsWay := ro.halted.IsZero() || slices.ContainsFunc(ro.workload.groups, ro.aimsAt)
		return allIn(ro.to, g.images) || onItsWay && allIn(ro.before, g.images) && g.find(func(i *instance) bool { return ro.to[i.image] }) == nil
	}
	for name, image := range m.sets {
		if earlier, set := ro.sets[name]; set && earlier != image || !set && ro.refreshed && !ro.to[image] {
			return false
		}
	}
	return true
}

func (ro *rollout) isUndoneBy(m move) bool {
	return allIn(ro.before, m.images()) && (m.refreshes != nil || !slices.ContainsFunc(m.images(), func(image string) bool { return ro.to[image] }))
}
