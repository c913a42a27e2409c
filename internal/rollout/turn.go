package rollout

import (
	"cmp"
	"slices"

	"github.com/amiroll/amiroll/internal/policy"
	"github.com/amiroll/amiroll/internal/wording"
)

// Workloads that terminate first may be the members of one quorum, which nothing in an account shows. So they take turns.

// Turn finds another workload that has an instance down, or may have: one of the same policy, or of any if a request is involved.
func (p *Peers) Turn(r *Record) *Obstacle {
	if !r.TerminatesFirst || r.HoldsTurn {
		return nil
	}
	var holder *Record
	for name, other := range p.records {
		if !other.HoldsTurn || name == r.Name || !other.Left.IsZero() || (holder != nil && holder.Name < name) {
			continue
		}
		if other.Subject.Policy == r.Subject.Policy || (other.Phase.InFlight() && cmp.Or(r.Order, other.Order) != nil) {
			holder = other
		}
	}
	if holder == nil {
		return nil
	}
	if holder.Phase.InFlight() {
		return queues("one-at-a-time", NoRemedyNeeded, "%s is rolling, and workloads that terminate first go one at a time", holder.Name)
	}
	why := Waits("one-at-a-time", "Bring it back to strength: see "+wording.Command("status", holder.Name)+". If the two are unrelated, give them separate policies.",
		"%s has been an instance short since its rollout, so no other workload that terminates first may end one", holder.Name)
	if holder.ActionNeeded() {
		why.Phase = Blocked
	}
	return why
}

// ShortPeer finds the other workload of the policy that has been short for longest, if both terminate first.
func (p *Peers) ShortPeer(r *Record) *Record {
	if !r.TerminatesFirst {
		return nil
	}
	var short *Record
	for name, other := range p.byPolicy[r.Subject.Policy] {
		if name != r.Name && !other.ShortSince.IsZero() && (short == nil || cmp.Or(other.ShortSince.Compare(short.ShortSince), cmp.Compare(name, short.Name)) < 0) {
			short = other
		}
	}
	return short
}

// RequestedPredecessor is Predecessor for a request. It passes by those that the request does not name, unless they are rolling.
func (p *Peers) RequestedPredecessor(r *Record, rules policy.Policy, named []string) *Obstacle {
	return FirstOf(p.inOrder(rules.Order[:max(slices.Index(rules.Order, r.Name), 0)], rules), func(earlier *Record) *Obstacle {
		remedy := "None needed unless it is stuck: see " + wording.Command("status", earlier.Name) + ". To go past it, run " + r.Repeat(r.Order.Order) + "."
		_, answered := earlier.Receipt(r.Order.ID)
		holds := slices.ContainsFunc(earlier.Orders(), func(order *QueuedOrder) bool { return order.ID == r.Order.ID })
		switch {
		case holds, !answered && slices.Contains(named, earlier.Name), earlier.Rollout != nil && earlier.Phase != Failed:
			return queues("in-order", remedy, "%s goes first: a workload that terminates first keeps the policy's order on request too", earlier.Name)
		case answered && !p.clearedFor(earlier, r):
			return Waits("in-order", remedy, "%s goes first by the policy's order, and the request has ended there without moving it", earlier.Name)
		}
		return nil
	})
}

// FailedBeside names another workload of the policy that has barred an image which none of them has proved.
// A failure from before the workload's request does not count: the person has asked since.
func (p *Peers) FailedBeside(r *Record, image string) string {
	var failed []string
	for name, other := range p.records {
		bar, barred := other.Bars[image]
		if barred && name != r.Name && other.Subject.Policy == r.Subject.Policy && p.Ledger.Stands(image, bar) && (r.Order == nil || bar.At.After(r.Order.At)) {
			failed = append(failed, name)
		}
	}
	if len(failed) == 0 || p.Ledger.Proved(image, r.Subject.Policy) {
		return ""
	}
	return slices.Min(failed)
}
