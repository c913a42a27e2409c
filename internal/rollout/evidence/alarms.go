package evidence

import (
	"slices"
	"time"

	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/rollout"
)

// MissingAlarm finds an alarm of the policy that cannot be watched.
func MissingAlarm(d *rollout.Draft) *rollout.Obstacle {
	if d.AlarmFault != nil {
		return rollout.FaultObstacle(d.AlarmFault)
	}
	return rollout.FirstOf(d.Policy.AlarmNames(d.Record.Name), func(name string) *rollout.Obstacle {
		if _, found := d.Alarms[name]; !found {
			return rollout.Blocks("alarm-missing", "Create the alarm, or take it out of the policy's alarms.", "the alarm %s does not exist", name)
		}
		return nil
	})
}

func alarms(d *rollout.Draft) *rollout.Failure {
	ro := d.Record.Rollout
	if d.Alarms == nil && (d.AlarmFault == nil || d.AlarmFault.Kind == fleet.Transient) {
		return nil
	}
	if why := MissingAlarm(d); why != nil {
		return rollout.CalledOff.Failure(why.Problem)
	}
	for _, name := range d.Policy.AlarmNames(d.Record.Name) {
		alarm := d.Alarms[name]
		if alarm.Firing && !alarm.Changed.IsZero() && alarm.Changed.Before(ro.Started.Add(-rollout.StaleReads)) && !slices.Contains(ro.Firing, name) {
			// It has been added to the policy since the start, and says nothing of this image.
			ro.Firing = append(slices.Clone(ro.Firing), name)
		}
		if slices.Contains(ro.Firing, name) || (!alarm.Firing && !alarm.LastFired.After(ro.Started)) {
			continue
		}
		var suspects []string
		for _, ref := range d.ImageRefs {
			// An image that has yet to serve where the rollout brings it cannot have caused it, though another group has long run it.
			image, changed := ro.To[ref.Name], ro.Changed()
			if takesTraffic(d, image, ref) && (changed[ref.Name] != "" || !slices.Contains(changed.List(), image)) {
				suspects = append(suspects, image)
			}
		}
		return rollout.InstancesFailed.Failure(rollout.Problemf("alarm", "Find out why it fired.", "the alarm %s fired", name), suspects...)
	}
	return nil
}

// AlarmMisread weighs again an alarm that only stopped the rollout. A stale read may have hidden an instance that was serving when it fired.
func AlarmMisread(d *rollout.Draft) *rollout.Failure {
	ro := d.Record.Rollout
	if ro.Stop.Cause != rollout.InstancesFailed {
		return nil
	}
	failure := alarms(d)
	if failure == nil || len(ro.Culprits(failure.Suspects)) == 0 {
		return nil
	}
	fired := d.Now
	for name, alarm := range d.Alarms {
		switch {
		case slices.Contains(ro.Firing, name):
		case alarm.LastFired.After(ro.Started):
			fired = fleet.Earlier(fired, alarm.LastFired)
		case alarm.Firing:
			fired = fleet.Earlier(fired, alarm.Changed)
		}
	}
	for _, member := range d.Workload.Members {
		if slices.ContainsFunc(member.Instances, func(i fleet.Instance) bool {
			verdict, _ := VerdictOn(d, member.Name, i.ID)
			return i.InService() && isTarget(d, i) && verdict.Good() && enteredBefore(d, member.Name, i, fired)
		}) {
			return failure
		}
	}
	return nil
}

// enteredBefore goes by the group's history where another hook may have held the instance for longer than the gate did.
func enteredBefore(d *rollout.Draft, group string, instance fleet.Instance, then time.Time) bool {
	if !d.Record.Groups[group].SharesLaunch {
		return InServiceFrom(d, group, instance).Before(then)
	}
	return slices.ContainsFunc(d.Launches(group, instance.Launched), func(launch fleet.Activity) bool { return launch.Instance == instance.ID && launch.Ended.Before(then) })
}

// takesTraffic also counts an instance that the gate has registered, and still holds.
func takesTraffic(d *rollout.Draft, image string, ref *rollout.LiveImageRef) bool {
	return ref.Serves(image) || slices.ContainsFunc(d.Workload.Members, func(member fleet.Member) bool {
		return slices.ContainsFunc(ref.Instances, func(i rollout.Instance) bool {
			return i.Group == member.Name && i.Image == image && d.Registered(member, i.Instance)
		})
	})
}
