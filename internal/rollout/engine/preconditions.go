package engine

import (
	"time"

	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/rollout"
	"github.com/amiroll/amiroll/internal/rollout/evidence"
	"github.com/amiroll/amiroll/internal/rollout/hooks"
	"github.com/amiroll/amiroll/internal/rollout/mover"
	"github.com/amiroll/amiroll/internal/rollout/status"
	"github.com/amiroll/amiroll/internal/window"
)

// margin keeps a rollout's first call clear of a window's end, as a call follows its decision by some seconds.
const margin = 30 * time.Second

// mayStart is the one ordered list of checks. What needs a person comes first, so that it shows
// days before the window.
func mayStart(d *rollout.Draft) *rollout.Obstacle {
	why := rollout.FirstOf([]func(*rollout.Draft) *rollout.Obstacle{
		hooks.GateBlock, mover.StackStuck, suspended, mover.Risk, mover.MovedParameter, evidence.MissingAlarm, mover.ForeignChangeSet, mover.LaunchDenied,
		retired, (*rollout.Draft).Paused, setback, outOfHours,
		(*rollout.Draft).ForeignRefresh, mover.StandingBy, firingAlarm, hooks.GateWait, inOrder, tooLong, (*rollout.Draft).Turn, observing,
	}, func(check func(*rollout.Draft) *rollout.Obstacle) *rollout.Obstacle { return check(d) })
	if setback := d.Record.Setback; why != nil && why.Phase == rollout.Waiting && setback != nil && setback.Blocks && d.Record.Order == nil && !rollout.IsQueue(why.Code) {
		return &rollout.Obstacle{Problem: setback.Problem, Phase: rollout.Blocked}
	}
	return why
}

func suspended(d *rollout.Draft) *rollout.Obstacle {
	return rollout.FirstOf(d.Workload.Members, func(member fleet.Member) *rollout.Obstacle {
		for _, process := range member.Suspended {
			// Without AddToLoadBalancer, a refresh would swap serving instances for ones that get no traffic.
			if process == "Launch" || process == "Terminate" || process == "InstanceRefresh" ||
				(process == "AddToLoadBalancer" && member.LoadBalanced) {
				return rollout.Blocks("process-suspended", "Resume the group's "+process+" process.",
					"%s has its %s process suspended", member.Name, process)
			}
		}
		return nil
	})
}

// firingAlarm lets a person's order by: the new image may be the cure.
func firingAlarm(d *rollout.Draft) *rollout.Obstacle {
	if firing := d.Firing(); len(firing) > 0 && d.Record.Order == nil {
		return rollout.Waits("alarm-firing", "None needed once the alarm clears.", "the alarm %s is firing", rollout.Listed(firing))
	}
	return nil
}

func retired(d *rollout.Draft) *rollout.Obstacle {
	if d.Switches.Retired {
		return rollout.Waits(rollout.CodePaused, "Apply the module again to keep amiroll.", "amiroll is being removed")
	}
	return nil
}

func setback(d *rollout.Draft) *rollout.Obstacle {
	if setback := d.Record.Setback; setback != nil && d.Record.Order == nil && d.Now.Before(setback.NotBefore) {
		return rollout.Waits(setback.Problem.Code, setback.Problem.Remedy, "%s; not tried again before %s", setback.Problem.Reason, rollout.Stamp(setback.NotBefore))
	}
	return nil
}

func outOfHours(d *rollout.Draft) *rollout.Obstacle {
	if d.Record.Order != nil {
		return nil
	}
	calendar := d.Policy.Calendar
	if closes, open := rollout.Closing(calendar, d.Now); open && closes.Sub(d.Now) > margin {
		return nil
	}
	const remedy = "None needed. A refresh request rolls it now."
	next, found := calendar.Next(d.Now)
	if !found {
		return rollout.Waits(rollout.CodeNoWindow, "Add a window to the policy, or send a refresh request.", "the policy has no window to come")
	}
	if freeze, frozen := calendar.Frozen(d.Now); frozen {
		return rollout.Waits("frozen", remedy, "frozen (%s) until %s; the next window opens at %s", freeze.Reason, rollout.Stamp(freeze.Until), rollout.Stamp(next.Opens))
	}
	return rollout.Waits("outside-window", remedy, "the next window opens at %s", rollout.Stamp(next.Opens))
}

// tooLong starts only what fits the rest of the window. What can never fit starts at the opening, and what
// was held back in an earlier window goes whenever its turn comes, so nothing starves.
func tooLong(d *rollout.Draft) *rollout.Obstacle {
	if d.Record.Order != nil {
		return nil
	}
	opening, _ := d.Policy.Calendar.Open(d.Now)
	closes, _ := rollout.Closing(d.Policy.Calendar, d.Now)
	starving := !d.Record.Unfitted.IsZero() && d.Record.Unfitted.Before(opening.Opens)
	// One that can never fit, and has queued since the opening, would gain nothing by another week.
	queued := rollout.IsQueue(d.Record.Why.Code) && d.Record.Estimate > closes.Sub(opening.Opens)
	if starving || queued || status.Fits(d.Record.Estimate, d.Now, opening.Opens, closes) {
		return nil
	}
	d.Record.Unfitted = opening.Opens
	return rollout.Waits("does-not-fit", "None needed: it goes in the next window. A longer window or a higher max_parallel lets more through.",
		"the rollout would take about %s, and the window closes at %s", window.FormatDuration(d.Record.Estimate), rollout.Stamp(closes))
}

// inOrder comes before tooLong, which would promise the next window to a workload whose predecessor is stuck.
func inOrder(d *rollout.Draft) *rollout.Obstacle {
	if d.Record.Order != nil {
		return nil
	}
	return d.Peers.Predecessor(d.Record, d.Policy)
}

func observing(d *rollout.Draft) *rollout.Obstacle {
	if !d.Policy.Observe {
		return nil
	}
	return rollout.Waits(rollout.CodeObserving, "Set the policy's mode to roll.", "amiroll would start the rollout now, but the policy only observes")
}
