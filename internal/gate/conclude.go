package gate

import (
	"context"
	"slices"
	"time"

	"github.com/amiroll/amiroll/internal/cloud"
	"github.com/amiroll/amiroll/internal/cloudinit"
	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/policy"
)

// How many older instances are asked whether they answer: by one call for agents, by a read each for reports.
const (
	agentWitnesses  = 50
	reportWitnesses = 5
)

// conclude turns a watch that is over into a verdict and an answer, and stores them.
func (v *visit) conclude(ctx context.Context, rules rules) error {
	ended, _ := end(*v.boot, rules, v.clock.Now())
	var around circumstances
	// A pass needs nothing more. Anything else is decided on the rules and the instance as they are now.
	if ended.Outcome != fleet.Passed {
		v.rulebook.forget(v.boot.Group)
		var err error
		if rules, err = v.rulebook.rules(ctx, v.boot.Group, v.boot.Source); err != nil {
			return err
		}
		rules = withinProbation(*v.boot, rules)
		waiting := awaitRules(v.boot.Watch, rules.unreadable != nil, v.clock.Now())
		var over bool
		if ended, over = end(*v.boot, rules, v.clock.Now()); !over || (waiting && !rules.bypassed) {
			return nil
		}
		if why := releaseOf(*v.boot, rules, v.clock.Now()); why != keepHolding {
			return v.letGo(ctx, why, rules)
		}
		if gone, err := v.confirm(ctx, &ended); err != nil || gone {
			return err
		}
		if around, err = v.circumstances(ctx, &ended, rules); err != nil {
			return err
		}
	}
	verdict := weigh(*v.boot, ended, rules, around)
	verdict.Instance, verdict.Decided = v.instance, v.clock.Now()
	boot := v.boot
	if verdict.Probation = probationResult(*boot, verdict, rules); verdict.Held && verdict.Probation == fleet.ProbationFailed {
		verdict.Blames = false
		if err := v.failProbation(ctx, rules); err != nil {
			return err
		}
	}
	boot.Verdict, boot.Unfiled, boot.Watch = &verdict, true, nil
	boot.Workload, boot.Policy = rules.workload, rules.subject.Policy
	if boot.Held() {
		boot.Hold.Answer = fleet.Continue
		if verdict.Refused() {
			boot.Hold.Answer = fleet.Abandon
		}
	}
	v.track()
	v.decided = true
	return v.save(ctx)
}

// confirm looks at the instance before a bad verdict: one that is being shut down fails through no fault of its own.
func (v *visit) confirm(ctx context.Context, ended *ending) (gone bool, err error) {
	if ended.Finding == gateOff || ended.Finding == bypassed {
		return false, nil
	}
	seen, err := v.sightAfresh(ctx)
	if err != nil {
		return false, err
	}
	if why := seen.gone(); why != "" {
		// One that is still held has stopped itself, or has been started more lately than EC2 shows.
		if v.boot.Held() && (!seen.listed() || seen.machine.State == "stopped") {
			if active, err := v.cloud.Heartbeat(ctx, v.action()); err != nil || active {
				return false, err
			}
		}
		v.giveUp(ctx, why)
		return true, nil
	}
	if ended.Finding == cloudinit.Unreachable(cloudinit.Silence{}) && !seen.machine.HasProfile {
		ended.Finding = cloudinit.Unreachable(cloudinit.Silence{NoProfile: true})
	}
	return false, nil
}

func (v *visit) circumstances(ctx context.Context, ended *ending, rules rules) (around circumstances, err error) {
	boot := v.boot
	if boot.Group == "" || ended.Finding == gateOff || ended.Finding == bypassed || (!blind(ended.Outcome) && !ended.silent) {
		return around, nil
	}
	around.known = slices.Contains(rules.known, boot.Image) || (boot.Watch.Resumed && boot.Verdict.Good())
	admitted := func() bool { return around.known && blind(ended.Outcome) && rules.gate.WhenBlind == policy.AdmitKnown }
	if admitted() {
		return around, nil
	}
	peers, err := v.peersOf(ctx, boot.Group)
	if err != nil {
		return around, err
	}
	// Where no hook holds this instance, none held its fellows either, so their being in service proves nothing.
	if boot.Held() || !rules.configured {
		around.known = around.known || slices.ContainsFunc(peers, func(p peer) bool { return p.id != v.instance && p.image == boot.Image })
	}
	if admitted() || !ended.silent || boot.Watch.Trouble != nil {
		return around, nil
	}
	witnesses, err := v.witnesses(ctx, peers, rules)
	if err != nil {
		return around, err
	}
	around.othersAnswer, err = v.answer(ctx, witnesses, rules.gate)
	if fault := cloud.FaultOf(err); fault != nil && !cloud.IsThrottle(err) {
		ended.Reason += "; whether the image is at fault is unknown, as " + fault.Problem().Reason
		return around, nil
	}
	return around, err
}

// peer is an instance in service.
type peer struct {
	id, image string
	launched  time.Time
}

func (b *batch) peersOf(ctx context.Context, group string) ([]peer, error) {
	if peers, read := b.peers[group]; read {
		return peers, nil
	}
	groups, err := b.cloud.GroupsNamed(ctx, []string{group})
	if err != nil || len(groups) == 0 {
		return nil, err
	}
	var ids []string
	for _, instance := range groups[0].Instances {
		if instance.InService() {
			ids = append(ids, instance.ID)
		}
	}
	machines, err := b.cloud.Machines(ctx, ids)
	if err != nil {
		return nil, err
	}
	var peers []peer
	for _, id := range ids {
		if machine, listed := machines[id]; listed {
			peers = append(peers, peer{id, machine.Image, machine.Launched})
		}
	}
	b.peers[group] = peers
	return peers, nil
}

// witnesses are older instances on other images. A group that has just replaced another has none of its own.
func (v *visit) witnesses(ctx context.Context, peers []peer, rules rules) ([]string, error) {
	others := slices.DeleteFunc(slices.Clone(rules.subject.Groups), func(group string) bool { return group == v.boot.Group })
	for {
		var ids []string
		for _, p := range peers {
			if p.image != v.boot.Image && p.launched.Before(v.boot.Launched) {
				ids = append(ids, p.id)
			}
		}
		if len(ids) > 0 || len(others) == 0 {
			return ids, nil
		}
		var err error
		if peers, err = v.peersOf(ctx, others[0]); err != nil {
			return nil, err
		}
		others = others[1:]
	}
}

// answer reports whether any of the instances is in touch in the way that this one should have been.
func (v *visit) answer(ctx context.Context, instances []string, gate policy.Gate) (bool, error) {
	if gate.Mode == policy.GateProbe {
		online, err := v.cloud.AgentsOnline(ctx, instances[:min(len(instances), agentWitnesses)])
		return len(online) > 0, err
	}
	for _, instance := range instances[:min(len(instances), reportWitnesses)] {
		record, err := v.table.Boot(ctx, instance)
		if err != nil || record.Value.Reports {
			return err == nil, err
		}
	}
	return false, nil
}
