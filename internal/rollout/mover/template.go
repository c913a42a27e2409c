package mover

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"

	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/rollout"
)

// templateCalls is how often a call is repeated before amiroll takes it that its effect will not stay.
const templateCalls = 10

// template is for a launch template that no stack owns. It gains a version that differs only in its image, and the
// default or the group's number moves there. Going back takes another version, as Terraform reads only the latest.
type template struct{}

func (template) RefName(use fleet.ImageRef) string {
	if use.Binding != fleet.LaunchTemplate {
		return ""
	}
	return cmp.Or(use.MovesWith, use.SourceName())
}

// bySource splits image references into one for each launch template or override, which keeps the whole one's name.
func bySource(refs ...*rollout.LiveImageRef) ImageRefs {
	var parts ImageRefs
	for _, ref := range refs {
		for _, use := range ref.Uses {
			found := slices.IndexFunc(parts, func(part *rollout.LiveImageRef) bool {
				return part.Name == ref.Name && part.AnyUse().SourceName() == use.SourceName()
			})
			if found < 0 {
				found, parts = len(parts), append(parts, &rollout.LiveImageRef{ImageRef: ref.ImageRef})
			}
			parts[found].Uses = append(parts[found].Uses, use)
		}
	}
	return parts
}

func (template) Reads(reads *rollout.Reads, use fleet.ImageRef, detailed bool) {
	if detailed {
		reads.Parameters = append(reads.Parameters, use.Pin)
	}
}

func (template) Launches(use fleet.ImageRef, _ map[string]string) string { return use.Image }

func (template) Preconditions() []rollout.Precondition {
	return []rollout.Precondition{{Before: func(d *rollout.Draft) *rollout.Obstacle {
		return rollout.FirstOf(bySource(refsOf(d, template{})...), func(ref *rollout.LiveImageRef) *rollout.Obstacle { return cannotEdit(d, ref) })
	}}}
}

func (template) BlocksUndo(d *rollout.Draft, refs ImageRefs) *rollout.Obstacle {
	return immovable(refs, d.Record.Rollout.From)
}

// immovable finds an image reference that has to move, and may not.
func immovable(refs ImageRefs, to rollout.Images) *rollout.Obstacle {
	return rollout.FirstOf(refs, func(ref *rollout.LiveImageRef) *rollout.Obstacle {
		if why := ref.Immovable(); why.Exists() && to[ref.Name] != "" && !ref.Launches(to[ref.Name]) {
			return rollout.BlockedBy(why)
		}
		return nil
	})
}

func (template) Follow(*rollout.Draft, ImageRefs, rollout.Images) (idle bool, _ *rollout.Failure) {
	return true, nil
}

// Step writes a pin before its launch template, so that an apply in between goes the same way. A rollback does not wait for the pin.
func (template) Step(d *rollout.Draft, refs ImageRefs, to rollout.Images) (arrived bool, _ *rollout.Failure) {
	if why := immovable(refs, to); why != nil {
		return false, rollout.NeedsFix.Failure(why.Problem)
	}
	refs = slices.DeleteFunc(bySource(refs...), func(ref *rollout.LiveImageRef) bool { return to[ref.Name] == "" })
	pinned := slices.DeleteFunc(slices.Clone(refs), func(ref *rollout.LiveImageRef) bool { return d.Values[ref.AnyUse().Pin] == "" })
	if d.Record.Rollout.Undo == nil {
		if held, failure := writePins(d, pinned, to); !held {
			d.Soon = true
			return false, failure
		}
	}
	for _, ref := range refs {
		if arrived, failure := editTemplate(d, ref, to[ref.Name]); !arrived {
			return false, failure
		}
	}
	return writePins(d, pinned, to)
}

func editTemplate(d *rollout.Draft, ref *rollout.LiveImageRef, image string) (arrived bool, _ *rollout.Failure) {
	plan := planEdit(d, ref, image, everyGroup)
	if why := plan.badCopy(); why != nil && d.Record.Rollout.Undo != nil && ref.Launches(image) {
		// The good image is back, and the bad one's instances must go whatever else is wrong.
		d.AnnounceOnce(rollout.EventBlocked, *why)
	} else if why != nil {
		return false, rollout.NeedsStackEdit.Failure(*why)
	}
	if len(plan.behind) == 0 {
		return true, nil
	}
	if why := plan.overwritesLatest(); why != nil {
		return false, rollout.NeedsFix.Failure(why.Problem)
	}
	if why := reconfiguring(d); why != nil {
		d.Wait(why.Problem)
		return false, nil
	}
	d.Wait(rollout.Problemf("editing-template", rollout.NoRemedyNeeded, "moving the launch template %s to %s", plan.template.Name, image))
	if !plan.carryOut(d) {
		return false, rollout.NeedsFix.Failure(rollout.Problemf("template-not-moved", "See in CloudTrail whether the calls fail, or what undoes them.",
			"the launch template %s does not take the image %s", plan.template.Name, image))
	}
	return false, nil
}

// reconfiguring finds somebody's refresh during which Auto Scaling refuses another version for the group.
func reconfiguring(d *rollout.Draft) *rollout.Obstacle {
	return rollout.FirstOf(d.Workload.Members, func(member fleet.Member) *rollout.Obstacle {
		if !slices.ContainsFunc(d.Detail.Refreshes[member.Name], func(r fleet.Refresh) bool { return r.Active() && r.Reconfigures }) {
			return nil
		}
		return d.ActiveRefresh(member.Name)
	})
}

// carryOut makes the plan's next calls, unless they have only just been made. It reports false once they have been made too often.
func (p editPlan) carryOut(d *rollout.Draft) bool {
	ro := d.Record.Rollout
	actions, edit := p.next(d)
	edit.Calls = digest(actions)
	if d.Soon = true; d.JustChanged() && slices.ContainsFunc(actions, func(a rollout.Action) bool { return mayUndoRepoint(d, a) }) {
		return true
	}
	if edit.Calls == p.edit.Calls {
		if d.Since(ro.LastChange) < rollout.RetryCall {
			return true
		}
		if ro.Misses++; ro.Misses > templateCalls {
			return false
		}
	}
	rollout.Put(&ro.Edits, p.source, edit)
	for _, action := range actions {
		d.Do(action)
	}
	return true
}

// mayUndoRepoint reports whether the call would send back, in a mixed instances policy, a source that amiroll has moved and a stale read may not show.
func mayUndoRepoint(d *rollout.Draft, action rollout.Action) bool {
	several := slices.ContainsFunc(d.Workload.Members, func(member fleet.Member) bool { return member.Name == action.On && len(member.ImageRefs) > 1 })
	return action.Kind == rollout.Repoint && several && slices.ContainsFunc(slices.Collect(maps.Values(d.Record.Rollout.Edits)), func(edit rollout.TemplateEdit) bool {
		return slices.Contains(edit.Repointed, action.On)
	})
}

func digest(parts ...any) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%#v", parts))
	return fmt.Sprintf("%x", sum[:16])
}

func (template) Effects(d *rollout.Draft, refs ImageRefs) rollout.Effects {
	ro := d.Record.Rollout
	var effects rollout.Effects
	for _, ref := range bySource(refs...) {
		if _, edited := ro.Edits[ref.AnyUse().SourceName()]; !edited && !written(d, ref) {
			continue
		}
		// Launch templates that share a pin may have come to differ, so it follows the first of them.
		first := d.ImageRef(ref.Name).AnyUse()
		leads := first.Pin != ref.AnyUse().Pin || first.SourceName() == ref.AnyUse().SourceName()
		effect := rollout.Effect{Stage: rollout.Requested, Revert: func() bool {
			return takeBack(d, ref) && (!written(d, ref) || !leads || matchPinToStack(d, ref))
		}}
		if hasMoved(d, ref) {
			effect.Stage = rollout.Seen
		}
		effects = append(effects, effect)
	}
	return effects
}

// hasMoved reports whether the rollout has taken any group on the launch template to its target.
func hasMoved(d *rollout.Draft, ref *rollout.LiveImageRef) bool {
	moved := movedTo(d, d.Record.Rollout.To[ref.Name])
	return slices.ContainsFunc(d.Workload.Members, func(member fleet.Member) bool {
		return slices.ContainsFunc(member.ImageRefs, func(use fleet.ImageRef) bool {
			return use.SourceName() == ref.AnyUse().SourceName() && moved(member.Name, use)
		})
	})
}

// takeBack undoes a move that stopped halfway, as the next apply would take the groups to a version that was left.
func takeBack(d *rollout.Draft, ref *rollout.LiveImageRef) (done bool) {
	ro := d.Record.Rollout
	target, whole := ro.To[ref.Name], d.ImageRef(ref.Name)
	if _, edited := ro.Edits[ref.AnyUse().SourceName()]; !edited || !ro.Arrived.IsZero() || whole.Launches(target) {
		return true
	}
	stayed := whole.Uses[slices.IndexFunc(whole.Uses, func(use fleet.ImageRef) bool { return use.Image != target })].Image
	plan := planEdit(d, ref, stayed, movedTo(d, target))
	if len(plan.behind) == 0 {
		return true
	}
	why := ref.Immovable()
	if plan.onLatest && plan.edit.Image == "" {
		why.Code, why.Reason = "owners-version", "another version would take a group on $Latest off the one that its owner has added"
	}
	if actions, _ := plan.next(d); d.Record.Refused != nil && slices.ContainsFunc(actions, func(a rollout.Action) bool { return a.Kind == d.Record.Refused.Kind }) {
		why = d.Record.Refused.Problem
	}
	if !why.Exists() && plan.badCopy() == nil && plan.overwritesLatest() == nil && plan.carryOut(d) {
		return false
	}
	d.AnnounceOnce(rollout.EventBlocked, rollout.Problemf("version-left", "Add a version with "+stayed+" to it, as a terraform apply may otherwise take the groups there.",
		"the launch template %s is left with a version on %s: %s", plan.template.Name, target, cmp.Or(why.Reason, "it could not be taken back")))
	return true
}
