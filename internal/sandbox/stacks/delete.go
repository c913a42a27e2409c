package stacks

import "github.com/amiroll/amiroll/internal/sandbox/compute"

// delete removes a resource, and reports whether it could. One that cannot go is left behind, as in a real cleanup.
func (op *operation) delete(st *Stack, r *resource) bool {
	cloud, cause := op.service.compute, op.cause(compute.StackUpdate)
	var err error
	switch {
	case r.child != nil:
		op.empty(r.child)
		op.forget(r.child)
	case r.template != nil:
		cloud.DeleteTemplate(r.template)
	case r.kind == configurationType:
		if err = op.may(configurationARN(r.physicalID), "autoscaling:DeleteLaunchConfiguration"); err == nil {
			cloud.DeleteConfiguration(r.physicalID)
		}
	case r.kind == groupType:
		if err = op.may(r.group.ARN, "autoscaling:DeleteAutoScalingGroup"); err == nil {
			r.group.Delete(cause)
		}
	case r.group == nil || r.group.Deleting || r.group.Stack == op.root.Name && !st.keeps(r.group):
		// A hook or warm pool goes with its group.
	case r.kind == hookType:
		err = r.group.Update(cause, func(spec *compute.GroupSpec) { spec.Hooks = compute.WithoutHook(spec.Hooks, r.physicalID) })
	case r.kind == providerType:
		err = op.deleteProvider(r)
	case r.kind == warmPoolType:
		err = r.group.Update(cause, func(spec *compute.GroupSpec) { spec.WarmPool = nil })
	}
	if err != nil {
		op.record(st, r, "DELETE_FAILED", compute.Message(err))
		return false
	}
	op.record(st, r, "DELETE_COMPLETE", "")
	if st.resources[r.logicalID] == nil && !op.undoing {
		op.changed = append(op.changed, ResourceChanged{Path: st.pathOf(r.logicalID), Type: r.kind, Action: "Remove"})
	}
	return true
}

// keeps reports whether the group still has its place among the root's stacks.
func (st *Stack) keeps(g *compute.Group) bool {
	for _, member := range st.Root().family() {
		for _, r := range member.resources {
			if r.kind == groupType && r.group == g {
				return true
			}
		}
	}
	return false
}

// empty deletes all of a stack's resources.
func (op *operation) empty(st *Stack) {
	resources := st.resources
	st.resources, st.outputs = map[string]*resource{}, nil
	for _, id := range sortedKeys(resources) {
		op.delete(st, resources[id])
	}
}

// forget leaves a stack to be found only by its id.
func (op *operation) forget(st *Stack) {
	op.setStatus(st, "DELETE_COMPLETE", "")
	delete(op.service.stacks, st.Name)
}
