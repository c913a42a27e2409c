package control

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/amiroll/amiroll/internal/api"
	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/rollout"
	"github.com/amiroll/amiroll/internal/rollout/status"
	"github.com/amiroll/amiroll/internal/wording"
)

// gateSilence is how long an instance may be held without a sign of the gate.
const gateSilence = 3 * time.Minute

func (e *doctorRun) checkWorkloads(ctx context.Context, kept records, known knownWorkloads, picked selection) {
	statuses := map[string]rollout.Status{}
	for _, status := range status.Statuses(kept.Shown(), kept.PolicySet().Policies, kept.overrides, e.now) {
		statuses[status.Name] = status
	}
	var groups, skipped []string
	for _, name := range picked.names {
		groups = append(groups, known.subjects[name].Groups...)
	}
	e.checkGate(ctx, groups)
	for _, name := range picked.names {
		status, seen := statuses[name]
		if !seen {
			e.add(api.Warning, name, fleet.Problem{
				Code: "not-surveyed", Reason: "a policy selects it, but the roller has no record of it yet", Remedy: "None needed if that changes within five minutes.",
			})
			continue
		}
		before := len(e.checks)
		e.checkStatus(status, e.checkLaunches(&kept.Workloads[name].Value))
		if e.clock.Now().After(e.stopBy) {
			skipped = append(skipped, name)
			continue
		}
		for _, group := range status.Groups {
			e.checkGroup(ctx, name, group)
		}
		if len(e.checks) == before {
			e.add(api.OK, name, fleet.Problem{Code: "workload", Reason: string(status.Phase)})
		}
	}
	if len(skipped) > 0 {
		e.add(api.Warning, "", fleet.Problem{
			Code: "out-of-time", Reason: "there was no time to check the hooks of " + listed(skipped), Remedy: "Run `amiroll doctor --policy NAME` for one policy at a time.",
		})
	}
}

// checkLaunches reports each group that cannot launch as it should, whatever the workload's phase. It returns what it reported.
func (e *doctorRun) checkLaunches(record *rollout.Record) (reported []fleet.Problem) {
	for _, group := range record.Subject.Groups {
		if trouble := record.Groups[group].Trouble; !trouble.Since.IsZero() {
			e.add(api.Error, record.Name, trouble.Problem)
			reported = append(reported, trouble.Problem)
		}
	}
	return reported
}

func (e *doctorRun) checkStatus(status rollout.Status, reported []fleet.Problem) {
	why := fleet.Problem{Code: status.Code, Reason: fmt.Sprintf("%s: %s", status.Phase, status.Reason), Remedy: status.Remedy}
	switch {
	case slices.Contains(reported, fleet.Problem{Code: status.Code, Reason: status.Reason, Remedy: status.Remedy}):
	case status.Phase == rollout.Blocked || status.Phase == rollout.Failed || why.FaultKind() == fleet.Denied:
		e.add(api.Error, status.Name, why)
	case status.Phase == rollout.RolledBack, status.ActionNeeded && status.Phase == rollout.Waiting && !status.Overdue:
		e.add(api.Warning, status.Name, why)
	}
	switch {
	case status.Overdue:
		e.add(api.Error, status.Name, fleet.Problem{Code: "overdue", Reason: "its deadline passed at " + wording.Timestamp(*status.Deadline) + "; " + why.Reason, Remedy: why.Remedy})
	case status.MissesDeadline && status.Phase == rollout.Waiting:
		e.add(api.Warning, status.Name, fleet.Problem{
			Code: "misses-deadline", Reason: "as things stand it misses its deadline at " + wording.Timestamp(*status.Deadline) + "; " + why.Reason, Remedy: why.Remedy,
		})
	}
	if status.Paused {
		e.add(api.Warning, status.Name, fleet.Problem{Code: "paused", Reason: "it is paused, so no rollout starts", Remedy: "Run " + wording.Change("resume", status.Name) + "."})
	}
	for _, warning := range status.Warnings {
		switch {
		case slices.Contains(reported, warning):
		case warning.Code == status.Code && warning.Reason == status.Reason && warning.FaultKind() == fleet.Denied:
		case warning.FaultKind() == fleet.Denied:
			e.add(api.Error, status.Name, warning)
		default:
			e.add(api.Warning, status.Name, warning)
		}
	}
}

// checkGroup reads the hook afresh, which the roller does only in turn, and the gate's last word.
func (e *doctorRun) checkGroup(ctx context.Context, workload string, group rollout.GroupStatus) {
	hooks, err := e.cloud.Hooks(ctx, group.Name)
	if err != nil {
		e.unread(api.Error, workload, "the hooks of "+group.Name, err)
	} else if now := rollout.HookStateOf(hooks).Hook; now == rollout.HookNone && group.Hook != now && group.Hook != "" && !group.Watched {
		remedy := "The roller attaches it again, at the latest before a rollout."
		if !group.Probation {
			// Until a held launch has passed, nobody knows that the boot works under a hook.
			remedy += " To keep it there, declare it in the group's template."
		}
		e.add(api.Warning, workload, fleet.Problem{
			Code: "hook-missing", Reason: "the hook " + fleet.HookName + " has gone from " + group.Name + ", so its launches are not held",
			Remedy: remedy,
		})
	}
	verdicts, err := e.table.Verdicts(ctx, group.Name, e.now.Add(-24*time.Hour), 1)
	if err != nil {
		e.unread(api.Error, workload, "the verdicts on "+group.Name, err)
	}
	for _, last := range verdicts {
		problem := fleet.Problem{Code: "last-boot", Reason: fmt.Sprintf("the latest boot in %s, of %s, is %s: %s", group.Name, last.Instance, last.Outcome, last.Reason), Remedy: last.Remedy}
		if last.Module != "" {
			problem.Reason += "; module " + last.Module
		}
		problem.Reason = wording.Join(": ", problem.Reason, last.Detail)
		if fleet.FaultKindOf(last.Cause) == fleet.Denied {
			e.add(api.Error, workload, problem)
		} else if !last.Good() && last.Cause != fleet.CauseGateOff && last.Cause != fleet.CauseBypassed {
			e.add(api.Warning, workload, problem)
		}
	}
}

// checkGate looks for launches that the gate's hook holds and the gate is not working on. An idle gate shows nothing.
func (e *doctorRun) checkGate(ctx context.Context, names []string) {
	held, err := e.longHeld(ctx, names)
	var unanswered []string
	for _, instance := range held {
		boot, bootErr := e.table.Boot(ctx, instance)
		if err = bootErr; err != nil {
			break
		}
		if !boot.Exists() || (boot.Value.Held() && !boot.Value.Due.IsZero() && e.now.Sub(boot.Value.Due) > gateSilence) {
			unanswered = append(unanswered, instance)
		}
	}
	switch {
	case err != nil:
		e.unread(api.Error, "", "the held instances", err)
	case len(unanswered) > 0:
		e.add(api.Error, "", fleet.Problem{
			Code: "gate-silent", Reason: "the gate is not checking these instances, which its hook holds: " + listed(unanswered),
			Remedy: "Read the log group /aws/lambda/" + e.settings.Prefix + "-gate, and check that the queue's mapping is enabled. To let launches through meanwhile, run " +
				wording.Change("bypass", "", "--all", "--for", "1h") + ".",
		})
	default:
		e.ok("gate", "no held launch is going unchecked by the gate")
	}
}

func (e *doctorRun) longHeld(ctx context.Context, names []string) ([]string, error) {
	groups, err := e.cloud.GroupsNamed(ctx, names)
	if err != nil {
		return nil, err
	}
	var held []string
	for _, group := range groups {
		if !slices.ContainsFunc(group.Instances, fleet.Instance.Held) {
			continue
		}
		hook, err := e.gateHook(ctx, group.Name)
		if err != nil {
			return nil, err
		}
		for _, instance := range group.Instances {
			if hook.IsGate() && instance.Held() {
				held = append(held, instance.ID)
			}
		}
	}
	machines, err := e.cloud.Machines(ctx, held)
	return slices.DeleteFunc(held, func(id string) bool {
		machine, listed := machines[id]
		return !listed || e.now.Sub(machine.Launched) < gateSilence
	}), err
}
