package recordings

import (
	"maps"
	"slices"

	"github.com/amiroll/amiroll/internal/binding"
	"github.com/amiroll/amiroll/internal/fleet"
)

// check puts a change set to amiroll's check, as if each parameter that changes were an AMI, and each resource that
// uses one a launch template. It must pass if and only if nothing changes but those, and groups that launch from them.
func (r *replay) check(stack *fleet.Stack, set fleet.ChangeSet) {
	want, harmless := map[string]fleet.StackParameter{}, len(set.Parameters) == len(stack.Parameters)
	for _, after := range set.Parameters {
		at := slices.IndexFunc(stack.Parameters, func(before fleet.StackParameter) bool { return before.Name == after.Name })
		if harmless = harmless && at >= 0; at >= 0 && stack.Parameters[at] != after {
			want[after.Name] = after
		}
	}
	member := fleet.Member{Path: "Group"}
	for _, change := range set.Changes {
		switch parameter := drivenBy(change, want); {
		case change.Type == "AWS::AutoScaling::AutoScalingGroup" && change.Action == "Modify":
			member.Path = change.LogicalID
			member.Sizing = []fleet.SizeParameter{{Name: parameter, Properties: []string{fleet.MinSize, fleet.MaxSize, "DesiredCapacity"}}}
		case parameter != "":
			member.ImageRefs = append(member.ImageRefs, fleet.ImageRef{Path: change.LogicalID, Parameter: parameter})
		default:
			harmless = false
		}
	}
	workload := fleet.Workload{Name: stack.Name, Stack: stack, Members: []fleet.Member{member}}
	switch refusal := binding.CheckChangeSet(workload, set, want); {
	case harmless && refusal != nil:
		r.mismatch("the check refuses a change of parameters alone: %s", refusal.Reason)
	case !harmless && refusal == nil:
		r.mismatch("the check passes %+v", set.Changes)
	case harmless:
		r.result.Counts["change sets checked and passed"]++
		r.checkStale(workload, set, want)
	default:
		r.result.Counts["change sets checked and refused"]++
	}
}

// checkStale wants the same change set turned down for another target.
func (r *replay) checkStale(workload fleet.Workload, set fleet.ChangeSet, want map[string]fleet.StackParameter) {
	for name, parameter := range want {
		other := maps.Clone(want)
		if other[name] = (fleet.StackParameter{Name: name, Value: "another"}); parameter.Resolved != "" {
			other[name] = fleet.StackParameter{Name: name, Value: parameter.Value, Resolved: "another"}
		}
		if refusal := binding.CheckChangeSet(workload, set, other); refusal == nil || !refusal.Stale {
			r.mismatch("the check does not find the change set stale for another value of %s", name)
		}
	}
}

// drivenBy names the changed parameter that a resource uses. One that only resolves anew is not named in its detail.
func drivenBy(change fleet.Change, changed map[string]fleet.StackParameter) string {
	for _, name := range slices.Sorted(maps.Keys(changed)) {
		if slices.ContainsFunc(change.Details, func(detail fleet.ChangeDetail) bool {
			return detail.Cause == name || changed[name].Resolved != "" && detail.Source == "DirectModification" && detail.Evaluation == "Static"
		}) {
			return name
		}
	}
	return ""
}
