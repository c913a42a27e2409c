package rollout

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/amiroll/amiroll/internal/directive"
	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/policy"
	"github.com/amiroll/amiroll/internal/trust"
	"github.com/amiroll/amiroll/internal/wording"
)

// Peers is what one workload's decision may know of the others, all from their records.
type Peers struct {
	Ledger *trust.Ledger
	// Partial is set where some workloads have never been read, so might follow any alias.
	Partial bool
	// Policies and Histories are the install's, by name and by alias.
	Policies  map[string]policy.Policy
	Histories map[string]trust.History

	records   map[string]*Record
	inFlight  map[string]*Record
	byPolicy  map[string]map[string]*Record
	followers map[following]int
	trying    map[trying]int
	// standIns speak for the workloads whose records have not been read.
	standIns []*Record
	guessed  bool
}

// trying is a policy with a rollout to an image.
type trying struct{ policy, image string }

// following with no alias stands for a workload whose aliases are not known.
type following struct{ policy, alias string }

// NewPeers returns an empty set of peers.
func NewPeers(overrides directive.Overrides) *Peers {
	return &Peers{
		Ledger:  trust.NewLedger(overrides),
		records: map[string]*Record{}, inFlight: map[string]*Record{}, followers: map[following]int{},
		byPolicy: map[string]map[string]*Record{}, trying: map[trying]int{},
	}
}

// Set puts in a workload's latest record, which must not be changed afterwards.
func (p *Peers) Set(r *Record) {
	if before := p.records[r.Name]; before != nil {
		p.follow(before, -1)
	}
	p.follow(r, 1)
	p.records[r.Name] = r
	delete(p.inFlight, r.Name)
	if r.Phase.InFlight() {
		p.inFlight[r.Name] = r
	}
	testimony := trust.Testimony{Workload: r.Name, Policy: r.Subject.Policy, Bars: r.Bars, Proved: r.Proofs}
	if len(r.Hearsay) > 0 {
		testimony.Bars = maps.Clone(r.Hearsay)
		maps.DeleteFunc(testimony.Bars, func(image string, bar trust.Bar) bool { return r.Proofs[image].After(bar.At) })
		maps.Copy(testimony.Bars, r.Bars)
	}
	for _, running := range r.Running {
		arrived := r.Phase == Baking || slices.ContainsFunc(r.ImageRefs, func(ref ImageRef) bool { return ref.Good == running.ID })
		if _, barred := r.Bars[running.ID]; arrived && !barred && r.Left.IsZero() && !r.unconvinced(running.ID) {
			if testimony.Runs = append(testimony.Runs, running.ID); !r.unearned(running.ID) {
				testimony.Works = append(testimony.Works, running.ID)
			}
		}
	}
	p.Ledger.Hear(testimony)
}

// unconvinced reports whether an image that a deploy brought in has yet to work here, or is being undone, so that running it says nothing for it.
func (r *Record) unconvinced(image string) bool {
	undoing := r.Rollout != nil && r.Rollout.Undo != nil && slices.Contains(r.Rollout.Changed().List(), image)
	return undoing || r.IsOnTrial(image)
}

// unearned reports whether the image is only in a warm pool, or got in by a waiver. That ends its first trial, but outweighs no failure.
func (r *Record) unearned(image string) bool {
	waived := r.Rollout != nil && r.Rollout.Waived && slices.Contains(r.Rollout.Changed().List(), image)
	return waived || r.OnlyWarm || r.Doubts(image)
}

func (p *Peers) follow(r *Record, by int) {
	if !r.Left.IsZero() {
		return
	}
	members := p.byPolicy[r.Subject.Policy]
	if delete(members, r.Name); by > 0 {
		Put(&members, r.Name, r)
		p.byPolicy[r.Subject.Policy] = members
	}
	if ro := r.Rollout; ro != nil && ro.Undo == nil && !r.Empty() {
		for _, image := range ro.To {
			p.trying[trying{r.Subject.Policy, image}] += by
		}
	}
	if len(r.Subject.Groups) == 0 && (r.Trouble != nil || r.Phase == "") {
		p.followers[following{r.Subject.Policy, ""}] += by
	}
	for _, alias := range r.Subject.Aliases {
		p.followers[following{r.Subject.Policy, alias}] += by
	}
}

func (p *Peers) Follows(policy, alias string) bool {
	return p.Partial || p.followers[following{policy, alias}] > 0 || p.followers[following{policy, ""}] > 0
}

// ImagesInUse holds those that some workload runs, aims at, could go back to or has proved.
func (p *Peers) ImagesInUse() map[string]bool {
	p.needAll()
	used := map[string]bool{}
	for _, r := range p.records {
		for image := range r.Proofs {
			used[image] = true
		}
		for _, ref := range r.ImageRefs {
			for _, image := range []string{ref.Good, ref.Previous, ref.Target, ref.Launching, ref.Stray} {
				used[image] = true
			}
		}
	}
	return used
}

// Claimed reports whether the group now belongs to another workload, which then looks after its hook.
func (p *Peers) Claimed(group, except string) bool {
	p.needAll()
	for name, other := range p.records {
		if name != except && other.Left.IsZero() && slices.Contains(other.Subject.Groups, group) {
			return true
		}
	}
	return false
}

// UnderWay reports whether some workload has begun to carry out the order.
func (p *Peers) UnderWay(order string) bool {
	for _, r := range p.records {
		if r.Began(order) {
			return true
		}
	}
	return false
}

// HasTurn reports whether no other workload holds this one up.
func (p *Peers) HasTurn(r *Record, rules policy.Policy) bool {
	if r.Order != nil && r.Order.Action == directive.Refresh && r.TerminatesFirst && p.RequestedPredecessor(r, rules, nil) != nil {
		return false
	}
	return p.Slot(r, rules) == nil && (r.Order != nil || cmp.Or(p.Predecessor(r, rules), p.FirstTrial(r)) == nil)
}

// Slot finds that max_parallel others are in flight.
func (p *Peers) Slot(r *Record, rules policy.Policy) *Obstacle {
	if why := p.Turn(r); why != nil {
		return why
	}
	limit, shares := rules.MaxParallel, func(other *Record) bool { return other.Subject.Policy == rules.Name }
	if order := r.Order; order != nil && order.MaxParallel > 0 && (!r.TerminatesFirst || order.MaxParallel < limit) {
		limit, shares = order.MaxParallel, func(other *Record) bool { return other.Order != nil && other.Order.ID == order.ID }
	}
	taken := 0
	for name, other := range p.inFlight {
		if name != r.Name && shares(other) {
			taken++
		}
	}
	if taken < limit {
		return nil
	}
	return queues("queued", "None needed. A higher max_parallel lets more roll at once.", "waiting its turn: max_parallel is %d", limit)
}

// FirstTrial finds that another workload is trying a target that none runs yet, or has proved.
func (p *Peers) FirstTrial(r *Record) *Obstacle {
	return FirstOf(r.ImageRefs, func(ref ImageRef) *Obstacle {
		if _, underWay := p.TrialEnds(ref.Target, r.Name); ref.Target == "" || ref.Target == ref.Good || !underWay {
			return nil
		}
		return queues("first-trial", NoRemedyNeeded, "no workload runs %s yet, so it goes to one at a time", ref.Target)
	})
}

// TrialEnds is when another workload's first trial of the image should be over, by its estimate.
func (p *Peers) TrialEnds(image, except string) (ends time.Time, underWay bool) {
	if p.Ledger.Running(image) {
		return ends, false
	}
	for name, other := range p.inFlight {
		if name != except && other.Rollout != nil && slices.Contains(other.Rollout.To.List(), image) {
			ends, underWay = fleet.Later(ends, other.Rollout.Started.Add(other.Estimate)), true
		}
	}
	if underWay && p.Ledger.Proved(image, "") {
		// Those that proved it have moved on.
		return time.Time{}, false
	}
	return ends, underWay
}

// inOrder lists the records of some of the workloads that a policy's order names.
func (p *Peers) inOrder(names []string, rules policy.Policy) []*Record {
	var records []*Record
	for _, name := range names {
		if r := p.records[name]; r != nil && r.Left.IsZero() && r.Subject.Policy == rules.Name {
			records = append(records, r)
		}
	}
	return records
}

// Predecessor finds a workload that the policy's order has this one wait for.
func (p *Peers) Predecessor(r *Record, rules policy.Policy) *Obstacle {
	place := slices.Index(rules.Order, r.Name)
	if place < 0 {
		return nil
	}
	for _, earlier := range p.inOrder(rules.Order[:place], rules) {
		if !p.clearedFor(earlier, r) {
			return queues("in-order", "None needed unless "+earlier.Name+" is stuck: see "+wording.Command("status", earlier.Name)+". To go past the order, run "+r.Command("refresh")+".",
				"%s goes first, by the policy's order", earlier.Name)
		}
	}
	return FirstOf(p.inOrder(rules.Order[place+1:], rules), func(later *Record) *Obstacle {
		if !later.Phase.InFlight() {
			return nil
		}
		return queues("in-order", NoRemedyNeeded, "%s is rolling, and the policy's order lets one go at a time", later.Name)
	})
}

// clearedFor reports whether an earlier workload has been through what the later one is due, or has passed it over.
// The bake of another image is no reason to wait: with a busy alias, one bake may follow another for ever.
func (p *Peers) clearedFor(earlier, later *Record) bool {
	if earlier.Phase == "" || (earlier.Rollout != nil && earlier.Phase != Baking) {
		return false
	}
	shared := false
	for _, ref := range later.ImageRefs {
		if ref.Target == "" || ref.Target == ref.Good || !slices.Contains(earlier.Subject.Aliases, ref.Alias) {
			continue
		}
		baking := earlier.Rollout != nil && slices.Contains(earlier.Rollout.To.List(), ref.Target)
		if shared = true; baking || (!p.beenThrough(earlier, ref.Target) && !p.passedOver(earlier, ref.Alias, ref.Target)) {
			return false
		}
	}
	return shared || (earlier.Rollout == nil && earlier.Estimate == 0)
}

// passedOver reports whether the workload has gone on to a later image without failing on this one, which it will then never try.
func (p *Peers) passedOver(r *Record, alias, image string) bool {
	if bar, barred := r.Bars[image]; barred && p.Ledger.Stands(image, bar) {
		return false
	}
	history := p.Histories[alias]
	return slices.ContainsFunc(r.ImageRefs, func(ref ImageRef) bool {
		// One that keeps a deprecated image does not go back to the older one that its pattern offers.
		return ref.Alias == alias && (ref.Offered == image || history.Precedes(image, ref.Good) && !history.Withdrawn(ref.Good))
	})
}

func (p *Peers) beenThrough(r *Record, image string) bool {
	_, proved := r.Proofs[image]
	bar, barred := r.Bars[image]
	return (!barred || !p.Ledger.Stands(image, bar)) && (proved || slices.ContainsFunc(r.ImageRefs, func(ref ImageRef) bool { return ref.Good == image }))
}

// PrecededOn reports whether all that go before the workload, and share the alias, have been through the image or, if that will do, past it.
func (p *Peers) PrecededOn(name string, rules policy.Policy, alias, image string, orPast bool) bool {
	return !slices.ContainsFunc(p.inOrder(rules.Order[:max(slices.Index(rules.Order, name), 0)], rules), func(earlier *Record) bool {
		return slices.Contains(earlier.Subject.Aliases, alias) && !p.beenThrough(earlier, image) && (!orPast || !p.passedOver(earlier, alias, image))
	})
}

// FailedBefore reports whether the image is barred in a workload that goes before this one, which would wait for it for ever.
func (p *Peers) FailedBefore(name string, rules policy.Policy, image string) bool {
	return slices.ContainsFunc(p.inOrder(rules.Order[:max(slices.Index(rules.Order, name), 0)], rules), func(earlier *Record) bool {
		bar, barred := earlier.Bars[image]
		return barred && p.Ledger.Stands(image, bar)
	})
}
