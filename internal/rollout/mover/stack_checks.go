package mover

import (
	"slices"

	"github.com/amiroll/amiroll/internal/binding"
	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/rollout"
)

func (stack) Preconditions() []rollout.Precondition {
	return []rollout.Precondition{
		{Before: stackStuck},
		{Before: updateRisk, Again: rollout.WhileStackIdle(updateRisk)},
		{Before: movedParameter},
		{Before: foreignChangeSet, Again: rollout.WhileStackIdle(foreignChangeSet)},
		{Before: launchDenied},
	}
}

// UpdatesStack reports whether reaching the targets takes a stack update.
func UpdatesStack(d *rollout.Draft) bool { return moves(d, stack{}) }

func stackStuck(d *rollout.Draft) *rollout.Obstacle {
	if root := *d.Workload.Stack; !root.Updatable() {
		return rollout.BlockedBy(notUpdatable(root))
	}
	return nil
}

func notUpdatable(stack fleet.Stack) fleet.Problem {
	remedy := "Repair the stack in CloudFormation until it can be updated."
	if stack.Status == "UPDATE_ROLLBACK_FAILED" {
		remedy = "Fix the failed resource, then run: aws cloudformation continue-update-rollback --stack-name " + stack.Name
	}
	return rollout.Problemf("stack-not-updatable", remedy, "the stack is in %s and cannot be updated", stack.Status)
}

func updateRisk(d *rollout.Draft) *rollout.Obstacle {
	return rollout.FirstOf(d.Workload.Members, func(member fleet.Member) *rollout.Obstacle {
		return rollout.FirstOf(d.Unaccepted(binding.UpdateRisks(member, d.Policy)), rollout.BlockedBy)
	})
}

func movedParameter(d *rollout.Draft) *rollout.Obstacle {
	if moved := binding.MovedParameters(d.Workload, d.Values); moved != nil {
		return rollout.BlockedBy(*moved)
	}
	return nil
}

func foreignChangeSet(d *rollout.Draft) *rollout.Obstacle {
	why := pendingChangeSet(d)
	d.Record.Reconciled.Again = d.Record.Reconciled.Again || why != nil
	return why
}

func pendingChangeSet(d *rollout.Draft) *rollout.Obstacle {
	return rollout.FirstOf(d.Detail.Pending, func(set fleet.ChangeSet) *rollout.Obstacle {
		if ours(set) || (!creating(set) && set.ExecutionStatus != "AVAILABLE") {
			return nil
		}
		return rollout.Blocks("change-set-pending", "Execute or delete that change set.",
			"somebody else's change set %s is pending, and an update by amiroll would delete it", set.Name)
	})
}

// NeedsDryRun reports whether an update may follow that would use the roller's own permissions.
// It spares the call elsewhere, as dry runs share a small rate limit with real launches.
func NeedsDryRun(view *rollout.View, record *rollout.Record) bool {
	w := view.Workload
	if !view.UpdatesAsRoller() || !w.Stack.Updatable() || (record.Rollout != nil && record.Phase != rollout.Failed) {
		return false
	}
	unsettled := len(view.Orders) > 0 || (record.Phase != "" && record.Phase != rollout.Current)
	return slices.ContainsFunc(w.Members, func(member fleet.Member) bool {
		return slices.ContainsFunc(member.ImageRefs, func(use fleet.ImageRef) bool {
			present, _ := fleet.ImageOfAlias(view.Values[use.Alias])
			return use.Binding.ThroughStack() && (unsettled || use.Image != present)
		})
	})
}

// launchDenied keeps a stack out of UPDATE_ROLLBACK_FAILED: what denies its update denies the rollback too.
func launchDenied(d *rollout.Draft) *rollout.Obstacle {
	fault := d.Detail.LaunchFault
	if fault == nil {
		return nil
	}
	d.Record.Reconciled.Again = true
	if fault.Kind == fleet.Transient {
		return rollout.FaultObstacle(fault)
	}
	return rollout.Blocks(fault.Problem().Code,
		"Most often the roller lacks iam:PassRole: list the instances' role in the module's pass_roles, or give the stack a service role.",
		"the stack has no service role, so its update and its rollback would both fail: amiroll was denied a dry run of ec2:RunInstances %s", fault.Message)
}
