package rollout

import (
	"cmp"
	"slices"
	"time"

	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/policy"
)

// AssumedBoot stands in until a workload has boots of its own to go by.
const AssumedBoot = 5 * time.Minute

// The ways in which a group may have the gate's hook.
const (
	HookNone     = "none"
	HookAttached = "attached"
	HookInline   = "inline"
)

// GroupGate is what is known of the gate on one group.
type GroupGate struct {
	HookState
	fleet.Pacing
	// Ran lists images that have served in the group, newest last.
	Ran   []string `json:"ran,omitempty"`
	Trial Trial    `json:"trial,omitzero"`
	// Attached is when amiroll last put the hook on.
	Attached time.Time `json:"attached,omitzero"`
	// Departed is since when no policy has selected the group, while the hook has yet to come off.
	Departed time.Time `json:"departed,omitzero"`
	// Block is why the hook cannot be attached. It is tried again at RetryAt.
	Block   fleet.Problem `json:"block,omitzero"`
	RetryAt time.Time     `json:"retry_at,omitzero"`
	Tries   int           `json:"tries,omitempty"`

	// Probed is set once an instance has passed the probe, and BootTime is how long the slowest of the latest took to boot.
	Probed   bool          `json:"probed,omitempty"`
	BootTime time.Duration `json:"boot_time,omitempty"`
	// BootedWell is the image of the last boot that passed.
	BootedWell string `json:"booted_well,omitempty"`
	// CannotHold is why the boot does not work under a hook, by its scripts or by probation.
	CannotHold fleet.Problem `json:"cannot_hold,omitzero"`
	Probation  Probation     `json:"probation,omitzero"`
	// SlowBoots is set from a boot that outlasted a refresh's warm-up until a rollout finishes.
	SlowBoots bool `json:"slow_boots,omitempty"`
	// SlowTargets is set for good once a sound instance has needed more than the usual time to turn healthy.
	SlowTargets bool `json:"slow_targets,omitempty"`
	// Served are the last few images that have stayed healthy behind its load balancers. DownSince is since when no target has been, on another.
	Served    []string  `json:"served,omitempty"`
	DownSince time.Time `json:"down_since,omitzero"`
	// WasHealthy is an image that has been, but not yet for long enough. LetOff is one whose failure a scale-in has ended.
	WasHealthy string `json:"was_healthy,omitempty"`
	LetOff     string `json:"let_off,omitempty"`
	// Hindered is why launches fail whatever the image, and ShortSeen when the history was last read for a group that lacks instances.
	Hindered  fleet.Problem `json:"hindered,omitzero"`
	ShortSeen time.Time     `json:"short_seen,omitzero"`
	// Awaited holds, by id, the instances that no hook held and that have yet to be judged in service. NotedUpTo is the latest launch seen.
	Awaited   map[string]AwaitedVerdict `json:"awaited,omitempty"`
	NotedUpTo time.Time                 `json:"noted_up_to,omitzero"`
	// NewsRead is the last of the gate's news of the group for which a survey has read its verdicts.
	NewsRead string `json:"news_read,omitempty"`
	// RestingSince is when the group was enrolled, or its last rollout ended. Only later launches count towards Trouble.
	RestingSince time.Time `json:"resting_since,omitzero"`
	// StoppingSince is earlier where the rollouts since then have only stopped, and so have done nothing about their bad boots.
	StoppingSince time.Time    `json:"stopping_since,omitzero"`
	Trouble       GroupTrouble `json:"trouble,omitzero"`

	ECS        ECSState   `json:"ecs,omitzero"`
	DrainTimes DrainTimes `json:"drain_times,omitzero"`
}

// AwaitedVerdict says when the gate was first, and last, asked about an instance, and how often.
type AwaitedVerdict struct {
	Since time.Time `json:"since,omitzero"`
	Asked time.Time `json:"asked,omitzero"`
	Times int       `json:"times,omitempty"`
}

// HookState sums up a group's lifecycle hooks.
type HookState struct {
	Hook    string `json:"hook"`
	Default string `json:"default,omitempty"`
	// SharesLaunch is set where the group has a launch hook besides the gate's.
	SharesLaunch bool `json:"shares_launch,omitempty"`
	// Drains is set where the owner has given the group a termination hook, and DrainLimit is the longest of their timeouts.
	Drains     bool          `json:"drains,omitempty"`
	DrainLimit time.Duration `json:"drain_limit,omitempty"`
	// ManagedDrain is set where it has one with the name of ECS's.
	ManagedDrain bool `json:"managed_drain,omitempty"`
}

// Trial is the probing of running instances that comes before attaching the hook.
type Trial struct {
	Started  time.Time `json:"started"`
	Instance string    `json:"instance,omitempty"`
	Asked    time.Time `json:"asked,omitzero"`
}

// HookStateOf sums up hooks.
func HookStateOf(hooks []fleet.Hook) HookState {
	state := HookState{Hook: HookNone}
	for _, hook := range hooks {
		if hook.Name == fleet.ManagedDrainingHook {
			state.ManagedDrain = true
		} else if !hook.Launching {
			state.Drains, state.DrainLimit = true, max(state.DrainLimit, hook.Timeout)
		} else if hook.Name != fleet.HookName {
			state.SharesLaunch = true
		}
		switch {
		case hook.Attached():
			state.Hook, state.Default = HookAttached, hook.DefaultResult
		case hook.Name == fleet.HookName:
			state.Hook, state.Default = HookInline, hook.DefaultResult
		}
	}
	return state
}

// Known lists the images that the gate may admit blind to the group.
func (r *Record) Known(group string) []string {
	return slices.DeleteFunc(slices.Clone(r.Groups[group].Ran), func(image string) bool {
		_, barred := r.Bars[image]
		return barred
	})
}

// TroubleKind tells one GroupTrouble from another.
type TroubleKind string

// The kinds of GroupTrouble.
const (
	LaunchesRefused TroubleKind = "launches"
	UnworkableHook  TroubleKind = "hook"
	LaunchesDie     TroubleKind = "deaths"
	NotServing      TroubleKind = "targets"
	NotJoining      TroubleKind = "hosts"
	ImageGone       TroubleKind = "image"
	DeployFails     TroubleKind = "deploy"
	ImageFailed     TroubleKind = "failed-image"
)

// GroupTrouble is something that keeps a group from launching as it should, whatever the rollouts do.
type GroupTrouble struct {
	Kind    TroubleKind   `json:"kind"`
	Problem fleet.Problem `json:"problem"`
	Since   time.Time     `json:"since"`
	// Image is the one that it is about.
	Image string `json:"image,omitempty"`
}

// RolloutEnded begins a new time at rest.
func (g *GroupGate) RolloutEnded(stopped bool, now time.Time) {
	if g.StoppingSince = cmp.Or(g.StoppingSince, g.RestingSince); !stopped {
		g.StoppingSince = time.Time{}
	}
	g.RestingSince = now
}

// DealtWith reports whether a boot was a rollout's to act on, and so says nothing of the group at rest.
func (g GroupGate) DealtWith(verdict fleet.Verdict) bool {
	if verdict.Refused() && !verdict.Blames {
		return verdict.Launched.Before(g.RestingSince)
	}
	return verdict.Launched.Before(cmp.Or(g.StoppingSince, g.RestingSince))
}

// NeedsVerdicts reports whether a survey must read the group's latest verdicts, given the gate's news of it.
// A quiet group costs no call. One kind of trouble may hide refusals, which must show when it clears.
func (g GroupGate) NeedsVerdicts(member fleet.Member, rules policy.Policy, news string) bool {
	settings := g.Settings(rules)
	awaited := func(i fleet.Instance) bool {
		_, found := g.Awaited[i.ID]
		return i.InService() && (found || i.Launched.After(g.NotedUpTo))
	}
	return settings.Mode != policy.GateOff &&
		((news != "" && news != g.NewsRead) || g.Trouble.Kind != "" || (!g.NotedUpTo.IsZero() || settings.Watched()) && slices.ContainsFunc(member.Instances, awaited))
}

// probationRetry is how long a hook stays off after its first failed probation. It doubles three times.
const probationRetry = 7 * 24 * time.Hour

// Probation is how far an attached hook has shown that the group's boots work under it.
type Probation struct {
	// Scripts is the digest of the boot's scripts, a change of which begins probation again.
	Scripts string    `json:"scripts,omitempty"`
	Since   time.Time `json:"since"`
	Passed  bool      `json:"passed,omitempty"`
	// Sources are where the scripts were read, and Runs the images in service that are not among the known ones.
	Sources []string `json:"sources,omitempty"`
	Runs    []string `json:"runs,omitempty"`
	// Failed is when a launch last failed it; zero while the hook is on, or is to be.
	Failed   time.Time `json:"failed,omitzero"`
	Failures int       `json:"failures,omitempty"`
	// Unrelated is set once a boot has failed with no hook to blame.
	Unrelated bool `json:"unrelated,omitempty"`
}

func (p Probation) RetryAt() time.Time { return p.Failed.Add(probationRetry << min(p.Failures-1, 3)) }

// Settings are the gate's effective settings for the group.
func (g GroupGate) Settings(rules policy.Policy) policy.Gate {
	return rules.GateFor(g.CannotHold.Exists())
}

// earnsItsPlace reports whether the group's hook is one that probation applies to.
func (g GroupGate) earnsItsPlace(rules policy.Policy) bool {
	gate := g.Settings(rules)
	return gate.Mode != policy.GateOff && gate.Hold == policy.HoldAuto && g.Hook != HookInline
}

// OnProbation reports whether the group's hook has yet to see a launch pass.
func (g GroupGate) OnProbation(rules policy.Policy) bool {
	return g.earnsItsPlace(rules) && !g.Probation.Passed
}

// ProbationTerms are what the gate must know of the group's. The launch template versions that amiroll's own
// stack update makes have the scripts that passed, so they begin no new probation.
func (r *Record) ProbationTerms(group string, rules policy.Policy) fleet.Probation {
	g, ro := r.Groups[group], r.Rollout
	if !g.earnsItsPlace(rules) || (g.Probation.Passed && ro != nil && ro.Updating() && ro.Move.Ended.IsZero()) {
		return fleet.Probation{}
	}
	terms := fleet.Probation{Since: g.Probation.Since, Limit: BootAllowance(g.BootTime), Runs: g.Probation.Runs}
	if g.Probation.Passed {
		terms.Passed = g.Probation.Sources
	}
	return terms
}

// BootAllowance is how long a boot that is going well may take, where others took so long.
func BootAllowance(usual time.Duration) time.Duration {
	return 2*cmp.Or(usual, AssumedBoot) + 5*time.Minute
}

func (g *GroupGate) NoteBootTime(verdicts []fleet.Verdict) {
	var slowest time.Duration
	for _, verdict := range verdicts {
		// A boot that waited for the hook to let it go took as long as that.
		if verdict.Good() && verdict.Probation != fleet.ProbationFailed {
			slowest = max(slowest, verdict.BootTime)
		}
	}
	g.BootTime = cmp.Or(slowest, g.BootTime)
}

// WhyWatched says why the group's launches are judged in service; empty if they are not.
func (g GroupGate) WhyWatched(rules policy.Policy) string {
	switch {
	case !g.Settings(rules).Watched():
		return ""
	case rules.Gate.Hold == policy.HoldNever:
		return "the policy's gate.hold is never"
	}
	return g.CannotHold.Reason
}
