package gate

import (
	"context"
	"slices"
	"time"

	"github.com/amiroll/amiroll/internal/admission"
	"github.com/amiroll/amiroll/internal/cloud"
	"github.com/amiroll/amiroll/internal/policy"
)

// How many older instances are asked whether they answer: by one call for agents, by a read each for reports.
const (
	agentWitnesses  = 50
	reportWitnesses = 5
)

// circumstances reads as much of the group as the ending needs. It returns the ending with what it could not find out.
func (v *visit) circumstances(ctx context.Context, ended admission.Ending, rules admission.Rules) (_ admission.Ending, around admission.Circumstances, err error) {
	boot, blind := v.boot, admission.Blind(ended.Outcome)
	if boot.Group == "" || ended.StoodAside() || (!blind && !ended.Silent()) {
		return ended, around, nil
	}
	around.Known = slices.Contains(rules.Known, boot.Image) || (boot.Evaluation.Resumed && boot.Verdict.Good())
	admitsKnown := blind && rules.Gate.WhenBlind == policy.AdmitKnown
	if admitsKnown && around.Known {
		return ended, around, nil
	}
	peers, err := v.batch.peersOf(ctx, boot.Group)
	if err != nil {
		return ended, around, err
	}
	// Where no hook holds this instance, none held its fellows either, so their being in service proves nothing.
	if boot.Held() || !rules.Configured {
		around.Known = around.Known || slices.ContainsFunc(peers, func(p peer) bool { return p.id != v.msg.instance && p.image == boot.Image })
	}
	if (admitsKnown && around.Known) || !ended.Silent() || boot.Evaluation.Trouble != nil {
		return ended, around, nil
	}
	witnesses, err := v.witnesses(ctx, peers, rules)
	if err != nil {
		return ended, around, err
	}
	around.OthersAnswer, err = v.anyInTouch(ctx, witnesses, rules.Gate)
	if fault := cloud.FaultOf(err); fault != nil && !cloud.IsThrottle(err) {
		ended.Reason += "; whether the image is at fault is unknown, as " + fault.Problem().Reason
		return ended, around, nil
	}
	return ended, around, err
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
func (v *visit) witnesses(ctx context.Context, peers []peer, rules admission.Rules) ([]string, error) {
	others := slices.DeleteFunc(slices.Clone(rules.Subject.Groups), func(group string) bool { return group == v.boot.Group })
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
		if peers, err = v.batch.peersOf(ctx, others[0]); err != nil {
			return nil, err
		}
		others = others[1:]
	}
}

// anyInTouch reports whether any of the instances is in touch in the way that this one should have been.
func (v *visit) anyInTouch(ctx context.Context, instances []string, gate policy.Gate) (bool, error) {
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
