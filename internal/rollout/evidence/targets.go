package evidence

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/rollout"
	"github.com/amiroll/amiroll/internal/rollout/hooks"
	"github.com/amiroll/amiroll/internal/wording"
)

const (
	// mostUnready bounds the record where a large batch fails at once.
	mostUnready = 200
	// unreadLimit is how long instances may be replaced with no word from the load balancers.
	unreadLimit = 5 * time.Minute
)

// HeldRemedy is for instances that failed their load balancer's checks while the gate held them.
const HeldRemedy = "If the service starts only once its instance is in service, set the policy's gate.register to false."

// BalancerDown finds a load balancer with no healthy target, which could not show that a new image does not serve.
func BalancerDown(d *rollout.Draft) *rollout.Obstacle {
	if d.HealthFault != nil {
		return rollout.FaultObstacle(d.HealthFault)
	}
	return rollout.FirstOf(d.Workload.Members, func(member fleet.Member) *rollout.Obstacle {
		return rollout.FirstOf(d.Balancers(member), func(balancer fleet.Balancer) *rollout.Obstacle {
			// Where all run an image that has failed here, a new one is the cure.
			sound := slices.ContainsFunc(member.Instances, func(i fleet.Instance) bool {
				return i.InService() && !d.Barred(i.Image) && !failsOnlyIn(d, member, i.Image)
			})
			if !sound || !d.Down(balancer, member.Instances) {
				return nil
			}
			return rollout.Waits("no-healthy-target", "None needed once one is healthy. If the new image is the cure, run "+d.Record.Command("refresh")+
				". If none is meant to be healthy, set the policy's target_health to false.", "%s calls no instance of %s healthy", balancer.Name(), member.Name)
		})
	})
}

// failsOnlyIn reports whether an image that the workload's other groups have proved has never served in this one.
func failsOnlyIn(d *rollout.Draft, member fleet.Member, image string) bool {
	trouble := d.Record.Groups[member.Name].Trouble
	_, proved := d.Record.Proofs[image]
	return proved && len(d.Workload.Members) > 1 && trouble.Kind == rollout.NotServing && trouble.Image == image
}

// IgnoreDownBalancers is for the start of a rollout that a person has sent past them.
func IgnoreDownBalancers(d *rollout.Draft) {
	for _, member := range d.Workload.Members {
		for _, balancer := range d.Balancers(member) {
			if d.Down(balancer, member.Instances) {
				d.Record.Rollout.Targets.Ignored = append(d.Record.Rollout.Targets.Ignored, balancer.ID)
			}
		}
	}
}

// condemned reports whether Auto Scaling itself has given up on the instance for failing its load balancer's checks.
func condemned(member fleet.Member, instance fleet.Instance) bool {
	return member.HeedsBalancers && instance.Unhealthy && instance.InService()
}

// replacedAsUnhealthy lists the terminations, for such a failure, of instances that were launched since a time with one of the images.
// From certain on, no launch can have had another.
func replacedAsUnhealthy(d *rollout.Draft, group string, failure fleet.ActivityFault, images []string, since, certain time.Time) []fleet.Activity {
	return slices.DeleteFunc(slices.Clone(d.Detail.Activities[group]), func(ended fleet.Activity) bool {
		if ended.Launch || ended.Fault != failure {
			return true
		}
		if verdict, judged := VerdictOn(d, group, ended.Instance); judged {
			return !slices.Contains(images, verdict.Image) || verdict.Launched.Before(since)
		}
		// Leaving a warm pool is a launch too, but does not say when the instance got its image.
		launches := slices.DeleteFunc(d.Launches(group, time.Time{}), func(launch fleet.Activity) bool { return launch.Instance != ended.Instance || launch.FromPool })
		return len(launches) == 0 || launches[len(launches)-1].Started.Before(certain.Truncate(time.Second))
	})
}

// targets sorts a group's instances of the rollout's target by what their load balancers say.
type targets struct {
	healthy int
	// failing have had their time, and failed the checks. With early they have not had it, and with stuck were never checked.
	failing, early, stuck []fleet.Instance
	replaced              []fleet.Activity
}

func targetsOf(d *rollout.Draft, member fleet.Member) targets {
	ro := d.Record.Rollout
	t := targets{replaced: replacedAsUnhealthy(d, member.Name, fleet.FailedBalancerChecks, ro.To.List(), ro.Started, cmp.Or(launchesTargetSince(d, member), d.Now))}
	for _, instance := range member.Instances {
		if !d.Registered(member, instance) || !isTarget(d, instance) {
			continue
		}
		health, _ := d.Target(member, instance.ID)
		switch waited := unreadyFor(d, instance.ID); {
		case condemned(member, instance), health.State == fleet.TargetUnhealthy && (waited >= hooks.TimeToServe(d, member) || relapsedInWarmup(d, member, instance)):
			t.failing = append(t.failing, instance)
		case health.State == fleet.TargetUnhealthy && waited >= leastWait(d):
			t.early = append(t.early, instance)
		case waited >= hooks.TimeToServe(d, member):
			t.stuck = append(t.stuck, instance)
		case !d.Unready(member, instance.ID):
			t.healthy++
		}
	}
	return t
}

// leastWait is shorter where no gate times the boot, as the time that is assumed for one has some to spare.
func leastWait(d *rollout.Draft) time.Duration {
	if d.Ungated() {
		return hooks.LeastTimeToServe - time.Minute
	}
	return hooks.LeastTimeToServe
}

// relapsedInWarmup is for an instance that has had its time to serve, and for which the refresh is about to end an old one.
// It would get that time again otherwise, as it has been healthy meanwhile.
func relapsedInWarmup(d *rollout.Draft, member fleet.Member, instance fleet.Instance) bool {
	ro, refresh := d.Record.Rollout, d.OurRefresh(member.Name)
	warmup := time.Duration(ro.Refreshes[member.Name].Preferences.Warmup) * time.Second
	left := warmup - d.Since(InServiceFrom(d, member.Name, instance))
	imminent := refresh != nil && refresh.Active() && warmup > hooks.Reaction && left > 0 && left <= hooks.Reaction
	return ro.Targets.Served && imminent && unreadyFor(d, instance.ID) >= time.Minute && oldOneServes(d, member)
}

// oldOneServes tells a fault of the new instances from an outage.
func oldOneServes(d *rollout.Draft, member fleet.Member) bool {
	return slices.ContainsFunc(oldInstances(d, member), func(i fleet.Instance) bool {
		health, _ := d.Target(member, i.ID)
		return health.State == fleet.TargetHealthy
	})
}

func (t targets) tooMany(d *rollout.Draft, bad int) bool {
	return hooks.TooManyUnhealthy(d, bad, t.healthy)
}

// outrunByStack reports whether a stack that does not wait for its targets has gone on to another batch, with none healthy yet.
// One that the gate paces can be given its time, while an old target still serves.
func outrunByStack(d *rollout.Draft, member fleet.Member, t targets) bool {
	serving := slices.ContainsFunc(member.Instances, func(i fleet.Instance) bool { return i.InService() && !d.Unready(member, i.ID) })
	patient := d.Record.Groups[member.Name].SlowTargets || d.Policy.Refresh.Warmup > 0 || (hooks.KeepsPace(d, member) && serving)
	replaced := slices.DeleteFunc(slices.Clone(member.Instances), func(i fleet.Instance) bool {
		return i.Leaving() || i.Warm() || (i.Image != "" && !isTarget(d, i)) || (i.Held() && d.Registered(member, i))
	})
	return member.RolledBy.InBatches() && d.StackBusy() != nil && !patient && !d.Record.Rollout.Targets.Served &&
		len(t.early) > 0 && len(replaced) > max(member.Batch, 1)
}

// unhealthyTargets finds instances of the target that do not turn healthy, or do not stay so.
func unhealthyTargets(d *rollout.Draft) *rollout.Failure {
	WatchTargets(d)
	for _, member := range d.Workload.Members {
		t, allowed := targetsOf(d, member), hooks.TimeToServe(d, member)
		if len(t.failing) == 0 && outrunByStack(d, member, t) {
			t.failing, allowed = t.early, leastWait(d)
		}
		if t.tooMany(d, len(t.failing)+len(t.replaced)) {
			return cmp.Or(allSpoilt(d, member, t.failing...), notServing(d, member, t, allowed))
		}
		if t.tooMany(d, len(t.stuck)) && d.Record.Phase != rollout.Baking {
			d.NoteSlowTargets(member.Name)
			health, balancer := d.Target(member, t.stuck[0].ID)
			return rollout.Transient.Failure(rollout.Problemf("target-unchecked", "The next attempt waits longer. Check the load balancer, or raise the policy's refresh.warmup.",
				"%s has not checked %s in time: %s", balancer.Name(), t.stuck[0].ID, health.Reason))
		}
	}
	return unreadTargets(d)
}

// NotServingAfterAll is for a rollout that is stopping. A cancelled refresh waits for its launches, so it never ends while Auto Scaling
// keeps replacing them as unhealthy.
func NotServingAfterAll(d *rollout.Draft) *rollout.Failure {
	ro, failure := d.Record.Rollout, unhealthyTargets(d)
	if failure == nil || !d.AllLaunch(ro.To) || len(ro.Culprits(failure.Suspects)) == 0 || d.Policy.Observe || d.Overrides.Retired {
		return nil
	}
	return failure
}

func notServing(d *rollout.Draft, member fleet.Member, t targets, allowed time.Duration) *rollout.Failure {
	why := rollout.Problemf("not-serving", "Find out why the service fails its health check on that image.",
		"%s of %s failed the load balancer's checks; ", wording.Count(len(t.failing)+len(t.replaced), "instance"), member.Name)
	suspects := d.TargetsOf(member)
	if len(t.failing) == 0 {
		why.Reason += "Auto Scaling replaced " + t.replaced[0].Instance
	} else {
		health, balancer := d.Target(member, t.failing[0].ID)
		why.Reason += t.failing[0].ID + " on " + t.failing[0].Image + ": " + cmp.Or(health.Reason, "Auto Scaling calls it unhealthy")
		if d.Down(balancer, oldInstances(d, member)) {
			why.Remedy = "Look for a cause outside the image. The rollout goes on once targets are healthy."
			why.Reason += "; the old instances fail them too"
			return rollout.Transient.Failure(why)
		}
		suspects = slices.DeleteFunc(suspects, func(image string) bool {
			return !slices.ContainsFunc(t.failing, func(i fleet.Instance) bool { return i.Image == image })
		})
	}
	held := hooks.HoldsFirstBatch(d, member) && slices.ContainsFunc(t.failing, func(i fleet.Instance) bool { return checkedWhileHeld(d, member, i) })
	if held {
		why.Reason, why.Remedy = why.Reason+" (checked while the gate held it)", why.Remedy+" "+HeldRemedy
	}
	failure := rollout.InstancesFailed.Failure(why, suspects...).WithControl(rollout.FailsToServe, member, d.Now)
	failure.Suspicion.Allowed, failure.Suspicion.Held = allowed, held
	failure.Suspicion.Hurried = allowed < hooks.TimeToServe(d, member) && !t.tooMany(d, len(t.replaced))
	failure.Suspicion.Together = d.Record.Rollout.Targets.Served && fellTogether(d, member, t.replaced)
	for _, instance := range t.failing {
		failure.Suspicion.Instances = append(failure.Suspicion.Instances, instance.ID)
	}
	return failure
}

// fellTogether tells an outage from an image that wears out, whose instances fail as far apart as they were launched.
func fellTogether(d *rollout.Draft, member fleet.Member, replaced []fleet.Activity) bool {
	var launched, ended []time.Time
	for _, activity := range replaced {
		if verdict, judged := VerdictOn(d, member.Name, activity.Instance); judged {
			launched, ended = append(launched, verdict.Launched), append(ended, activity.Started)
		}
	}
	spread := func(times []time.Time) time.Duration {
		return slices.MaxFunc(times, time.Time.Compare).Sub(slices.MinFunc(times, time.Time.Compare))
	}
	return len(launched) > 1 && spread(launched) > rollout.AssumedBoot && 2*spread(ended) < spread(launched)
}

// oldInstances are those of sound images in the group, and in any that it is replacing.
func oldInstances(d *rollout.Draft, member fleet.Member) []fleet.Instance {
	var old []fleet.Instance
	for _, other := range d.Workload.Members {
		if other.Name == member.Name || (member.Path != "" && other.Path == member.Path) {
			old = append(old, other.Instances...)
		}
	}
	return slices.DeleteFunc(old, func(i fleet.Instance) bool { return isTarget(d, i) || d.Barred(i.Image) })
}

// checkedWhileHeld reports whether some of a registered instance's time to serve has passed in the gate's hold.
func checkedWhileHeld(d *rollout.Draft, member fleet.Member, instance fleet.Instance) bool {
	verdict, _ := VerdictOn(d, member.Name, instance.ID)
	return instance.Held() || verdict.Paced > 0 && verdict.Unregistered == ""
}

// unreadTargets keeps a refresh from going on blind. A bake only waits.
func unreadTargets(d *rollout.Draft) *rollout.Failure {
	fault, ro := d.HealthFault, d.Record.Rollout
	switch {
	case fault == nil || d.Record.Phase == rollout.Baking:
		return nil
	case fault.Kind != fleet.Transient:
		return rollout.CauseOf(fault.Kind).Failure(fault.Problem())
	case d.Since(ro.Targets.Unread) >= unreadLimit, outOfTime(d) && !ro.Targets.Served:
		return rollout.Transient.Failure(fault.Problem())
	}
	return nil
}

// outOfTime reports whether an instance that was last seen unready has had its time, so that its warm-up is about to end.
func outOfTime(d *rollout.Draft) bool {
	return slices.ContainsFunc(d.Workload.Members, func(member fleet.Member) bool {
		return slices.ContainsFunc(member.Instances, func(i fleet.Instance) bool {
			since, unready := d.Record.Rollout.Targets.Unready[i.ID]
			return unready && d.Since(since) >= hooks.TimeToServe(d, member)
		})
	})
}

// TargetsJudged reports whether the load balancers have had their say, and otherwise waits for it.
func TargetsJudged(d *rollout.Draft) bool {
	if d.HealthFault != nil {
		d.Wait(d.HealthFault.Problem())
		return false
	}
	ro := d.Record.Rollout
	for _, member := range d.Workload.Members {
		for _, id := range slices.Sorted(maps.Keys(ro.Targets.Unready)) {
			health, balancer := d.Target(member, id)
			ours := slices.ContainsFunc(member.Instances, func(i fleet.Instance) bool { return i.ID == id })
			// In a group that is always scaling, some instance is always new.
			telling := health.State == fleet.TargetUnhealthy || !ro.Targets.Served
			if ours && telling && unreadyFor(d, id) < hooks.TimeToServe(d, member) {
				d.Wait(rollout.Problemf("awaiting-health", rollout.NoRemedyNeeded, "waiting for %s to call %s healthy", balancer.Name(), id))
				return false
			}
		}
	}
	return true
}

// NeverServed reports whether the rollout's instances are behind a load balancer, and none has been healthy.
func NeverServed(d *rollout.Draft) bool {
	return !d.Record.Rollout.Targets.Served && slices.ContainsFunc(d.Workload.Members, func(member fleet.Member) bool {
		return slices.ContainsFunc(member.Instances, func(i fleet.Instance) bool { return i.InService() && isTarget(d, i) && d.Unready(member, i.ID) })
	})
}

// SeenServing reports whether each group that runs the image behind a load balancer has a healthy instance of it.
func SeenServing(d *rollout.Draft, image string) bool {
	return !slices.ContainsFunc(d.Workload.Members, func(member fleet.Member) bool {
		running := slices.DeleteFunc(slices.Clone(member.Instances), func(i fleet.Instance) bool { return !i.InService() || i.Image != image })
		return len(running) > 0 && !slices.ContainsFunc(running, func(i fleet.Instance) bool { return !d.Unready(member, i.ID) })
	})
}
