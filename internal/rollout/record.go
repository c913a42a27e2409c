// Package rollout holds a workload's record, and what its sub-packages share in deciding what to do about it next.
package rollout

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/amiroll/amiroll/internal/directive"
	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/trust"
)

// Phase is where a workload stands.
type Phase string

// The phases.
const (
	Current     Phase = "current"
	Waiting     Phase = "waiting"
	Updating    Phase = "updating"
	Refreshing  Phase = "refreshing"
	Baking      Phase = "baking"
	RollingBack Phase = "rolling-back"
	RolledBack  Phase = "rolled-back"
	Failed      Phase = "failed"
	Blocked     Phase = "blocked"
)

// InFlight reports whether the phase changes a stack or replaces instances, and so counts towards max_parallel.
func (p Phase) InFlight() bool { return p == Updating || p == Refreshing || p == RollingBack }

// Record is all that amiroll remembers of a workload. It is stored, and only the roller writes it.
// It holds nothing that changes as a group scales or time passes, so a quiet survey writes nothing.
type Record struct {
	Name    string            `json:"name"`
	Subject directive.Subject `json:"subject"`
	Locator fleet.Locator     `json:"locator"`
	// GroupCreated tells a lone group from an earlier one of its name.
	GroupCreated time.Time `json:"group_created,omitzero"`
	// Left is when the workload left its policy. The record stays a while, as evidence about images.
	Left time.Time `json:"left,omitzero"`

	Phase Phase         `json:"phase"`
	Since time.Time     `json:"since,omitzero"`
	Why   fleet.Problem `json:"why,omitzero"`
	// Queued is set while it waits only for its turn.
	Queued bool `json:"queued,omitempty"`
	// AbsentSince is when a group or launch template was first missed, which may be only a stale read.
	AbsentSince time.Time `json:"absent_since,omitzero"`
	// Trouble is why the last attempt to read the workload, or to act on it, failed.
	Trouble  *fleet.Problem  `json:"trouble,omitempty"`
	Warnings []fleet.Problem `json:"warnings,omitempty"`

	ImageRefs []ImageRef           `json:"tracks,omitempty"`
	Groups    map[string]GroupGate `json:"groups,omitempty"`
	Running   []RunningImage       `json:"running,omitempty"`
	// OnlyWarm is set where all its instances are in warm pools, so that none can prove an image.
	OnlyWarm bool `json:"only_warm,omitempty"`
	// Names are those of the other images that it mentions, by id.
	Names    map[string]string `json:"names,omitempty"`
	Aging    Aging             `json:"aging,omitzero"`
	Patching Patching          `json:"patching,omitzero"`

	BehindSince time.Time `json:"behind_since,omitzero"`
	Overdue     bool      `json:"overdue,omitempty"`
	// Estimate is the length of the rollout that is due; zero when none is.
	Estimate time.Duration `json:"estimate,omitempty"`
	// EligibleAt is when the alias's present image will be old enough, if it is not yet.
	EligibleAt time.Time `json:"ripe,omitzero"`
	Outlook    Outlook   `json:"outlook,omitzero"`
	// Boots are how long its latest good boots took, from launch to verdict.
	Boots []time.Duration `json:"boots,omitempty"`

	Bars map[string]trust.Bar `json:"bars,omitempty"`
	// Hearsay holds failures that others heed, and that bar nothing here: those in deploys, and of an earlier workload of this name.
	Hearsay map[string]trust.Bar `json:"namesake_bars,omitempty"`
	// Proofs says when each image was proved here.
	Proofs map[string]time.Time `json:"proofs,omitempty"`
	// LastFailed is set from a rollout that the image was blamed for until one succeeds.
	LastFailed bool `json:"last_failed,omitempty"`
	// Outage is the last time that a control boot failed here, and Excused names the images last let off though one passed.
	Outage  Outage `json:"outage,omitzero"`
	Excused string `json:"excused,omitempty"`
	// InVain are the images of the last attempt that failed in a way which can neither bar nor clear them.
	InVain string `json:"in_vain,omitempty"`
	// StartsUnhealthy is how long the last rollout that finished saw its image fail the load balancer's checks before it passed them.
	StartsUnhealthy time.Duration `json:"starts_unhealthy,omitempty"`
	Registering     Registering   `json:"registering,omitzero"`
	// FailedControls counts the attempts, whatever their target, in which the last good image did no better, since one in which it did or the target worked.
	FailedControls int `json:"failed_controls,omitempty"`

	// TerminatesFirst is set where one of its groups does. HoldsTurn keeps other such workloads waiting, while it may have an instance down.
	TerminatesFirst bool `json:"terminates_first,omitempty"`
	HoldsTurn       bool `json:"holds_turn,omitempty"`
	// ShortSince is since when such a group has had no instance to spare, for whatever reason.
	ShortSince time.Time `json:"short_since,omitzero"`

	Rollout *Rollout `json:"rollout,omitempty"`
	// OnTrial is the move of a launch template to an image that has yet to boot there. If that fails, it becomes the rollout to undo.
	OnTrial   *Rollout  `json:"on_trial,omitempty"`
	Backoff   *Backoff  `json:"setback,omitempty"`
	Rehearsal Rehearsal `json:"rehearsal,omitzero"`
	// Deferred is the first opening in which the rollout was held back for its length.
	Deferred time.Time `json:"unfitted,omitzero"`
	// QueuedUntil is the end of the first window in which it waited for its turn, or did not fit.
	QueuedUntil time.Time `json:"queued_until,omitzero"`
	// Reconciled is what the last reconcile saw, so that the next is taken only when it could differ.
	Reconciled Reconciled `json:"looked,omitzero"`
	// Refused is the last call, if AWS denied or rejected it.
	Refused *RefusedCall `json:"refused,omitempty"`

	// Order is the one being served, or next to be. Backlog holds those behind it, and those not yet judged.
	Order    *QueuedOrder   `json:"order,omitempty"`
	Backlog  []*QueuedOrder `json:"backlog,omitempty"`
	Receipts []Receipt      `json:"receipts,omitempty"`

	// Outbox holds events from the moment they are decided until they are in the history and published.
	Outbox   []Event  `json:"outbox,omitempty"`
	Events   int      `json:"events,omitempty"`
	Notified []Notice `json:"notified,omitempty"`
	// GateConfigs is a digest of the gate configs last written.
	GateConfigs string `json:"cards,omitempty"`

	// Typed is unset in a record as the first release stored it, whose Told became Notified.
	Typed bool   `json:"typed,omitempty"`
	Told  string `json:"told,omitempty"`
}

// ImageRef is an image reference: a stack parameter or SSM key by which the workload's image is moved, and what is known of it.
type ImageRef struct {
	// Name is the stack parameter, or the SSM key that a launch template reads at launch.
	Name    string        `json:"handle"`
	Alias   string        `json:"alias"`
	Binding fleet.Binding `json:"binding"`
	// Present is the alias's image, and Target the one chosen; Target is empty when there is none.
	Present string `json:"present,omitempty"`
	// Offered is the older image that a pattern names, while Present stays on a deprecated one.
	Offered string `json:"offered,omitempty"`
	Target  string `json:"target,omitempty"`
	// While it is behind, NextMove is the earliest that the alias is likely to move again, and Fallbacks is set if older images may be taken first.
	NextMove  time.Time `json:"next_move,omitzero"`
	Fallbacks bool      `json:"fallbacks,omitempty"`
	// StepBehind is set where one of those will be, to keep in step with another policy.
	StepBehind bool `json:"step_behind,omitempty"`
	// Launching is what a new instance would boot.
	Launching string `json:"launching,omitempty"`
	// Good is the last good image, and Previous the one before it.
	Good      string    `json:"good,omitempty"`
	GoodSince time.Time `json:"good_since,omitzero"`
	// UnprovedSince is earlier where it has followed images that were never proved here; otherwise zero.
	UnprovedSince time.Time `json:"unproved_since,omitzero"`
	Previous      string    `json:"previous,omitempty"`
	// Doubted is an image that got here by a waiver or a bake cut short, so is not proved here.
	Doubted string `json:"doubted,omitempty"`
	// FailedBoots are the instances, on other images, whose boots are known to have failed. A survey reads no verdicts.
	FailedBoots []string `json:"failed_boots,omitempty"`
	// Abandoned is a failed image that its rollback left in the launch template, for a rollout to another to take out.
	Abandoned string `json:"abandoned,omitempty"`
	// Stray is an image other than Good that some instance runs.
	Stray string `json:"stray,omitempty"`
	// Outside is an image that somebody else put in the launch template.
	Outside string      `json:"outside,omitempty"`
	Chosen  ImageChoice `json:"hold,omitzero"`
}

// ImageChoice keeps an image reference on an image that a person chose, while its alias still names While.
type ImageChoice struct {
	Image string `json:"image"`
	While string `json:"while"`
	Why   string `json:"why"`
}

// RunningImage is an image that some of the workload's instances run.
type RunningImage struct {
	ID      string    `json:"id"`
	Name    string    `json:"name,omitempty"`
	Created time.Time `json:"created,omitzero"`
}

// Reconciled is what a reconcile saw.
type Reconciled struct {
	StackUpdated time.Time `json:"stack_updated,omitzero"`
	Targets      string    `json:"targets,omitempty"`
	// Again is set when it found an obstacle that only another reconcile can find gone.
	Again bool `json:"again,omitempty"`
}

// Rehearsal is a change set that is made ahead of the window and only read, and what the last one showed.
type Rehearsal struct {
	// ChangeSet names the one in hand.
	ChangeSet string    `json:"change_set,omitempty"`
	At        time.Time `json:"at,omitzero"`
	// Images and StackUpdated are what it was made for.
	Images       string        `json:"images,omitempty"`
	StackUpdated time.Time     `json:"stack_updated,omitzero"`
	Problem      fleet.Problem `json:"problem,omitzero"`
}

// Backoff spaces out attempts after a rollout that ended through no fault of its image.
type Backoff struct {
	Problem fleet.Problem `json:"problem"`
	// Blocks is set where a person must change something.
	Blocks    bool      `json:"blocks,omitempty"`
	NotBefore time.Time `json:"not_before"`
	// Count is the attempts made in the window that Closes then.
	Count   int       `json:"count"`
	Closes  time.Time `json:"closes,omitzero"`
	Targets string    `json:"targets,omitempty"`
	// Rollout is the id of the last attempt, which counts once however often its undoing is held up.
	Rollout string `json:"rollout,omitempty"`
	// StackUpdated is set where an update of the stack may be the cure.
	StackUpdated time.Time `json:"stack_updated,omitzero"`
}

// Clone copies all that a decision or a note changes in place.
func (r *Record) Clone() *Record {
	copied := *r
	copied.ImageRefs = slices.Clone(r.ImageRefs)
	copied.Groups = maps.Clone(r.Groups)
	copied.Boots = slices.Clone(r.Boots)
	copied.Bars = maps.Clone(r.Bars)
	copied.Hearsay = maps.Clone(r.Hearsay)
	copied.Proofs = maps.Clone(r.Proofs)
	copied.Receipts = slices.Clone(r.Receipts)
	copied.Outbox = slices.Clone(r.Outbox)
	copied.Notified = slices.Clone(r.Notified)
	copied.Rollout, copied.OnTrial = r.Rollout.clone(), r.OnTrial.clone()
	if r.Order != nil {
		copied.Order = new(*r.Order)
	}
	copied.Backlog = nil
	for _, order := range r.Backlog {
		copied.Backlog = append(copied.Backlog, new(*order))
	}
	return &copied
}

// Targets lists the images aimed at, as one comparable text.
func (r *Record) Targets() string { return r.listImages(nil) }

// listImages is what Targets would be, were these images aimed at.
func (r *Record) listImages(images Images) string {
	text := ""
	for _, ref := range r.ImageRefs {
		text += cmp.Or(images[ref.Name], ref.Target) + " "
	}
	return text
}

// SubjectOf is what selectors can know of a workload under a policy.
func SubjectOf(w fleet.Workload, policy string) directive.Subject {
	subject := directive.Subject{Policy: policy}
	if w.Stack != nil {
		subject.Stack = w.Stack.Name
	}
	for _, member := range w.Members {
		subject.Groups = append(subject.Groups, member.Name)
		for _, use := range member.ImageRefs {
			// One that amiroll cannot move proves nothing, so must not hold up a later wave.
			if use.Alias != "" && !use.Immovable.Exists() && !slices.Contains(subject.Aliases, use.Alias) {
				subject.Aliases = append(subject.Aliases, use.Alias)
			}
		}
	}
	return subject
}
