package engine

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/rollout"
	"github.com/amiroll/amiroll/internal/rollout/evidence"
	"github.com/amiroll/amiroll/internal/window"
)

// weighSuspicion closes the open suspicion once a launch of the last good image has shown something, whoever made it.
func weighSuspicion(d *rollout.Draft) {
	s := d.Record.OpenSuspicion()
	if s == nil {
		return
	}
	evidence.NoteBack(d, s)
	evidence.NoteTimeHad(d, s)
	switch control, recovered := evidence.WeighControl(d, s), evidence.Recovered(d, s); {
	case recovered != "":
		d.NoteSlowTargets(s.Group)
		acquit(d, s, recovered+" has turned healthy since")
	case heedFailedControl(d, s, control):
	case hookCameOff(d, s):
		acquit(d, s, "they were held by a hook that has since failed its probation")
	case control.Passed == "":
		evidence.AskAboutControls(d, s)
	case s.Held && !control.Held && s.Passed.IsZero():
		acquitUncompared(d, s, "they were held, and the control was in service before it was seen to be healthy",
			"If the service is slow to start, raise the policy's gate.timeout. "+evidence.HeldRemedy)
	case evidence.MayHaveBeenHeld(d, s):
		acquitUncompared(d, s, "its boot may have been held by the hook, under which none can finish", "Take the hook out of the group's declaration.")
	case excused(d, s, signOfPassingTrouble(d, s)):
	case s.Hurried:
		d.Uphold(rollout.Premature)
	case s.Symptom == rollout.FailsToServe && d.Record.Rollout.Targets.Served:
		awaitRecovery(d, s)
	default:
		d.Uphold(rollout.Confirmed)
	}
}

// acquitUncompared is for a control that did not meet the suspects' conditions. That bars nothing, but each attempt may cost instances, so the second is the last.
func acquitUncompared(d *rollout.Draft, s *rollout.Suspicion, why, remedy string) {
	if !d.Record.TriedInVain(s.Images) {
		acquit(d, s, why)
		return
	}
	d.Clear(rollout.Problemf("control-failed", remedy+" The image is not barred: to try it again, run "+d.Record.Command("refresh")+".", "%s; but %s", s.Reason, why))
	if undo := d.Record.Rollout.Undo; undo.Cause == rollout.ControlFailed {
		undo.Retry = rollout.RetryAsked
	}
}

// heedFailedControl acquits the images if the control has failed, and reports whether it has.
func heedFailedControl(d *rollout.Draft, s *rollout.Suspicion, control evidence.Control) bool {
	if control.Failed == "" {
		return false
	}
	if control.Slow {
		for _, member := range evidence.ControlGroups(d, s) {
			d.NoteSlowTargets(member.Name)
		}
	}
	d.Record.Outage = rollout.Outage{From: s.Since, Until: control.At}
	acquit(d, s, "the last good image did no better: "+control.Failed)
	d.LiftUntestedBars(d.Now)
	return true
}

// hookCameOff reports whether the boots may have failed for a hook that no control will meet.
func hookCameOff(d *rollout.Draft, s *rollout.Suspicion) bool {
	ro := d.Record.Rollout
	held := !slices.ContainsFunc(ro.BadBoots, func(boot rollout.BadBoot) bool { return boot.Serving })
	return s.Symptom == rollout.FailsToBoot && held && slices.ContainsFunc(evidence.ControlGroups(d, s), func(member fleet.Member) bool {
		return d.Record.Groups[member.Name].Probation.Failed.After(ro.Started)
	})
}

// timeToRecover is how much longer than a new target one that has been unhealthy may need: five passed checks, against one.
const timeToRecover = 4 * time.Minute

// awaitRecovery is for an image that has served: an outage that has just ended would look the same, until its instances recover.
func awaitRecovery(d *rollout.Draft, s *rollout.Suspicion) {
	s.Passed = cmp.Or(s.Passed, d.Now)
	left := slices.ContainsFunc(evidence.ControlGroups(d, s), func(member fleet.Member) bool {
		return slices.ContainsFunc(member.Instances, func(i fleet.Instance) bool { return i.InService() && slices.Contains(s.Instances, i.ID) })
	})
	if !left {
		d.Uphold(rollout.Likely)
	} else if d.Since(s.Passed) >= timeToRecover {
		d.Uphold(rollout.Confirmed)
	}
}

// excused acquits the images if there is a reason to, and reports whether it did. An image is given that benefit once.
func excused(d *rollout.Draft, s *rollout.Suspicion, why string) bool {
	images := strings.Join(s.Images, " ")
	if why == "" || d.Record.Excused == images {
		return false
	}
	d.Record.Excused = images
	acquit(d, s, why)
	return true
}

// signOfPassingTrouble is for a cause outside the image that no control boot has met.
func signOfPassingTrouble(d *rollout.Draft, s *rollout.Suspicion) string {
	if passed := evidence.BootedWell(d, s); passed != "" && !s.Symptom.AfterBoot() {
		return passed + " booted it well, so the cause may have passed"
	}
	if s.Symptom == rollout.FailsToLaunch && slices.Contains(d.Record.Rollout.Entered, s.Group) {
		return "an instance of it had entered service, so the cause may have passed"
	}
	if old := evidence.OldOneFailed(d, s); old != "" {
		return old + ", of the last good image, failed the load balancer's checks at that time too"
	}
	if s.Symptom == rollout.FailsToJoin && slices.ContainsFunc(s.Images, func(image string) bool { return slices.Contains(d.Record.Groups[s.Group].ECS.Joined, image) }) {
		return "a host of it had joined, so the cause may have passed"
	}
	if failed := evidence.FailedInAnotherGroup(d, s); failed != "" {
		return failed + ", of the last good image, failed its boot in another group at that time"
	}
	if evidence.ScriptsChanged(d, s) && s.Symptom != rollout.FailsToLaunch {
		return "the group's boot scripts have been changed since"
	}
	if held := evidence.HeldLonger(d, s); held != "" {
		return held + " was held by the group's hook for longer than the control, and the gate is off, so cannot say what that did to its boot"
	}
	if s.Together {
		return "instances of different ages failed together, so the cause may have passed"
	}
	if ailed := d.Record.Rollout.Targets.ControlAiled; s.Symptom == rollout.FailsToServe && ailed > usualAiling(d, s)+time.Minute {
		return "the last good image failed the load balancer's checks for " + window.FormatDuration(ailed.Truncate(time.Minute)) + " too"
	}
	if other := d.Peers.OutageAt(s.Since, d.Record.Name); other != "" {
		return "the last good image of " + other + " failed at that time too"
	}
	return ""
}

// usualAiling is how long a sound instance is seen unhealthy after its boot. One that boots in service has failed checks to make up for.
func usualAiling(d *rollout.Draft, s *rollout.Suspicion) time.Duration {
	if gate := d.Record.Groups[s.Group]; gate.Hook == rollout.HookNone || gate.Settings(d.Policy).Watched() {
		return max(d.Record.StartsUnhealthy, timeToRecover/2)
	}
	return d.Record.StartsUnhealthy
}

// closeWithoutControl is for a rollback that cannot finish. Another workload's running the image then speaks for it too.
func closeWithoutControl(d *rollout.Draft) {
	s := d.Record.OpenSuspicion()
	if s == nil {
		return
	}
	why := signOfPassingTrouble(d, s)
	if why == "" && !slices.ContainsFunc(s.Images, func(image string) bool { return !d.Peers.Ledger.WorkingElsewhere(image, d.Record.Name) }) {
		why = "other workloads run it, and no control boot could be launched"
	}
	if excused(d, s, why) {
		d.BackOff(d.Record.Rollout.Undo.Ending)
	} else {
		postponeControl(d, s)
	}
}

func acquit(d *rollout.Draft, s *rollout.Suspicion, why string) {
	remedy := controlRemedies[s.Symptom]
	if s.Held {
		remedy += " " + evidence.HeldRemedy
	}
	d.Clear(rollout.Problemf("control-failed", remedy+" The image is not barred, and is tried again later.", "%s; but %s", s.Reason, why))
}

var controlRemedies = map[rollout.Symptom]string{
	rollout.FailsToLaunch: "See the group's activity history, and check the keys and volumes of its launch template.",
	rollout.FailsToBoot:   "Look for a cause outside the image: the user data, what it downloads, or the way to Systems Manager.",
	rollout.FailsToJoin:   "Look for a cause outside the image: the cluster's name in the user data, the hosts' role, or their way to ECS.",
	rollout.FailsToServe: "Look for a cause outside the image. If the service is slow to start, raise the policy's refresh.warmup; " +
		"if only some of its instances are meant to be healthy, set target_health to false.",
}

// underSuspicion waits for another workload's control boot, which may yet lead to a quarantine.
func underSuspicion(d *rollout.Draft) *rollout.Obstacle {
	return rollout.FirstOf(d.ImageRefs, func(ref *rollout.LiveImageRef) *rollout.Obstacle {
		other := d.Peers.Suspecting(ref.Target, d.Record.Name)
		if other == "" || ref.Target == ref.Good {
			return nil
		}
		return rollout.Waits("under-suspicion", rollout.NoRemedyNeeded, "%s has failed in %s, whose control boot will show whether it is at fault", ref.Target, other)
	})
}
