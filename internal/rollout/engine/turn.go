package engine

import (
	"cmp"
	"slices"
	"time"

	"github.com/amiroll/amiroll/internal/binding"
	"github.com/amiroll/amiroll/internal/directive"
	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/rollout"
	"github.com/amiroll/amiroll/internal/rollout/mover"
	"github.com/amiroll/amiroll/internal/wording"
)

// This file holds what is asked of a workload that terminates first, before and beside the others.

// noteTerminatesFirst counts a stack that launches first only while amiroll is to replace its instances itself.
func noteTerminatesFirst(d *rollout.Draft) {
	test, ro := d.TerminatesFirst, d.Record.Rollout
	forced := d.Forced() || slices.ContainsFunc(d.Orders, func(order directive.Order) bool {
		_, answered := d.Record.Receipt(order.ID)
		return order.Force && !answered
	})
	if forced || (ro != nil && ro.Vacancy.Group != "") {
		test = d.MayTerminateFirst
	}
	d.Record.TerminatesFirst = slices.ContainsFunc(d.Workload.Members, test)
}

// noteTurn keeps the turn from a rollout's start until no instance that it ended is missing.
func noteTurn(d *rollout.Draft) {
	r := d.Record
	if ro := r.Rollout; ro != nil && ro.Undo == nil && r.Phase.InFlight() && r.TerminatesFirst && d.Peers.Turn(r) == nil && startsBesideShort(d) == nil {
		r.HoldsTurn = true
	}
	if !r.Phase.InFlight() && d.Unknown == nil && d.ShortGroup() == "" {
		r.HoldsTurn = false
	}
}

// takeTurn reports whether the workload may end an instance. Undoing can begin while another workload has one down.
func takeTurn(d *rollout.Draft) bool {
	if why := d.Peers.Turn(d.Record); why != nil {
		d.Wait(why.Problem)
		return false
	}
	d.Record.HoldsTurn = d.Record.TerminatesFirst
	return true
}

func noteShort(d *rollout.Draft) {
	if r := d.Record; r.TerminatesFirst && d.ShortGroup() != "" {
		r.ShortSince = cmp.Or(r.ShortSince, d.Now)
	} else {
		r.ShortSince = time.Time{}
	}
}

// shortPeer finds a node that is down beside this workload. It needs a person once a replacement has had its time.
func shortPeer(d *rollout.Draft) *rollout.Obstacle {
	peer := d.Peers.ShortPeer(d.Record)
	if peer == nil {
		return nil
	}
	why := rollout.Waits("one-at-a-time", "Bring it back to strength: see its groups' activity history. If the two are unrelated, give them separate policies.",
		"%s has been an instance short since %s, so no other workload that terminates first may end one", peer.Name, wording.Timestamp(peer.ShortSince))
	if d.Since(peer.ShortSince) > fillLimit+d.Policy.Gate.LongestWait() {
		why.Phase = rollout.Blocked
	}
	return why
}

// startsBesideShort lets a workload that is short itself move its launch template, which ends nothing and may be the cure.
func startsBesideShort(d *rollout.Draft) *rollout.Obstacle {
	if !d.Record.ShortSince.IsZero() && !d.RollsItself() {
		return nil
	}
	return shortPeer(d)
}

// besideLongShort shows a peer that needs a person between windows too, where a forecast would otherwise promise the next.
func besideLongShort(d *rollout.Draft) *rollout.Obstacle {
	if why := startsBesideShort(d); why != nil && why.Phase == rollout.Blocked {
		return why
	}
	return nil
}

// rollsBesideShort is the last chance to wait, where the stack will end the instances.
func rollsBesideShort(d *rollout.Draft) *rollout.Obstacle {
	if !d.RollsItself() {
		return nil
	}
	return shortPeer(d)
}

// awaitPeers holds a rollout back while a peer is short. It gives up the turn meanwhile, which the peer may need to recover. Undoing does not wait.
func awaitPeers(d *rollout.Draft) (waits bool, _ *rollout.Failure) {
	why := shortPeer(d)
	if why == nil || d.Record.Rollout.Undo != nil {
		return false, nil
	}
	if d.Record.HoldsTurn = false; why.Phase == rollout.Blocked {
		return true, rollout.Transient.Failure(why.Problem)
	}
	d.Wait(why.Problem)
	return true, nil
}

// staysShort spares a rollout that could move nothing and end nothing, once one has already stopped in that state.
func staysShort(d *rollout.Draft) *rollout.Obstacle {
	group := d.ShortGroup()
	gate := d.Record.Groups[group]
	moves := slices.ContainsFunc(d.ImageRefs, func(ref *rollout.LiveImageRef) bool { return ref.Target != "" && !ref.Launches(ref.Target) })
	if group == "" || moves || gate.StoppingSince.IsZero() || gate.Trouble.Kind != rollout.LaunchesRefused {
		return nil
	}
	return rollout.Waits("group-short", gate.Trouble.Problem.Remedy, "%s terminates first, and is short while its launches are refused", group)
}

func cannotOverlap(d *rollout.Draft) *rollout.Obstacle {
	return rollout.FirstOf(d.Workload.Members, func(member fleet.Member) *rollout.Obstacle {
		return rollout.FirstOf(d.Unaccepted(binding.OverlapRisks(member, d.Policy.Refresh)), rollout.BlockedBy)
	})
}

func takesSeveral(d *rollout.Draft) *rollout.Obstacle {
	if !mover.UpdatesStack(d) {
		return nil
	}
	return rollout.FirstOf(d.Workload.Members, func(member fleet.Member) *rollout.Obstacle { return blockedByAny(d.TakesSeveral(member)) })
}

func inOrderOnRequest(d *rollout.Draft) *rollout.Obstacle {
	if d.Record.Order == nil || !d.Record.TerminatesFirst {
		return nil
	}
	var named []string
	if at := slices.IndexFunc(d.Orders, func(order directive.Order) bool { return order.ID == d.Record.Order.ID }); at >= 0 {
		named = d.Orders[at].Workloads
	}
	return d.Peers.RequestedPredecessor(d.Record, d.Policy, named)
}

// failedBeside keeps a bad image from costing a second node. A quarantine would take two.
func failedBeside(d *rollout.Draft) *rollout.Obstacle {
	if !d.Record.TerminatesFirst {
		return nil
	}
	return rollout.FirstOf(d.ImageRefs, func(ref *rollout.LiveImageRef) *rollout.Obstacle {
		image := ref.Target
		if ro := d.Record.Rollout; ro != nil {
			image = ro.To[ref.Name]
		}
		other := d.Peers.FailedBeside(d.Record, image)
		if other == "" || image == ref.Good || ref.SettledOn(image) {
			return nil
		}
		if d.Peers.Suspecting(image, d.Record.Name) == other {
			return underSuspicion(d)
		}
		return rollout.Blocks("failed-beside", "Publish a fixed image to the alias. To try this one here, run "+d.Record.Command(directive.Refresh)+".",
			"%s failed in %s and is proved nowhere in the policy, and here an instance would be ended before it was tried", image, other)
	})
}

// noWayBack needs a person where a bad target would leave nothing in the place of the instances that were ended for it.
func noWayBack(d *rollout.Draft) *rollout.Obstacle {
	endsFirst := func(member fleet.Member) bool {
		return member.Capacity.Desired > 0 &&
			(d.TerminatesFirst(member) || (member.RolledBy == fleet.ByRollingUpdate && member.KeptInService < member.Capacity.Desired))
	}
	if !slices.ContainsFunc(d.Workload.Members, endsFirst) {
		return nil
	}
	return rollout.FirstOf(d.ImageRefs, func(ref *rollout.LiveImageRef) *rollout.Obstacle {
		good := cmp.Or(ref.Good, ref.AnyUse().Image)
		if ref.Target == "" || ref.Target == good || d.Images[good].State == "available" {
			return nil
		}
		if ref.Abandoned == ref.Target {
			// A proof from elsewhere does not outweigh a failure here that nothing has explained.
			return rollout.Blocks("no-way-back", "Enable that image again, or publish another. To take the risk, run "+d.Record.Command(directive.Refresh)+".",
				"the rollout terminates first, %s has failed here, and the last good image, %s, can no longer be launched", ref.Target, good)
		}
		if d.Peers.Ledger.Proved(ref.Target, "") {
			return nil
		}
		return rollout.Blocks("no-way-back", "Enable that image again, or let another workload prove the new one. To take the risk, run "+d.Record.Command(directive.Refresh)+".",
			"the rollout terminates first, %s is proved nowhere, and the last good image, %s, can no longer be launched", ref.Target, good)
	})
}
