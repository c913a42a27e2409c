package gate

import (
	"cmp"
	"context"
	"slices"

	"github.com/amiroll/amiroll/internal/admission"
	"github.com/amiroll/amiroll/internal/cloud"
	"github.com/amiroll/amiroll/internal/fleet"
)

// awaitsHealth keeps a stack that rolls itself from going on before its load balancer has judged the new image.
//
// Auto Scaling registers an instance only once it is in service, and at that moment a rolling update ends its next batch.
// So the gate registers the instance itself, when it would otherwise have let it in. Where it cannot, it holds the next batch.
func (v *visit) awaitsHealth(ctx context.Context, ended admission.Ending, rules admission.Rules) (bool, error) {
	if !v.boot.Paced(ended, rules, v.clock.Now()) {
		return false, nil
	}
	eval := v.boot.Evaluation
	eval.Paced = cmp.Or(eval.Paced, v.clock.Now())
	if len(rules.Pacing.RegisterWith) > 0 && !eval.Registered && eval.Refusal == "" {
		v.register(ctx, rules.Pacing.RegisterWith)
	}
	if len(rules.Pacing.RegisterWith) > 0 && eval.Refusal == "" {
		return true, nil
	}
	peers, err := v.batch.peersOf(ctx, v.boot.Group)
	return slices.ContainsFunc(peers, func(p peer) bool { return v.boot.Follows(p.image, p.launched) }), err
}

// register leaves a fault that may pass to the next look.
func (v *visit) register(ctx context.Context, balancers []fleet.Balancer) {
	for _, balancer := range balancers {
		if err := v.cloud.Register(ctx, balancer, v.msg.instance); err != nil {
			v.batch.noteFault(err)
			v.log.WarnContext(ctx, "could not register the instance", "instance", v.msg.instance, "group", v.boot.Group, "error", err)
			if fault := cloud.FaultOf(err); fault.Kind != fleet.Transient {
				v.boot.Evaluation.Refusal = fault.Problem().Reason
			}
			return
		}
	}
	v.boot.Evaluation.Registered = true
}

// inheritedPacing is that of the group which a stack's update is replacing with this one, whose own config the roller has yet to write.
func (b *rulebook) inheritedPacing(ctx context.Context, group fleet.Group) (fleet.Pacing, error) {
	siblings, err := b.cloud.GroupsTagged(ctx, fleet.StackIDTag, []string{group.Tags[fleet.StackIDTag]})
	if err != nil {
		return fleet.Pacing{}, err
	}
	for _, other := range siblings {
		if other.Name == group.Name || other.Tags[fleet.LogicalIDTag] != group.Tags[fleet.LogicalIDTag] {
			continue
		}
		delete(b.configs, other.Name)
		if config, err := b.config(ctx, other.Name); err != nil {
			return fleet.Pacing{}, err
		} else if config.Exists() {
			return config.Value.Pacing, nil
		}
	}
	return fleet.Pacing{}, nil
}
