package mover

import (
	"slices"

	"github.com/amiroll/amiroll/internal/binding"
	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/rollout"
)

func StackStuck(d *rollout.Draft) *rollout.Obstacle {
	if stack := d.Workload.Stack; stack != nil && UpdatesStack(d) && !stack.Updatable() {
		return &rollout.Obstacle{Problem: NotUpdatable(*stack), Phase: rollout.Blocked}
	}
	return nil
}

func NotUpdatable(stack fleet.Stack) fleet.Problem {
	remedy := "Mend the stack in CloudFormation until it can be updated."
	if stack.Status == "UPDATE_ROLLBACK_FAILED" {
		remedy = "Fix the failed resource, then run: aws cloudformation continue-update-rollback --stack-name " + stack.Name
	}
	return rollout.Problemf("stack-not-updatable", remedy, "the stack is in %s and cannot be updated", stack.Status)
}

// StandingBy waits where a rolling update would pass an instance by, and the refresh for that one would replace all again.
func StandingBy(d *rollout.Draft) *rollout.Obstacle {
	return rollout.FirstOf(d.Workload.Members, func(member fleet.Member) *rollout.Obstacle {
		passedBy := func(i fleet.Instance) bool { return i.Standby() && !d.Ignored(i) }
		if member.RolledBy != fleet.ByRollingUpdate || rollout.SkipsMatching(member) || !UpdatesStack(d) || !slices.ContainsFunc(member.Instances, passedBy) {
			return nil
		}
		return rollout.Waits("in-standby", "Return it from standby, or terminate it.",
			"%s has an instance in standby, which the stack's rolling update would not replace", member.Name)
	})
}

func Risk(d *rollout.Draft) *rollout.Obstacle {
	if risks := Risks(d, UpdatesStack(d)); len(risks) > 0 {
		return &rollout.Obstacle{Problem: risks[0], Phase: rollout.Blocked}
	}
	return nil
}

func Risks(d *rollout.Draft, withUpdate bool) []fleet.Problem {
	var risks []fleet.Problem
	for _, member := range d.Workload.Members {
		for _, risk := range binding.Risks(member, d.Record.Groups[member.Name].Drains) {
			if !d.Policy.Accepts(risk.Code) && (withUpdate || risk.Code == "undrained-nodes") {
				risks = append(risks, risk)
			}
		}
	}
	return risks
}

func MovedParameter(d *rollout.Draft) *rollout.Obstacle {
	if !UpdatesStack(d) {
		return nil
	}
	if moved := binding.MovedParameters(d.Workload, d.Values); moved != nil {
		return &rollout.Obstacle{Problem: *moved, Phase: rollout.Blocked}
	}
	return nil
}

func ForeignChangeSet(d *rollout.Draft) *rollout.Obstacle {
	if !UpdatesStack(d) {
		return nil
	}
	why := PendingChangeSet(d)
	d.Record.Looked.Again = d.Record.Looked.Again || why != nil
	return why
}

func PendingChangeSet(d *rollout.Draft) *rollout.Obstacle {
	if d.Detail == nil {
		return nil
	}
	return rollout.FirstOf(d.Detail.Pending, func(set fleet.ChangeSet) *rollout.Obstacle {
		creating := set.Status == "CREATE_PENDING" || set.Status == "CREATE_IN_PROGRESS"
		if ours(set) || (!creating && set.ExecutionStatus != "AVAILABLE") {
			return nil
		}
		return rollout.Blocks("change-set-pending", "Execute or delete that change set.",
			"somebody else's change set %s is pending, and an update by amiroll would delete it", set.Name)
	})
}

// LaunchDenied keeps a stack out of UPDATE_ROLLBACK_FAILED: what denies its update denies the rollback too.
func LaunchDenied(d *rollout.Draft) *rollout.Obstacle {
	if d.Detail == nil || d.Detail.LaunchFault == nil || !UpdatesStack(d) {
		return nil
	}
	d.Record.Looked.Again = true
	fault := d.Detail.LaunchFault
	if fault.Kind == fleet.Transient {
		return &rollout.Obstacle{Problem: fault.Problem(), Phase: rollout.Waiting}
	}
	return rollout.Blocks(fault.Problem().Code,
		"Most often the roller lacks iam:PassRole: list the instances' role in the module's pass_roles, or give the stack a service role.",
		"the stack has no service role, so its update and its rollback would both fail: amiroll was denied a dry run of ec2:RunInstances %s", fault.Message)
}
