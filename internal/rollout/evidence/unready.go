package evidence

import (
	"cmp"
	"slices"
	"time"

	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/policy"
	"github.com/amiroll/amiroll/internal/rollout"
)

// WatchTargets notes since when each instance that was launched in the rollout has not been healthy.
func WatchTargets(d *rollout.Draft) {
	watch := &d.Record.Rollout.Targets
	if d.HealthFault != nil {
		watch.Unread = cmp.Or(watch.Unread, d.Now)
	}
	if d.Health == nil {
		return
	}
	watchOldTargets(d)
	before := watch.Unready
	watch.Unready, watch.Unread = nil, time.Time{}
	for _, member := range d.Workload.Members {
		for _, instance := range member.Instances {
			if !d.Registered(member, instance) || !instance.Launched.After(d.Record.Rollout.Started) {
				continue
			}
			health, _ := d.Target(member, instance.ID)
			if health.State == fleet.TargetHealthy && isTarget(d, instance) {
				watch.Served = true
			}
			since, known := before[instance.ID]
			if d.Unready(member, instance.ID) && (known || (len(watch.Unready) < mostUnready && !booting(d, member, instance))) {
				rollout.Put(&watch.Unready, instance.ID, cmp.Or(since, d.Now.Add(bootStillToCome(d, member, instance))))
			}
			if health.State == fleet.TargetUnhealthy {
				noteAiling(d, instance)
			}
		}
	}
}

// noteAiling keeps what tells a control that met the end of an outage from one of a service that is always slow to start.
func noteAiling(d *rollout.Draft, instance fleet.Instance) {
	watch, waited := &d.Record.Rollout.Targets, unreadyFor(d, instance.ID)
	if s := d.Record.OpenSuspicion(); s != nil && isControl(d, s, instance.Image, instance.Launched) {
		watch.ControlAiled = max(watch.ControlAiled, waited)
	} else if isTarget(d, instance) && !watch.Served {
		watch.Ailed = max(watch.Ailed, waited)
	}
}

// watchOldTargets notes an outage while there is still an old instance to show it.
func watchOldTargets(d *rollout.Draft) {
	ro := d.Record.Rollout
	watch, first := &ro.Targets, ro.Targets.Looked.IsZero()
	watch.Looked = cmp.Or(watch.Looked, d.Now)
	changed := ro.Changed().List()
	if ro.Undo == nil && watch.Fell == "" {
		// A group that its stack replaces takes its history with it.
		watch.Fell = oldOneReplaced(d, d.Now)
	}
	for _, member := range d.Workload.Members {
		if len(d.Balancers(member)) == 0 {
			continue
		}
		for _, instance := range member.Instances {
			health, _ := d.Target(member, instance.ID)
			switch {
			case instance.Launched.After(ro.Started) || slices.Contains(changed, instance.Image) || health.State == fleet.TargetHealthy:
			case first && len(watch.Sick) < mostUnready:
				watch.Sick = append(slices.Clone(watch.Sick), instance.ID)
			case health.State == fleet.TargetUnhealthy && instance.InService() && ro.Undo == nil && !slices.Contains(watch.Sick, instance.ID):
				watch.Fell = instance.ID
			}
		}
	}
}

// isTarget reports whether the instance is one of the target that was launched in the rollout. An earlier one may be sick for any cause.
func isTarget(d *rollout.Draft, instance fleet.Instance) bool {
	ro := d.Record.Rollout
	return slices.Contains(ro.To.List(), instance.Image) && instance.Launched.After(ro.Started)
}

// booting reports whether the gate has yet to say that the boot has ended, before which nothing is expected of the instance.
// It registers none that it holds before then.
func booting(d *rollout.Draft, member fleet.Member, instance fleet.Instance) bool {
	_, judged := VerdictOn(d, member.Name, instance.ID)
	return !judged && !instance.Held() && d.Policy.GateFor(false).Mode != policy.GateOff && d.Since(instance.Launched) < d.Policy.Gate.LongestWait()
}

// bootStillToCome stands in for a verdict where the gate does not look at boots.
func bootStillToCome(d *rollout.Draft, member fleet.Member, instance fleet.Instance) time.Duration {
	if verdict, judged := VerdictOn(d, member.Name, instance.ID); (judged && !verdict.Unjudged()) || instance.Held() || d.Policy.Refresh.Warmup > 0 {
		return 0
	}
	return max(rollout.AssumedBoot-d.Since(instance.Launched), 0)
}

// unreadyFor is how long the instance has been registered and not healthy; zero if it is, or if that is not known.
func unreadyFor(d *rollout.Draft, instance string) time.Duration {
	if since, found := d.Record.Rollout.Targets.Unready[instance]; found && d.Health != nil {
		return max(d.Since(since), 0)
	}
	return 0
}
