package check

import (
	"maps"
	"slices"
	"time"

	"github.com/amiroll/amiroll/internal/directive"
	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/policy"
	"github.com/amiroll/amiroll/internal/sandbox/account"
	"github.com/amiroll/amiroll/internal/sandbox/params"
)

// Late is by how much a workload may miss its forecast before a person must have been told.
const Late = 6 * time.Hour

// forecasts is the part of promise 12 that holds each forecast to what happens.
//
// One that is missed must be told of, whatever the cause. One that nothing has disturbed must be met, told or not.
type forecasts struct {
	*replay
	report reporter
	open   map[*workload][]*forecast
	// stepped is when the scenario last did anything but publish a new image.
	stepped time.Time
}

// forecast is a claim, made at one time, that the workload will have by another what its aliases then named, or later images.
type forecast struct {
	// by is zero where status gave no forecast, and asked for no person either.
	made, by time.Time
	code     string
	// told is set once a person has been called.
	told bool
}

func checkForecasts(r *replay, report reporter) checker {
	f := &forecasts{replay: r, report: report, open: map[*workload][]*forecast{}}
	return checker{fact: f.take, state: func(told *status) {
		for _, said := range told.Workloads {
			if w := r.workloads[said.Name]; w != nil {
				f.hear(w, said)
			}
		}
	}}
}

func (f *forecasts) take(fact any) {
	if w := f.callsForAPerson(fact); w != nil {
		f.review(w)
		f.called(w)
	}
	switch fact := fact.(type) {
	case account.StepTaken:
		if set := fact.Step.SetParameter; set == nil || !fleet.IsImageID(set.Value) || f.hasNamed(set.Name, set.Value, time.Time{}) {
			f.stepped = f.now
		}
	case params.Written:
		for _, w := range f.order {
			f.review(w)
		}
	case changed:
		f.review(fact.workload)
	}
}

func (f *forecasts) called(w *workload) {
	for _, each := range f.open[w] {
		each.told = true
	}
}

func (f *forecasts) hear(w *workload, said standing) {
	if said.ActionNeeded {
		f.called(w)
	}
	// Nobody can foresee the scaling that takes a group from the size that its template declares.
	if said.Code == policy.DeclaredCapacity && slices.ContainsFunc(f.open[w], func(each *forecast) bool {
		return slices.ContainsFunc(w.groups, func(g *group) bool { return g.resized.After(each.made.Add(-Notice)) })
	}) {
		f.stepped = f.now
	}
	// To give no forecast is a claim only for as long as it goes on, and for one reason.
	f.open[w] = slices.DeleteFunc(f.open[w], func(each *forecast) bool {
		return each.by.IsZero() && (each.told || !said.Forecast.IsZero() || said.Code != each.code || said.Phase == "current")
	})
	f.review(w)
	repeated := slices.ContainsFunc(f.open[w], func(each *forecast) bool {
		return !each.told && each.by.Equal(said.Forecast) && f.now.Sub(each.made) < 24*time.Hour
	})
	settling := said.Forecast.IsZero() && said.inFlight()
	if said.Phase != "current" && !said.ActionNeeded && !repeated && !settling && !f.caughtUp(w, f.noticed()) {
		f.open[w] = append(f.open[w], &forecast{made: f.now, by: said.Forecast, code: said.Code})
	}
}

// review closes the forecasts that have been met or missed.
func (f *forecasts) review(w *workload) {
	if len(f.open[w]) == 0 {
		return
	}
	f.open[w] = slices.DeleteFunc(f.open[w], func(each *forecast) bool {
		due := latest(each.made, each.by)
		if !f.calmFor(Late+Notice+f.account.Lateness(max(Late, due.Sub(w.stirred))), due) {
			return f.caughtUp(w, each.made.Add(-Notice))
		}
		f.missed(w, each)
		return true
	})
}

func (f *forecasts) missed(w *workload, claim *forecast) {
	switch since := f.rulesSeen(claim.made); {
	case slices.ContainsFunc(f.bearingOn(w), func(other *workload) bool { return f.heldByAPerson(other, since) }):
	case claim.by.IsZero() && claim.told:
	case claim.by.IsZero():
		f.report("%s: it has been behind with no forecast since %s (%s), and asks for no person", w.name, clock(claim.made), claim.code)
	case !claim.told:
		f.report("%s: at %s it was forecast to catch up by %s. It has not, and nobody is told", w.name, clock(claim.made), clock(claim.by))
	case f.undisturbed(w, claim):
		f.report("%s: at %s it was forecast to catch up by %s. It has not, though nothing has happened that could not be foreseen", w.name, clock(claim.made), clock(claim.by))
	}
}

// bearingOn lists the workload, the others in its policy, and those in any policy that it comes after.
func (r *replay) bearingOn(w *workload) []*workload {
	found, names := []*workload{w}, map[string]bool{}
	for next := 0; next < len(found); next++ {
		for _, rules := range r.rulesFor(found[next], time.Time{}) {
			for _, name := range append([]string{rules.Name}, rules.After...) {
				names[name] = true
			}
		}
		for _, other := range r.order {
			if !slices.Contains(found, other) && slices.ContainsFunc(r.rulesFor(other, time.Time{}), func(p *policy.Policy) bool { return names[p.Name] }) {
				found = append(found, other)
			}
		}
	}
	return found
}

// heldByAPerson reports whether a setting or request has, from since on, kept the workload from its alias or changed its way there.
func (r *replay) heldByAPerson(w *workload, since time.Time) bool {
	rules, evidence := r.rulesFor(w, since), Evidence{r, w}
	return r.rulesChanged(w, since) || r.waitsOnMissing(w, since) || r.detached(w, since) || evidence.Paused() || evidence.heldAt(since) ||
		slices.ContainsFunc(rules, func(p *policy.Policy) bool { return p.Observe || len(p.Calendar.Windows) == 0 }) ||
		len(r.asked(w, since, "pause", "resume", directive.Cancel, directive.Rollback)) > 0 ||
		slices.ContainsFunc(w.causes, func(c cause) bool { return c.kind == withdrawn && c.from.After(since) }) ||
		slices.ContainsFunc(r.requests, func(each *asking) bool {
			return each.Action == "quarantine" && slices.ContainsFunc(w.groups, func(g *group) bool { return r.named(g, each.Image, since) })
		})
}

// undisturbed reports whether, since some time before the forecast, the aliases have only moved on and all has worked.
func (f *forecasts) undisturbed(w *workload, claim *forecast) bool {
	since := claim.made.Add(-Undo)
	// Late in a window, ticks that the scenario leaves out can cost a rollout its chance.
	punctual := f.account.Lateness(Late) == 0 || every(f.rulesFor(w, f.now), func(p *policy.Policy) bool {
		opening, open := p.Calendar.Open(claim.by)
		return !open || claim.by.Sub(opening.Opens) < 2*account.GapInWindow
	})
	return punctual && f.stepped.Before(since) && f.cleared().Before(since) && every(f.order, func(other *workload) bool {
		return !slices.ContainsFunc(other.causes, func(c cause) bool { return c.kind != takenOver && c.until.After(since) })
	}) && every(f.bearingOn(w), func(other *workload) bool {
		return f.foreseeable(other, since) && !f.restarted(other, claim.made) && !f.bakeOverran(other, claim.made)
	})
}

// restarted reports whether a rollout that stopped at its window's close went on with another image, and so had to begin again.
func (f *forecasts) restarted(w *workload, since time.Time) bool {
	for i, ro := range w.rollouts {
		if i > 0 && ro.began.After(since) && w.rollouts[i-1].ending == stopped && !maps.Equal(w.rollouts[i-1].to, ro.to) {
			return true
		}
	}
	return false
}

// bakeOverran reports whether ticks that the scenario leaves out had a bake end late in a window, at the cost of the next rollout's time.
func (f *forecasts) bakeOverran(w *workload, since time.Time) bool {
	return f.account.Lateness(Late) > 0 && slices.ContainsFunc(w.rollouts, func(ro *rollout) bool {
		return ro.ending == finished && ro.ended.After(since) && slices.ContainsFunc(f.rulesFor(w, ro.ended), func(p *policy.Policy) bool {
			return allows(p, ro.ended) && ro.ended.Sub(ro.replaced) > p.Bake+Notice/2
		})
	})
}

// foreseeable reports whether a workload's part in a forecast can be worked out from the policies alone.
func (f *forecasts) foreseeable(w *workload, since time.Time) bool {
	// One that reads its alias at launch can take only the present image, and nobody knows when that will next change.
	waits := slices.ContainsFunc(f.rulesFor(w, since), func(p *policy.Policy) bool { return len(p.After)+len(p.Order) > 0 || p.MinImageAge > 0 })
	awaited := slices.ContainsFunc(f.rulesFor(w, since), func(own *policy.Policy) bool {
		return slices.ContainsFunc(f.order, func(other *workload) bool {
			return slices.ContainsFunc(f.rulesFor(other, since), func(p *policy.Policy) bool { return slices.Contains(p.After, own.Name) })
		})
	})
	if (waits || awaited) && (Evidence{f.replay, w}).FollowsOnly() {
		return false
	}
	return every(w.groups, func(g *group) bool {
		// An empty group may or may not be scaled up in time to prove an image, one that it runs may wear out, and one yet to come may not fit.
		sick := g.find(func(i *instance) bool { return f.flawed(g, i.image) })
		return sick == nil && g.find(func(i *instance) bool { return i.serving }) != nil && every(f.aliasesOf(g), func(alias string) bool {
			return every(during(f.values[parameterName(alias)], since), func(value string) bool { return !f.flawed(g, imageIn(value)) })
		})
	})
}
