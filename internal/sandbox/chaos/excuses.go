package chaos

import (
	"slices"
	"strconv"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/cloudformation/types"

	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/policy"
	"github.com/amiroll/amiroll/internal/sandbox/compute"
	"github.com/amiroll/amiroll/internal/sandbox/scenario"
)

// excused reports whether the reason that status gives for not being current is a lasting one, and true.
func (w *workload) excused(code string) bool {
	if w.rules.Observe {
		return true
	}
	// A rollback that cannot finish is about the image that it leaves, which the alias may no longer name.
	images := w.Named()
	if w.Phase == "failed" {
		images = append(images, w.Tried()...)
	}
	some := func(test func(image string) bool) bool { return slices.ContainsFunc(images, test) }
	switch code {
	case "launches-refused":
		return w.Refusing() && w.otherwiseSettled()
	case "inline-hook-unworkable":
		return w.CannotHold() && w.otherwiseSettled()
	case "barred", "withheld":
		return some(w.Failed) || some(w.RolledBack)
	case "failed-earlier":
		return slices.ContainsFunc(w.all, func(other *workload) bool {
			// A stack that has been deleted still counts as a witness.
			return (w.comesAfter(other) || slices.ContainsFunc(w.rules.After, other.WasDeletedFrom)) && (some(other.Failed) || some(other.RolledBack))
		})
	case "failed-elsewhere", "too-costly-to-try":
		return some(w.FailedNextDoor)
	case "no-healthy-target":
		return w.any(func(g *compute.Group) bool {
			return g.Count(func(i *compute.Instance) bool { return i.Target == compute.TargetHealthy }) == 0
		})
	case "no-joined-host", "join-unseen":
		return w.FollowsOnly() && w.any(func(g *compute.Group) bool {
			return g.InService() > 0 && g.Count(func(i *compute.Instance) bool { return i.Joined(w.account.World.Now()) }) == 0
		})
	case "group-short":
		return w.Refusing() && w.any(func(g *compute.Group) bool { return g.InService() < g.Capacity.Desired })
	case "launches-die":
		// Where a deploy has put in an image of another architecture, undoing a rollout can only go back to that.
		unfit := func(image string) bool { return w.account.Scenario.Images[image].Architecture != "" }
		return w.any(func(g *compute.Group) bool {
			return g.InService() < g.Capacity.Desired && (w.FollowsOnly() || slices.ContainsFunc(g.LaunchImages(), unfit) && some(w.FailedNextDoor))
		})
	case "quarantined":
		return some(w.Quarantined)
	case "cancelled":
		// A rollback that a person has cancelled stays so.
		return w.Phase == "failed" && w.RollbackCancelled()
	case "held":
		return w.Held()
	case "wrong-architecture":
		return some(func(image string) bool { return w.account.Scenario.Images[image].Architecture != "" })
	case "follows-only":
		return w.FollowsOnly() && (some(w.Failed) || some(w.RolledBack) || some(w.Quarantined))
	case policy.OutrunsHealth:
		return w.outrunsHealth()
	case "paused":
		return w.Paused()
	case "no-window":
		return len(w.rules.Calendar.Windows) == 0
	case "unproved", "in-order":
		return w.waitsOnExcused()
	case "outside-window":
		// Status gives in-order only in a window, all of which a stuck predecessor may spend on another attempt.
		return w.ActionNeeded && slices.ContainsFunc(w.all, func(other *workload) bool {
			return w.followsInOrder(other) && other.Phase == "blocked" && strings.Contains(w.Reason, other.Name+" goes first")
		})
	case "gate-cannot-attach":
		// An instance reports on itself only as it boots.
		return w.RunsBadBoot() || w.rules.Gate.Mode == policy.GateReport
	case "bad-boots", "gate-blind":
		return some(w.BootedBadly) || w.RunsBadBoot() || w.hookFailsEveryImage()
	case "monitoring-ran-out":
		return w.ActionNeeded && some(w.BootedBadly)
	case "missing-permission":
		// Only another attempt shows that the permission is back. With no window that takes a request,
		// and so it does where each failed rollback may replace instances.
		return (len(w.rules.Calendar.Windows) == 0 || w.Phase == "failed" && w.traits().updatePolicy() != nil) && slices.ContainsFunc(w.account.Scenario.Timeline, func(step scenario.Step) bool { return step.Deny != nil })
	case "refresh-failed", "update-failed", "control-failed":
		if code == "update-failed" && w.stackExcused("stack-not-updatable") {
			return true
		}
		if code == "control-failed" && w.ActionNeeded && strings.Contains(w.Reason, "while the gate held it") && some(w.awaitsService) {
			return true
		}
		if w.Phase == "blocked" && (w.any(failsUnderOwnersHook) || code == "control-failed" && (w.RunsBadBoot() || w.CannotHold() || len(w.rules.Calendar.Windows) == 0)) {
			return true
		}
		return w.hookFailsEveryImage()
	case "left-behind", "instances-kept":
		return w.any(func(g *compute.Group) bool {
			return g.Count(func(i *compute.Instance) bool { return i.Protected || i.Lifecycle == compute.Standby }) > 0
		})
	}
	return w.shapeExcused(code) || w.directExcused(code) || w.stackExcused(code)
}

func (w *workload) awaitsService(image string) bool {
	live := w.account.Compute.Image(image)
	return live != nil && live.AwaitsService
}

// hookFailsEveryImage is for an inline hook, or hold: always, under which a hidden need fails the good image's launches too.
func (w *workload) hookFailsEveryImage() bool {
	return (w.Phase == "failed" || w.Phase == "blocked") && w.Refusing() && w.any(func(g *compute.Group) bool { return g.BootNeeds().Has(compute.NeedsService | compute.NeedsNoHook) }) &&
		(w.CannotHold() || w.rules.Gate.Hold == policy.HoldAlways)
}

// failsUnderOwnersHook reports whether no image can boot in the group, whatever amiroll does with its own hook.
func failsUnderOwnersHook(g *compute.Group) bool {
	return g.BootNeeds().Has(compute.NeedsNoHook) && slices.ContainsFunc(g.Hooks, func(hook compute.Hook) bool { return !hook.Terminating && hook.Name != fleet.HookName })
}

// otherwiseSettled holds trouble at rest to keeping no image from rolling. Status gives any other wait as a warning.
func (w *workload) otherwiseSettled() bool {
	return !w.Behind() || slices.ContainsFunc(w.Warnings, func(warning struct{ Code string }) bool {
		return warning.Code != "launches-refused" && warning.Code != "inline-hook-unworkable" && w.excused(warning.Code)
	})
}

func (w *workload) stackExcused(code string) bool {
	stack, t := w.account.Stacks.Stack(w.Name), w.traits()
	if stack == nil {
		return false
	}
	switch code {
	case "fixed-image", "dynamic-reference":
		return t.has("fixed") || t.has("dynamic")
	case "stack-not-updatable", "version-not-followed":
		return strings.HasSuffix(stack.Status, "_FAILED")
	case "stack-busy", "deploy-failing":
		// A deploy's instance refresh goes on for as long as its instances fail their checks only after entering service.
		return w.ActionNeeded && w.Deploying()
	case "change-set-pending":
		return slices.ContainsFunc(w.changeSets(), func(set types.ChangeSetSummary) bool {
			return !isOurs(set) && set.ExecutionStatus == types.ExecutionStatusAvailable
		})
	case "parameter-moved", "change-set-refused":
		kind, _ := w.account.Parameters.Lookup(kindKey)
		return t.has("kind") && stack.Resolved["Kind"] != kind
	case policy.DeclaredCapacity:
		if t.has("sized") && !w.rules.KeepCapacity && w.any(func(g *compute.Group) bool { return strconv.Itoa(g.Capacity.Desired) != stack.Parameters["Desired"] }) {
			return true
		}
		return (t.has("declared") || t.has("replacing")) && w.any(func(g *compute.Group) bool { return g.Capacity.Desired != g.Capacity.Min })
	}
	return false
}

func (w *workload) any(test func(*compute.Group) bool) bool {
	return slices.ContainsFunc(w.groups, test)
}

func (w *workload) comesAfter(other *workload) bool {
	return other.rules != nil && slices.Contains(w.rules.After, other.rules.Name)
}

func (w *workload) followsInOrder(other *workload) bool {
	place := slices.Index(w.rules.Order, other.Name)
	return other.rules != nil && place >= 0 && place < slices.Index(w.rules.Order, w.Name)
}

// waitsOnExcused reports whether a workload that goes before this one cannot prove the image. That one is judged by itself.
func (w *workload) waitsOnExcused() bool {
	return slices.ContainsFunc(w.all, func(other *workload) bool {
		before := w.comesAfter(other) || w.followsInOrder(other)
		empty := !other.any(func(g *compute.Group) bool { return g.InService() > 0 })
		return before && (other.Phase != "current" || empty || other.Waived() || other.RunsBadBoot())
	})
}
