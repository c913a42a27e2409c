package status

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/amiroll/amiroll/internal/directive"
	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/policy"
	"github.com/amiroll/amiroll/internal/rollout"
)

// usualRollout stands in for an estimate that a record does not have yet.
const usualRollout = 30 * time.Minute

// prospect is what lies ahead of a workload that is behind: its rollout to the present image, or an impasse.
type prospect struct {
	start, end time.Time
	// by is the forecast. It is later than end where the workload's place in the queue cannot be known yet.
	by      time.Time
	impasse *rollout.Impasse
}

// forecaster plays each policy's queue forward through its windows, as the roller would serve it. In doubt it errs late.
type forecaster struct {
	policies  map[string]policy.Policy
	overrides directive.Overrides
	now       time.Time
	peers     *rollout.Peers
	queues    map[string][]*rollout.Record
	played    map[string]bool
	prospects map[string]prospect
	// trials holds each image's first, at whose end some workload will run it.
	trials map[string]prospect
	// proofs spares working out the same proof for each workload that waits for it.
	proofs map[[3]string]prospect
	// untried and tried order a queue before and after an image's first trial.
	untried, tried func(a, b *rollout.Record) int
}

func forecast(records []*rollout.Record, policies map[string]policy.Policy, overrides directive.Overrides, now time.Time) map[string]prospect {
	if !slices.ContainsFunc(records, behind) {
		return nil
	}
	f := forecaster{
		policies: policies, overrides: overrides, now: now, peers: rollout.NewPeers(overrides), queues: map[string][]*rollout.Record{},
		played: map[string]bool{}, prospects: map[string]prospect{}, trials: map[string]prospect{}, proofs: map[[3]string]prospect{},
	}
	for _, r := range records {
		f.peers.Set(r)
		f.queues[r.Subject.Policy] = append(f.queues[r.Subject.Policy], r)
	}
	for _, r := range records {
		for _, image := range r.Running {
			// A first trial lasts until the last instance has been replaced.
			if _, underWay := f.peers.TrialEnds(image.ID, ""); !underWay {
				f.trials[image.ID] = prospect{start: now, end: now}
			}
		}
	}
	f.untried, f.tried = f.peers.ByTurn(policies, now), rollout.ByTurnOnceTried(policies, now)
	// The first trial falls to the policy whose window comes first, and then to the one with the most urgent workload.
	opens, urgency := map[string]time.Time{}, map[string]int{}
	for name := range f.queues {
		opens[name], _ = fitted(policies[name], now, 0, false)
	}
	triers := slices.DeleteFunc(slices.Clone(records), func(r *rollout.Record) bool { return !behind(r) || !f.makesTrial(r) || f.followsInOrder(r) })
	slices.SortFunc(triers, f.untried)
	for place, r := range triers {
		urgency[r.Subject.Policy] = max(urgency[r.Subject.Policy], len(triers)-place)
	}
	for _, name := range slices.SortedFunc(maps.Keys(f.queues), func(a, b string) int {
		return cmp.Or(opens[a].Compare(opens[b]), urgency[b]-urgency[a], cmp.Compare(a, b))
	}) {
		f.play(name)
	}
	return f.prospects
}

// makesTrial is false for a workload that will not roll, and for one with no instance: after its rollout, still none runs the image.
func (f *forecaster) makesTrial(r *rollout.Record) bool {
	pause, paused := f.overrides.Paused(r.Subject)
	return len(r.Running) > 0 && !stuck(r) && (r.Rollout != nil || r.Outlook.Impasse == nil && (!paused || !pause.Until.IsZero()))
}

// followsInOrder reports whether one that goes before it by its policy's order has yet to roll.
func (f *forecaster) followsInOrder(r *rollout.Record) bool {
	order := f.policies[r.Subject.Policy].Order
	before := order[:max(slices.Index(order, r.Name), 0)]
	return len(before) > 0 && slices.ContainsFunc(f.queues[r.Subject.Policy], func(other *rollout.Record) bool {
		return behind(other) && slices.Contains(before, other.Name)
	})
}

func stuck(r *rollout.Record) bool {
	return r.Phase == rollout.Failed || (r.Rollout == nil && r.Phase != rollout.Waiting)
}

func behind(r *rollout.Record) bool { return !r.BehindSince.IsZero() }

func (f *forecaster) play(name string) {
	if f.played[name] {
		return
	}
	f.played[name] = true
	rules := f.policies[name]
	for _, earlier := range rules.After {
		f.play(earlier)
	}
	queue := f.queue(rules, slices.DeleteFunc(slices.Clone(f.queues[name]), func(r *rollout.Record) bool { return !behind(r) }))
	lanes := slices.Repeat([]time.Time{f.afterNewerTrial(rules, queue)}, max(min(rules.MaxParallel, len(queue)), 1))
	// Those that terminate first share one more lane.
	last, turnFree := map[string]time.Time{}, map[bool]time.Time{}
	for _, r := range queue {
		lane := slices.Index(lanes, slices.MinFunc(lanes, time.Time.Compare))
		p := f.prospect(r, rules.For(r.Name), fleet.Later(lanes[lane], turnFree[r.TerminatesFirst]))
		if f.prospects[r.Name] = p; p.end.IsZero() {
			continue
		}
		lanes[lane], last[r.Presents()] = p.end, fleet.Later(last[r.Presents()], p.end)
		if r.TerminatesFirst {
			turnFree[true] = fleet.Later(turnFree[true], p.end)
			if r.Order != nil && slices.Contains(rules.Order, r.Name) {
				turnFree[true] = turnFree[true].Add(rules.Bake)
			}
		}
		for _, ref := range r.ImageRefs {
			if f.makesTrial(r) {
				f.trials[ref.Present] = cmp.Or(f.trials[ref.Present], p)
			}
		}
	}
	ordered := func(r *rollout.Record) bool { return slices.Contains(rules.Order, r.Name) }
	inOrder := slices.DeleteFunc(slices.Clone(queue), func(r *rollout.Record) bool { return !ordered(r) })
	for _, r := range queue {
		// Rollouts to older images reshuffle the queue before the present one may be taken,
		// and those in the policy's order may go before any other, or after it.
		p := f.prospects[r.Name]
		reshuffled := !aimsAtPresent(r) && (mayFallBack(r) || r.Estimate > 0)
		unplaced := r.Rollout == nil && r.Order == nil && !ordered(r) && len(inOrder) > 0
		if p.by = p.end; !p.end.IsZero() && (reshuffled || unplaced) {
			p.by = last[r.Presents()]
		}
		if !p.end.IsZero() && unplaced {
			p.by = f.endOfRun(inOrder, p.by)
		}
		f.prospects[r.Name] = p
	}
}

// endOfRun puts a time off to the end of those of a queue that start by then, or follow on from one that does.
func (f *forecaster) endOfRun(queue []*rollout.Record, at time.Time) time.Time {
	for _, r := range queue {
		if p := f.prospects[r.Name]; !p.start.After(at) {
			at = fleet.Later(at, p.end)
		}
	}
	return at
}

// afterNewerTrial allows for an alias that is likely to move before the next window. The first trial is then to do
// again, though the present image has had one by then. It is zero where there is no such delay.
func (f *forecaster) afterNewerTrial(rules policy.Policy, queue []*rollout.Record) time.Time {
	opens, _ := fitted(rules, f.now, 0, false)
	triers := slices.DeleteFunc(slices.Clone(queue), func(r *rollout.Record) bool {
		return r.Rollout != nil || r.NeedsPerson() || !f.makesTrial(r) || !slices.ContainsFunc(r.ImageRefs, func(ref rollout.ImageRef) bool {
			tried := f.trials[ref.Present].end
			return !ref.NextMove.IsZero() && ref.NextMove.Add(rules.MinImageAge).Before(opens) && !tried.IsZero() && tried.Before(opens)
		})
	})
	requested := slices.ContainsFunc(queue, func(r *rollout.Record) bool { return r.Order != nil })
	if len(triers) < 2 || requested || len(rules.After) > 0 || !opens.After(f.now) {
		return time.Time{}
	}
	return opens.Add(slices.MinFunc(triers, func(a, b *rollout.Record) int { return cmp.Compare(a.NextLength(), b.NextLength()) }).NextLength())
}

// queue puts a policy's workloads in the order in which they will start.
func (f *forecaster) queue(rules policy.Policy, queue []*rollout.Record) []*rollout.Record {
	if len(queue) == 0 {
		return nil
	}
	slices.SortFunc(queue, f.tried)
	untried := slices.SortedFunc(slices.Values(queue), f.untried)
	trier := slices.IndexFunc(untried, func(r *rollout.Record) bool {
		return f.makesTrial(r) && slices.ContainsFunc(r.ImageRefs, func(ref rollout.ImageRef) bool { return f.trials[ref.Present].end.IsZero() })
	})
	// Up to the first trial, the order is that for an untried image.
	head := untried[:trier+1]
	queue = slices.Concat(head, slices.DeleteFunc(queue, func(r *rollout.Record) bool { return slices.Contains(head, r) }))
	// Those in the policy's order come after the ones that they wait for.
	slices.SortStableFunc(queue, func(a, b *rollout.Record) int {
		return slices.Index(rules.Order, a.Name) - slices.Index(rules.Order, b.Name)
	})
	return queue
}

// aimsAtPresent reports whether the rollout that is due, or running, brings it to the present images.
func aimsAtPresent(r *rollout.Record) bool {
	return !slices.ContainsFunc(r.ImageRefs, func(ref rollout.ImageRef) bool {
		if ro := r.Rollout; ro != nil {
			return cmp.Or(ro.Destination()[ref.Name], ref.Good) != ref.Present
		}
		return ref.Target != ref.Present
	})
}

func mayFallBack(r *rollout.Record) bool {
	return slices.ContainsFunc(r.ImageRefs, func(ref rollout.ImageRef) bool { return ref.Fallbacks })
}

func (f *forecaster) prospect(r *rollout.Record, rules policy.Policy, laneFree time.Time) prospect {
	if stuck(r) {
		return prospect{impasse: &rollout.Impasse{Problem: r.Why, Deliberate: r.Outlook.Impasse != nil && r.Outlook.Impasse.Deliberate}}
	}
	length, ready := cmp.Or(r.Outlook.Length, r.Estimate, usualRollout), fleet.Later(f.now, laneFree)
	switch ro := r.Rollout; {
	case ro == nil && r.Order != nil && r.Queued && aimsAtPresent(r):
		return prospect{start: ready, end: ready.Add(length)}
	case ro == nil:
	case r.Step() == rollout.Baking && aimsAtPresent(r):
		return prospect{impasse: cmp.Or(r.Outlook.Impasse, &rollout.Impasse{Problem: leftBehind})}
	case r.Step() == rollout.Baking:
		ready = fleet.Later(ready, ro.BakeEnds)
	case ro.Undo != nil || ro.Stop != nil:
		ready = f.now.Add(r.Estimate + rollout.RetryDelay(1))
	default:
		finish := fleet.Later(ro.Started.Add(r.Estimate), f.now.Add(time.Minute))
		if aimsAtPresent(r) && (ro.Origin != nil || !stopsAtClose(r, rules) || !finish.After(ro.Closes)) {
			return prospect{start: ro.Started, end: finish}
		} else if ready = finish.Add(rules.Bake); aimsAtPresent(r) {
			ready, length = fleet.Later(f.now, ro.Closes), finish.Sub(ro.Closes)
		}
	}
	allowed, impasse := f.allowed(r, rules)
	if impasse != nil {
		return prospect{impasse: impasse}
	}
	if r.Rollout == nil && r.Estimate > 0 && !aimsAtPresent(r) {
		_, first := fitted(rules, ready, r.Estimate, stopsAtClose(r, rules))
		ready = fleet.Later(ready, first.Add(rules.Bake))
	} else if slices.ContainsFunc(r.ImageRefs, func(ref rollout.ImageRef) bool { return ref.StepBehind }) {
		_, first := fitted(rules, ready, length, stopsAtClose(r, rules))
		ready = fleet.Later(ready, first.Add(rules.Bake))
	}
	if mayFallBack(r) && allowed.After(ready) {
		ready = afterFallback(rules, ready, allowed, length+rules.Bake)
	}
	ready = fleet.Later(f.afterTrials(r, rules, ready, length), allowed)
	for _, other := range f.laggards(r, rules) {
		_, over := fitted(rules, ready, cmp.Or(other.Outlook.Length, usualRollout), false)
		ready = fleet.Later(ready, over)
	}
	start, end := f.surelyFitted(rules, ready, length, stopsAtClose(r, rules))
	if end.IsZero() {
		return prospect{impasse: noWindow(r, rules)}
	}
	return prospect{start: start, end: end}
}

// afterTrials allows for a window that another workload's first trial uses up, in which this one may take an older image instead.
func (f *forecaster) afterTrials(r *rollout.Record, rules policy.Policy, ready time.Time, length time.Duration) time.Time {
	for _, ref := range r.ImageRefs {
		trial := f.trials[ref.Present]
		if ref.Present == ref.Good || !trial.end.After(f.now) {
			continue
		}
		over := trial.end.Add(rollout.WindowMargin)
		if closes, open := rollout.Closing(rules.Calendar, trial.end); !open || over.After(closes) {
			ready = fleet.Later(ready, afterFallback(rules, fleet.Later(ready, trial.start), over, length+rules.Bake))
		}
	}
	return ready
}

// laggards come after the workload in the policy's order, but are further behind: each may first catch up with an older image, one at a time.
func (f *forecaster) laggards(r *rollout.Record, rules policy.Policy) []*rollout.Record {
	place := slices.Index(rules.Order, r.Name)
	if place < 0 {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(f.queues[rules.Name]), func(other *rollout.Record) bool {
		return !behind(other) || other.NeedsPerson() || !other.BehindSince.Before(r.BehindSince) || !slices.Contains(rules.Order[place+1:], other.Name)
	})
}

// afterFallback is when a rollout to an older image would be over, if it began as late as it can before the present image is allowed.
func afterFallback(rules policy.Policy, ready, allowed time.Time, takes time.Duration) time.Time {
	over := ready
	for at := fleet.Later(ready, allowed.Add(-takes)); at.Before(allowed); {
		closes, open := rollout.Closing(rules.Calendar, at)
		if open {
			over, at = fleet.Earlier(closes, allowed).Add(takes), closes
		} else if next, found := rules.Calendar.Next(at); found {
			at = next.Opens
		} else {
			break
		}
	}
	return over
}

func stopsAtClose(r *rollout.Record, rules policy.Policy) bool {
	return rules.StopAtClose && !slices.ContainsFunc(r.Warnings, func(warning fleet.Problem) bool { return warning.Code == "cannot-stop" })
}

// surelyFitted takes the next window for a rollout that would only just fit, as its turn may come a little late:
// by a look or two, and by a share of the estimates of those before it.
func (f *forecaster) surelyFitted(rules policy.Policy, ready time.Time, length time.Duration, stops bool) (start, end time.Time) {
	const looks, share = 2 * time.Minute, 5
	start, end = fitted(rules, ready, length, stops)
	opening, _ := rules.Calendar.Open(start)
	waited := start.Sub(fleet.Later(opening.Opens, f.now))
	if waited <= 0 {
		return start, end
	}
	late := start.Add(looks + waited/share)
	if nextStart, nextEnd := fitted(rules, late, length, stops); nextStart.After(late) {
		return nextStart, nextEnd
	}
	return start, end
}

// fitted places a rollout at the first moment from ready on at which it fits a window. One that stops at the close may take several.
func fitted(rules policy.Policy, ready time.Time, length time.Duration, stops bool) (start, end time.Time) {
	const mostWindows = 400
	opening, _ := rules.Calendar.Open(ready)
	closes, open := rollout.Closing(rules.Calendar, ready)
	usable := open && rollout.Fits(length, ready, opening.Opens, closes)
	for range mostWindows {
		if usable {
			if start = cmp.Or(start, ready); !stops || !ready.Add(length).After(closes) {
				return start, ready.Add(length)
			}
			length, ready = length-closes.Sub(ready), closes.Add(-time.Second)
		}
		next, found := rules.Calendar.Next(ready)
		if !found {
			break
		}
		ready, closes, usable = next.Opens, next.Closes, true
	}
	return time.Time{}, time.Time{}
}
