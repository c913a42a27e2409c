package evidence

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/policy"
	"github.com/amiroll/amiroll/internal/rollout"
	"github.com/amiroll/amiroll/internal/rollout/hooks"
)

// Control is what has become of the launches of the last good image since a suspicion's failure.
type Control struct {
	// Passed names an instance that did better than the suspects'. Failed says how one did not.
	Passed, Failed string
	// At is when that one was launched.
	At time.Time
	// Underway is set while one has yet to show either, and Slow where one may only have needed longer.
	Underway, Slow bool
	// Held is set where the gate was holding the one that has passed.
	Held bool
	// Sick names one that is underway, and is failing its checks so far.
	Sick string
}

// ControlGroups are where a control boot counts: the group that failed, or what has taken its place in the stack.
func ControlGroups(d *rollout.Draft, s *rollout.Suspicion) []fleet.Member {
	if len(d.Workload.Policies) == 0 && s.Group != "" {
		// Of a group that has left its policy, only the verdicts are read, so it may have a warm pool.
		return []fleet.Member{{Group: fleet.Group{Name: s.Group, HasWarmPool: true}}}
	}
	return slices.DeleteFunc(slices.Clone(d.Workload.Members), func(m fleet.Member) bool {
		return s.Group != "" && m.Name != s.Group && (s.Path == "" || m.Path != s.Path)
	})
}

// WeighControl goes by the earliest launch that has shown anything, as that met the conditions most like the suspects'.
func WeighControl(d *rollout.Draft, s *rollout.Suspicion) Control {
	var shown, underway []Control
	for _, member := range ControlGroups(d, s) {
		for _, control := range controlsIn(d, s, member) {
			if control.Underway {
				underway = append(underway, control)
			} else {
				shown = append(shown, control)
			}
		}
	}
	if len(shown) == 0 {
		return Control{Underway: len(underway) > 0}
	}
	earliest := slices.MinFunc(shown, func(a, b Control) int { return cmp.Or(a.At.Compare(b.At), cmp.Compare(b.Failed, a.Failed)) })
	for _, control := range underway {
		switch overtaken := !control.At.IsZero() && earliest.At.Sub(control.At) > time.Minute; {
		case overtaken && control.Sick != "":
			// The conditions have changed in between.
			return Control{At: control.At, Failed: control.Sick + " was unhealthy too"}
		case overtaken && earliest.Passed != "":
			earliest = Control{At: earliest.At, Underway: true}
		}
	}
	return earliest
}

func isControl(d *rollout.Draft, s *rollout.Suspicion, image string, launched time.Time) bool {
	return isLastGood(d, s, image) && launched.After(s.Since)
}

// launchedBeside reports whether an instance of the last good image was launched in the rollout, before the suspects had failed.
func launchedBeside(d *rollout.Draft, s *rollout.Suspicion, instance fleet.Instance) bool {
	return isLastGood(d, s, instance.Image) && instance.Launched.After(d.Record.Rollout.Started) && !instance.Launched.After(s.Since)
}

func isLastGood(d *rollout.Draft, s *rollout.Suspicion, image string) bool {
	ro := d.Record.Rollout
	for ref, target := range ro.To {
		if slices.Contains(s.Images, target) && image == ro.From[ref] {
			return true
		}
	}
	return false
}

func controlsIn(d *rollout.Draft, s *rollout.Suspicion, member fleet.Member) []Control {
	var controls []Control
	judged, pooled := map[string]bool{}, map[string]bool{}
	for _, verdict := range d.Detail.Verdicts[member.Name] {
		if judged[verdict.Instance] || !isControl(d, s, verdict.Image, verdict.Launched) || verdict.Unjudged() {
			continue
		}
		if s.Symptom == rollout.FailsToBoot && ((bootedInPool(s, member, verdict) && verdict.Good()) || hooks.StoppedByPool(member, verdict)) {
			// Its scripts ran under other conditions. The launch that refills the pool is the control.
			pooled[verdict.Instance] = true
			continue
		}
		judged[verdict.Instance] = true
		switch {
		case s.Symptom == rollout.FailsToLaunch:
			// It has survived its launch, however its boot then went.
			controls = append(controls, Control{At: verdict.Launched, Passed: verdict.Instance})
		case verdict.Probation == fleet.ProbationFailed && !verdict.Held:
			controls = append(controls, Control{At: verdict.Launched, Failed: verdict.Instance + " did not finish its boot while the hook held it"})
		case !verdict.Good() && (s.Symptom == rollout.FailsToBoot || verdict.Refused()):
			controls = append(controls, Control{At: verdict.Launched, Failed: fmt.Sprintf("%s did not pass the gate: %s", verdict.Instance, verdict.Reason)})
		case !s.Symptom.AfterBoot():
			controls = append(controls, Control{At: verdict.Launched, Passed: verdict.Instance})
		}
	}
	for _, instance := range member.Instances {
		if s.Symptom.AfterBoot() {
			// What follows the boot is put to the test when an instance leaves a running warm pool, and not before.
			instance.Launched = d.Entered(member.Name, instance)
		}
		switch {
		case s.Symptom.AfterBoot() && instance.Warm(), pooled[instance.ID]:
		case s.Symptom == rollout.FailsToBoot && instance.Warm() && d.Record.Groups[member.Name].Settings(d.Policy).Watched():
			// It is judged only once it is in service, which may be never.
		case instance.Image == "" && instance.Starting():
			controls = append(controls, Control{Underway: true})
		case s.Symptom == rollout.FailsToJoin && instance.InService() && launchedBeside(d, s, instance):
			// Only its failure counts: had it joined, that might have been before the trouble began.
			if control := joiningControl(d, member, instance); control.Failed != "" {
				controls = append(controls, control)
			}
		case instance.Leaving() || !isControl(d, s, instance.Image, instance.Launched):
		case s.Symptom == rollout.FailsToLaunch && (instance.InService() || instance.Warm() && !instance.Starting()):
			controls = append(controls, Control{At: instance.Launched, Passed: instance.ID})
		case s.Symptom == rollout.FailsToServe && d.Registered(member, instance):
			controls = append(controls, servingControl(d, s, member, instance))
		case s.Symptom == rollout.FailsToJoin && instance.InService():
			controls = append(controls, joiningControl(d, member, instance))
		case instance.Held() && !judged[instance.ID]:
			// The gate is bound to give a verdict, so a later launch need not speak for it.
			controls = append(controls, Control{At: instance.Launched, Underway: true})
		case s.Symptom.AfterBoot() || !judged[instance.ID]:
			controls = append(controls, Control{Underway: true})
		}
	}
	return append(controls, lostControls(d, s, member)...)
}

// bootedInPool also goes by the instance's age: without the launch event, the gate cannot tell that one has left a running pool.
func bootedInPool(s *rollout.Suspicion, member fleet.Member, verdict fleet.Verdict) bool {
	return verdict.LaterBoot || member.HasWarmPool && slices.ContainsFunc(member.Instances, func(i fleet.Instance) bool {
		return i.ID == verdict.Instance && !i.Launched.IsZero() && !i.Launched.After(s.Since)
	})
}

// servingControl gives the control a little less time than the suspects had, as either is looked at only once a minute.
func servingControl(d *rollout.Draft, s *rollout.Suspicion, member fleet.Member, instance fleet.Instance) Control {
	allowed := cmp.Or(s.Allowed, hooks.TimeToServe(d, member))
	health, _ := d.Target(member, instance.ID)
	switch {
	case condemned(member, instance), unreadyFor(d, instance.ID) >= max(allowed-time.Minute, allowed/2):
		return Control{At: instance.Launched, Slow: true, Failed: instance.ID + " did not turn healthy either"}
	case health.State == fleet.TargetHealthy, !d.Unready(member, instance.ID) && d.Since(instance.Launched) > allowed+rollout.AssumedBoot:
		return Control{At: instance.Launched, Held: instance.Held(), Passed: instance.ID}
	case health.State == fleet.TargetUnhealthy:
		return Control{At: instance.Launched, Underway: true, Sick: instance.ID}
	}
	return Control{Underway: true}
}

func joiningControl(d *rollout.Draft, member fleet.Member, host fleet.Instance) Control {
	switch booted, known := bootEnded(d, member, host); {
	case d.Detail.ECS[member.Name].Joined[host.ID]:
		return Control{At: host.Launched, Passed: host.ID}
	case known && d.Since(booted) >= timeToJoin(d, member)-time.Minute:
		return Control{At: host.Launched, Failed: host.ID + " was not seen to join the cluster either"}
	}
	if verdict, judged := VerdictOn(d, member.Name, host.ID); judged && !verdict.Good() && !verdict.Unjudged() {
		return Control{At: host.Launched, Underway: true, Sick: host.ID}
	}
	return Control{Underway: true}
}

// Recovered names one of the instances that did not serve, and that has since turned healthy on the same image.
func Recovered(d *rollout.Draft, s *rollout.Suspicion) string {
	for _, member := range ControlGroups(d, s) {
		for _, id := range s.Instances {
			if health, _ := d.Target(member, id); health.State == fleet.TargetHealthy {
				return id
			}
		}
	}
	return ""
}

// NoteTimeHad ends a suspicion's hurry once one of its instances has outlasted the usual time to serve.
func NoteTimeHad(d *rollout.Draft, s *rollout.Suspicion) {
	s.Hurried = s.Hurried && !slices.ContainsFunc(ControlGroups(d, s), func(member fleet.Member) bool {
		return slices.ContainsFunc(s.Instances, func(id string) bool { return unreadyFor(d, id) >= hooks.TimeToServe(d, member) })
	})
}

// ScriptsChanged reports whether somebody has changed what the group's boots run since the suspects failed.
func ScriptsChanged(d *rollout.Draft, s *rollout.Suspicion) bool {
	return s.Scripts != "" && slices.ContainsFunc(ControlGroups(d, s), func(m fleet.Member) bool { return m.Boot.Digest != "" && m.Boot.Digest != s.Scripts })
}

// AskAboutControls has the gate judge, once a minute, those that no hook held.
func AskAboutControls(d *rollout.Draft, s *rollout.Suspicion) {
	var checks []fleet.BootCheck
	for _, member := range ControlGroups(d, s) {
		for _, instance := range member.Instances {
			_, judged := VerdictOn(d, member.Name, instance.ID)
			if instance.InService() && !judged && isControl(d, s, instance.Image, instance.Launched) {
				checks = append(checks, fleet.BootCheck{Kind: fleet.CheckRunning, Instance: instance.ID, Group: member.Name})
			}
		}
	}
	if len(checks) > 0 && d.Policy.GateFor(false).Mode != policy.GateOff && d.Since(s.Asked) >= time.Minute {
		s.Asked = d.Now
		d.Do(rollout.Action{Kind: rollout.AskGate, On: d.Record.Name, Checks: checks})
	}
}

// OldOneFailed names an instance from before the rollout, in any of its groups, that failed its load balancer's checks in it, before the suspects had.
func OldOneFailed(d *rollout.Draft, s *rollout.Suspicion) string {
	ro := d.Record.Rollout
	if s.Symptom != rollout.FailsToServe || !ro.BakeEnds.IsZero() {
		return ""
	}
	return cmp.Or(ro.Targets.Fell, oldOneReplaced(d, s.Since))
}

// oldOneReplaced names an instance from before the rollout that Auto Scaling has replaced in it, by then, for failing those checks.
func oldOneReplaced(d *rollout.Draft, by time.Time) string {
	ro := d.Record.Rollout
	for _, member := range d.Workload.Members {
		for _, ended := range d.Detail.Activities[member.Name] {
			if ended.Fault != fleet.FailedBalancerChecks || !ended.Started.After(ro.Started) || !ended.Started.Before(by) {
				continue
			}
			verdict, _ := VerdictOn(d, member.Name, ended.Instance)
			if !slices.Contains(ro.Changed().List(), verdict.Image) && !d.LaunchedSince(member.Name, ended.Instance, ro.Started) {
				return ended.Instance
			}
		}
	}
	return ""
}

// FailedInAnotherGroup names an instance of the last good image whose boot has failed in the rollout, where that is no control.
func FailedInAnotherGroup(d *rollout.Draft, s *rollout.Suspicion) string {
	for _, member := range d.Workload.Members {
		for _, verdict := range d.Detail.Verdicts[member.Name] {
			failed := verdict.Blames && !hooks.StoppedByPool(member, verdict) && verdict.Launched.After(d.Record.Rollout.Started)
			if failed && s.Symptom == rollout.FailsToBoot && member.Name != s.Group && isLastGood(d, s, verdict.Image) {
				return verdict.Instance
			}
		}
	}
	return ""
}

// BootedWell names an instance of a suspect that passed the gate in this rollout, in the group where others then failed.
func BootedWell(d *rollout.Draft, s *rollout.Suspicion) string {
	for _, member := range ControlGroups(d, s) {
		for _, verdict := range d.Detail.Verdicts[member.Name] {
			if verdict.Good() && slices.Contains(s.Images, verdict.Image) && !verdict.Launched.Before(d.Record.Rollout.Started) {
				return verdict.Instance
			}
		}
	}
	return ""
}
