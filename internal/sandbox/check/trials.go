package check

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/amiroll/amiroll/internal/sandbox/compute"
)

// noteWorking notes when an image first worked in a group: it booted well, served if there is a load balancer, and joined any cluster.
func (r *replay) noteWorking(g *group, fact any) {
	var subject compute.Subject
	switch fact := fact.(type) {
	case compute.BootEnded:
		live := r.account.Compute.Group(g.Group)
		if !r.sound(g, fact.Subject) || fact.Ending == compute.EndedCutShort || live == nil || len(live.Balancers()) > 0 || r.unjoining(fact.Instance) {
			return
		}
		subject = fact.Subject
	case compute.TargetChanged:
		if fact.Is != compute.TargetHealthy || r.unjoining(fact.Instance) {
			return
		}
		subject = fact.Subject
	default:
		return
	}
	if g.worked == nil {
		g.worked = map[string]time.Time{}
	}
	g.worked[subject.Image] = cmp.Or(g.worked[subject.Image], r.now)
}

// failedOnTrial returns the images that a change takes out of launch templates where they have never worked, and have failed.
// Such a change undoes the one that put them there, whether amiroll made that or a deploy read it from the alias.
func (r *replay) failedOnTrial(first move) map[string]bool {
	w, failed := first.workload, map[string]bool{}
	if !r.goesBack(first) {
		return failed
	}
	if first.refreshes != nil {
		// Where the deploy has rolled itself back, the control boot is all that is left of undoing.
		failed = r.bootedBadlyWhenOvertaken(w)
		maps.DeleteFunc(failed, func(image string, _ bool) bool { return slices.Contains(first.images(), image) })
		return failed
	}
	for _, g := range w.groups {
		for _, image := range g.images {
			if r.undoesOvertaken(w, image) && !slices.Contains(first.images(), image) {
				failed[image] = true
			}
			worked, about := g.worked[image], map[string]bool{image: true}
			if live := r.account.Compute.Group(g.Group); !worked.IsZero() && live != nil && live.Balanced() {
				// It must stay healthy for a bake, of an hour at most.
				worked = worked.Add(time.Hour)
			}
			tried := !worked.IsZero() && r.calmFor(Notice, worked) && !w.had(g.aimed, worked.Add(Notice), about, badBoot, unreplaced) ||
				g.known[image] && slices.Contains(g.firstImages, image) && !g.created.After(r.account.Scenario.Start)
			ours := r.named(g, image, time.Time{}) || slices.ContainsFunc(w.rollouts, func(ro *rollout) bool { return ro.to[image] })
			// One that worked, and then failed, has not passed its trial.
			returned := len(g.instances) == 0 && r.failedIn(w, image, badBoot, alarmed) ||
				!worked.IsZero() && g.aimed.After(g.worked[image]) && w.had(g.worked[image], g.aimed, about, badBoot)
			// A launch template on the alias itself is none that the change can have moved.
			if tried && !returned || !ours || r.readsAlias(g) || slices.Contains(first.images(), image) {
				continue
			}
			if g.refused.After(g.aimed) || w.had(g.aimed, r.now, about, badBoot, unreplaced, hindered) || r.onlyWarm(g) && r.failedAnywhere(image) {
				failed[image] = true
			}
		}
	}
	return failed
}

// onlyWarm reports whether the group has no instance outside its warm pool.
func (r *replay) onlyWarm(g *group) bool {
	return g.find(func(i *instance) bool { return !r.account.Compute.Instance(i.id).Warm() }) == nil
}

func (r *replay) failedNextDoor(w *workload, image string) bool {
	return slices.ContainsFunc(r.order, func(other *workload) bool {
		return other != w && (r.failedIn(other, image, badBoot, alarmed, unreplaced) || (Evidence{r, other}).RolledBack(image) || (Evidence{r, other}).BootedBadly(image))
	})
}

// failedAnywhere counts a workload's own earlier failure too: a deploy may bring the image back.
func (r *replay) failedAnywhere(image string) bool { return r.failedNextDoor(nil, image) }

// inDoubt reports whether the account shows that a failure need not have been the image's, so that it is tried again.
func (r *replay) inDoubt(ro *rollout) bool {
	w, others := ro.workload, map[string]bool{}
	for image := range ro.before {
		others[image] = !ro.to[image]
	}
	if w.had(ro.began, r.now, others, badBoot, unreplaced) {
		return true
	}
	// A sign that the trouble has passed lets an image off only once.
	if slices.ContainsFunc(w.rollouts, func(earlier *rollout) bool {
		return earlier != ro && earlier.letOff && allIn(earlier.to, slices.Collect(maps.Keys(ro.to)))
	}) {
		return false
	}
	witnesses := w.groups
	if ro.ending == failed {
		// With no way back there is no control boot, so other workloads stand in for one.
		witnesses = slices.Collect(maps.Values(r.groups))
	}
	ro.letOff = slices.ContainsFunc(witnesses, func(g *group) bool {
		return slices.ContainsFunc(slices.Collect(maps.Keys(ro.to)), func(image string) bool { return !g.worked[image].IsZero() })
	}) || slices.ContainsFunc(r.order, func(other *workload) bool {
		return other != w && slices.ContainsFunc(other.causes, func(c cause) bool {
			return (c.kind == unreplaced || c.kind == badBoot && !ro.to[c.about]) && c.until.After(ro.began.Add(-Undo))
		})
	})
	return ro.letOff
}

func (r *replay) unjoining(instance string) bool {
	return r.account.Compute.Instance(instance).Cluster() != "" && r.staysOut(instance)
}
