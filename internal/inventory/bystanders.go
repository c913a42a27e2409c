package inventory

import (
	"context"
	"fmt"
	"slices"

	"github.com/amiroll/amiroll/internal/binding"
	"github.com/amiroll/amiroll/internal/fleet"
)

// checkBystanders refuses to move an unselected group in the ways that a stack's template does not
// show: from outside the stack, on a launch template's $Latest, or through a second parameter on the same pin.
func (p *pass) checkBystanders(ctx context.Context, w *fleet.Workload, u *unit, family *binding.Family, members []binding.Live) error {
	if len(u.bystanders) == 0 {
		return nil
	}
	lives := slices.Clone(members)
	for _, group := range u.bystanders {
		live, _, err := p.liveOf(ctx, u.root, group)
		if err != nil {
			return err
		}
		lives = append(lives, live)
	}
	// Without the policy's overrides, each image reference shows the parameter that its template really reads.
	traced := fleet.Workload{Name: w.Name}
	binding.Fill(&traced, family, binding.Rules{}, lives)
	moved := movedBy(w.Members, traced.Members)
	for _, bystander := range traced.Members[len(members):] {
		for _, ref := range bystander.ImageRefs {
			onLatest := ref.Source.Version == fleet.LatestVersion
			switch driven := moved.parameters[ref.Parameter] || moved.paths[ref.Path]; {
			case driven && onLatest:
				w.Problems = addOnce(w.Problems, fleet.Problem{
					Code:   "unselected-group",
					Reason: fmt.Sprintf("group %s is in no policy, but launches from the latest version of %s, which a rollout of %s would move", bystander.Name, ref.Path, w.Name),
					Remedy: fmt.Sprintf("Add %s to policy %s, or give it a launch template of its own.", bystander.Name, w.Policies[0]),
				})
			case !driven && ref.Binding == fleet.SSMParameter && moved.pins[ref.Key] && (onLatest || bystander.Path != ""):
				w.Problems = addOnce(w.Problems, sharedPin(w.Name, ref.Key, []string{"group " + bystander.Name}))
			}
		}
	}
	return nil
}

// changes are the stack parameters, launch templates and pins that a rollout changes.
type changes struct{ parameters, paths, pins map[string]bool }

// movedBy takes in traced the same members first, as they are without the policy's overrides.
func movedBy(members, traced []fleet.Member) changes {
	moved := changes{map[string]bool{}, map[string]bool{}, map[string]bool{}}
	for i, member := range members {
		for j, ref := range member.ImageRefs {
			moved.pins[ref.Pin] = true
			if ref.Binding.ThroughStack() {
				moved.parameters[ref.Parameter], moved.parameters[traced[i].ImageRefs[j].Parameter] = true, true
				moved.paths[ref.Path] = true
			}
		}
	}
	delete(moved.parameters, "")
	delete(moved.pins, "")
	return moved
}
