package compute

import (
	"slices"
	"strconv"
	"strings"
	"time"
)

// Preferences are a refresh's preferences, with the defaults filled in.
type Preferences struct {
	MinHealthy, MaxHealthy int
	// LaunchesFirst is set when the maximum was stated: it decides the order where both bounds cannot hold.
	LaunchesFirst                 bool
	SkipMatching, AutoRollback    bool
	Checkpoints                   []int
	Warmup, CheckpointDelay, Bake time.Duration
	// Protected is "Refresh", "Ignore" or "Wait"; Standby is "Terminate", "Ignore" or "Wait".
	Protected, Standby string
}

// Refresh is an instance refresh.
type Refresh struct {
	serial
	ID string
	// By is who started it, and Update the stack operation that did so on their behalf.
	By, Update     string
	Status, Reason string
	Preferences    Preferences
	// Started is zero while it is pending.
	Requested, Started, Ended time.Time
	// Replaced counts the instances that it has terminated.
	Replaced int

	group *Group
	shown refreshRecord
	// target is the desired configuration while it is in force.
	target *Launch
	// began is later than every instance that was there when the replacing began.
	began serial
	// surge is how many replacements are launched ahead of terminations.
	surge, left int
	checkpoint  int
	resumes     time.Time
	progressed  time.Time
	// failing and blocked are its two ways of getting nowhere; either fails it after an hour.
	failing, blocked obstacle
}

type obstacle struct {
	since  time.Time
	reason string
}

const (
	retryFor     = time.Hour
	refreshLimit = 14 * 24 * time.Hour
)

// Active reports whether it has yet to end.
func (r *Refresh) Active() bool { return r.Ended.IsZero() }

// ActiveRefresh returns the refresh under way, or nil.
func (g *Group) ActiveRefresh() *Refresh {
	if last := len(g.Refreshes) - 1; last >= 0 && g.Refreshes[last].Active() {
		return g.Refreshes[last]
	}
	return nil
}

func (r *Refresh) cause() Cause { return Cause{Refreshing, r.By, r.ID, r.Update} }

func (r *Refresh) now() time.Time { return r.group.cloud.world.Now() }

func (r *Refresh) setStatus(status, reason string) {
	r.shown.past.Keep(r.group.cloud.world, r.state())
	r.Status, r.Reason = status, reason
	r.group.wake()
}

func (r *Refresh) emit(what string, detail map[string]any) {
	detail["InstanceRefreshId"], detail["AutoScalingGroupName"] = r.ID, r.group.Name
	r.group.emit("EC2 Auto Scaling Instance Refresh "+what, detail)
}

func (r *Refresh) begin() {
	if r.Status != "Pending" {
		return
	}
	r.setStatus("InProgress", "")
	r.Started, r.progressed, r.began = r.now(), r.now(), r.group.cloud.next()
	r.emit("Started", map[string]any{})
	r.group.cloud.world.After(refreshLimit, func() {
		if r.Active() {
			r.end("Failed", "The instance refresh did not finish within 14 days.")
		}
	})
}

var endEvents = map[string]string{
	"Successful": "Succeeded", "Failed": "Failed", "Cancelled": "Cancelled",
	"RollbackSuccessful": "Rollback Succeeded", "RollbackFailed": "Rollback Failed",
}

func (r *Refresh) end(status, reason string) {
	g := r.group
	r.setStatus(status, reason)
	r.Ended = r.now()
	if status == "Successful" && r.target != nil {
		g.past.Keep(g.cloud.world, g.GroupSpec)
		g.Launch = *r.target
	}
	g.cloud.world.Note(RefreshEnded{g.Where(), r.ID, r.By, status, reason, r.Replaced})
	g.noteLaunchImages(r.By)
	r.emit(endEvents[status], map[string]any{})
}

// Cancel stops the refresh, which undoes nothing. If it waits, instances on their way in or out get there first.
func (r *Refresh) Cancel(principal string, waits bool) {
	g := r.group
	g.cloud.world.Note(RefreshCancelAsked{g.Where(), r.ID, principal, r.By})
	if !waits {
		r.end("Cancelled", "Cancelled due to user request.")
		return
	}
	r.setStatus("Cancelling", "Waiting for in-flight launches and terminations.")
	r.surge = min(r.surge, max(g.Count((*Instance).Active)-g.Capacity.Desired, 0))
}

// rollBack turns toward the configuration saved on the group, whatever that now holds.
func (r *Refresh) rollBack(reason string) {
	r.setStatus("RollbackInProgress", reason)
	r.target, r.resumes, r.blocked = nil, time.Time{}, obstacle{}
	r.progress()
	r.group.noteLaunchImages(r.By)
	r.emit("Rollback Started", map[string]any{})
}

func (r *Refresh) fail(reason string) {
	switch {
	case r.Status == "RollbackInProgress":
		r.end("RollbackFailed", reason)
	case r.Preferences.AutoRollback:
		r.rollBack(reason)
	default:
		r.end("Failed", reason)
	}
}

func (r *Refresh) progress() { r.progressed, r.failing = r.now(), obstacle{} }

func (r *Refresh) launchFailed(reason string) {
	if r.Status == "Cancelling" {
		r.surge = max(r.surge-1, 0)
	}
	if r.Status == "Pending" {
		return
	}
	since := r.now()
	if !r.group.cloud.world.Either(RetryHourStartsAtFirstFailure) {
		since = r.progressed
	}
	r.meet(&r.failing, since, "Instances failed to launch. "+reason)
}

func (r *Refresh) meet(o *obstacle, since time.Time, reason string) {
	if o.reason = reason; o.since.IsZero() {
		o.since = since
		r.group.WakeAfter(since.Add(retryFor).Sub(r.now()))
	}
}

// stale returns a test for the instances that the refresh has yet to replace.
func (r *Refresh) stale() func(*Instance) bool {
	old := func(i *Instance) bool { return r.began == 0 || i.serial < r.began }
	if r.Preferences.SkipMatching || r.Status == "RollbackInProgress" {
		old = r.group.Outdated()
	}
	return func(i *Instance) bool {
		ignored := i.Lifecycle == Standby && r.Preferences.Standby == "Ignore" ||
			i.Lifecycle != Standby && !i.Warm() && i.Protected && r.Preferences.Protected == "Ignore"
		return !i.Leaving() && !ignored && old(i)
	}
}

// work is what a refresh has left, sorted by what it can do about it.
type work struct {
	live, standby, warm []*Instance
	// waiting are protected or in standby, until a person frees them.
	waiting []string
	// ready counts those in service, less new ones that are still warming up, and any that the group's health checks do not pass.
	ready int
}

func (r *Refresh) remainingWork() work {
	var w work
	stale, prefs := r.stale(), r.Preferences
	for _, i := range r.group.Instances {
		if i.Lifecycle == InService {
			if warming := i.Entered.Add(prefs.Warmup).Sub(r.now()); warming > 0 && i.Entered.After(r.Started) {
				r.group.WakeAfter(warming)
			} else if i.countsAsHealthy() {
				w.ready++
			}
		}
		switch {
		case !stale(i):
		case i.Warm():
			w.warm = append(w.warm, i)
		case i.Lifecycle == Standby && prefs.Standby == "Terminate":
			w.standby = append(w.standby, i)
		case i.Lifecycle == Standby || i.Protected && prefs.Protected == "Wait":
			w.waiting = append(w.waiting, i.ID)
		default:
			w.live = append(w.live, i)
		}
	}
	r.left = len(w.live) + len(w.standby) + len(w.warm) + len(w.waiting)
	return w
}

func (r *Refresh) step() {
	g := r.group
	switch r.Status {
	case "Cancelling":
		if g.Count(func(i *Instance) bool { return i.Starting() || i.Leaving() }) == 0 {
			r.end("Cancelled", "Cancelled due to user request.")
		}
	case "Baking":
		if !r.now().Before(r.resumes) {
			r.end("Successful", "")
		}
	case "InProgress", "RollbackInProgress":
		for _, o := range []obstacle{r.failing, r.blocked} {
			if !o.since.IsZero() && r.now().Sub(o.since) >= retryFor {
				r.fail(o.reason)
				return
			}
		}
		if !r.now().Before(r.resumes) && !r.draining() {
			r.advance(r.remainingWork())
		}
	}
}

func (r *Refresh) advance(w work) {
	g := r.group
	if r.left > 0 && slices.ContainsFunc([]string{"Launch", "Terminate", "InstanceRefresh"}, g.suspended) {
		if g.cloud.world.Either(SuspensionFailsRefresh) {
			r.meet(&r.blocked, r.now(), "Scaling processes are suspended: "+strings.Join(g.Suspended, ", ")+".")
		}
		return
	}
	allowed := r.allowance()
	settled := w.ready >= g.Capacity.Desired
	poolSettled := g.Count(func(i *Instance) bool { return i.pooled() && !i.Starting() }) >= g.poolSize()
	if allowed > 0 && r.left == len(w.waiting) {
		r.surge = 0
		r.meet(&r.blocked, r.now(), "Instances are protected from scale in or in standby: "+strings.Join(w.waiting, ", ")+".")
		return
	}
	r.blocked = obstacle{}
	switch {
	case allowed > 0 && len(w.standby) > 0:
		r.retire(w.standby[:min(allowed, len(w.standby))])
	case allowed > 0 && len(w.live) > 0:
		r.replaceLive(w, min(allowed, len(w.live)))
	case allowed > 0:
		// The warm pool comes last, and serves nobody, so goes first and is launched after.
		if r.surge = 0; settled && poolSettled {
			batch := max(g.poolSize()*(r.Preferences.MaxHealthy-r.Preferences.MinHealthy)/100, 1)
			r.retire(w.warm[:min(allowed, batch, len(w.warm))])
		}
	default:
		if r.surge = 0; r.Replaced == 0 || settled && poolSettled {
			r.reachCheckpoint()
		}
	}
}

// allowance is how many more instances may go before the next checkpoint.
func (r *Refresh) allowance() int {
	points := r.Preferences.Checkpoints
	if r.checkpoint >= len(points) || r.Status == "RollbackInProgress" {
		return r.left
	}
	return max(percentUp(r.Replaced+r.left, points[r.checkpoint])-r.Replaced, 0)
}

// bounds returns the fewest instances to keep ready, and the most to have at once.
func (r *Refresh) bounds() (floor, ceiling int) {
	desired, prefs := r.group.Capacity.Desired, r.Preferences
	floor, ceiling = percentUp(desired, prefs.MinHealthy), desired*prefs.MaxHealthy/100
	if up := percentUp(desired, prefs.MaxHealthy); up != ceiling && r.group.cloud.world.Either(MaxHealthyRoundsUp) {
		ceiling = up
	}
	switch {
	case floor < ceiling:
	case prefs.LaunchesFirst:
		ceiling++
	default:
		floor--
	}
	return floor, ceiling
}

func (r *Refresh) replaceLive(w work, allowed int) {
	floor, ceiling := r.bounds()
	var going []*Instance
	for _, i := range w.live {
		if i.Lifecycle == InService && len(going) < min(allowed, w.ready-floor) {
			going = append(going, i)
		}
	}
	r.retire(going)
	r.surge = min(ceiling-r.group.Capacity.Desired, allowed-len(going))
}

func (r *Refresh) retire(instances []*Instance) {
	for _, i := range instances {
		r.group.Terminate(i, r.cause())
		r.Replaced++
		r.left--
		r.progressed = r.now()
	}
}

// reachCheckpoint pauses, or finishes. A last checkpoint below 100 leaves the rest unreplaced.
func (r *Refresh) reachCheckpoint() {
	prefs := r.Preferences
	if r.Status == "RollbackInProgress" {
		r.end("RollbackSuccessful", r.Reason)
		return
	}
	reached := r.checkpoint
	for r.checkpoint < len(prefs.Checkpoints) && r.allowance() == 0 {
		r.checkpoint++
	}
	if r.checkpoint > reached && r.Replaced > 0 {
		r.emit("Checkpoint Reached", map[string]any{
			"CheckpointPercentage": strconv.Itoa(prefs.Checkpoints[r.checkpoint-1]),
			"CheckpointDelay":      strconv.Itoa(int(prefs.CheckpointDelay.Seconds())),
		})
	}
	switch {
	case r.checkpoint < len(prefs.Checkpoints):
		r.pause(prefs.CheckpointDelay)
	case prefs.Bake > 0:
		r.setStatus("Baking", "")
		r.pause(prefs.Bake)
	default:
		r.end("Successful", "")
	}
}

func (r *Refresh) pause(d time.Duration) {
	r.resumes = r.now().Add(d)
	r.progressed = r.resumes
	r.group.WakeAfter(d)
}
