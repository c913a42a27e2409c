package rollout

import (
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/amiroll/amiroll/internal/directive"
	"github.com/amiroll/amiroll/internal/fleet"
)

// Images holds an image for each of some image references, by name.
type Images map[string]string

// List returns the distinct images, sorted.
func (i Images) List() []string {
	list := slices.Compact(slices.Sorted(maps.Values(i)))
	return slices.DeleteFunc(list, func(image string) bool { return image == "" })
}

func (i Images) String() string { return strings.Join(i.List(), ", ") }

// Rollout is one move to a fixed target, and its undoing. Each intent is stored here before its
// call is made, so that the next pass can adopt what a dead one began.
type Rollout struct {
	ID      string    `json:"id"`
	Started time.Time `json:"started"`
	// From holds the last good images, Launched what the launch templates had at the start, and To the target.
	From     Images `json:"from"`
	Launched Images `json:"launched"`
	To       Images `json:"to"`
	// Origin is set where a person asked for it.
	Origin *directive.Origin `json:"origin,omitempty"`
	Force  bool              `json:"force,omitempty"`
	// Closes is the end of the window in which it started.
	Closes time.Time `json:"closes,omitzero"`
	// Firing are alarms that a person's order went past.
	Firing []string `json:"firing,omitempty"`

	// Begun is set once something is seen to have changed. Until then the rollout may still be called off.
	Begun bool `json:"begun,omitempty"`
	// LastChange is when amiroll last asked for a change, or saw one of its own end. Reads soon after may be stale.
	LastChange time.Time `json:"stirred,omitzero"`

	// Arrived is since when the launch templates are known to have had the images that it is heading for.
	Arrived time.Time `json:"arrived,omitzero"`

	Move *Move `json:"move,omitempty"`
	// Moves counts change sets, to name them; Misses counts those that came to nothing.
	Moves  int `json:"moves,omitempty"`
	Misses int `json:"misses,omitempty"`
	// Resizes counts the updates that have passed only sizes.
	Resizes int `json:"resizes,omitempty"`
	// Resubmit is set once a change set on the previous template has missed the target.
	Resubmit bool `json:"resubmit,omitempty"`
	// Pins holds each pin that amiroll has written, with the image to restore if the stack does not take the target.
	Pins map[string]string `json:"pins,omitempty"`
	// Writing is the image last written to a pin.
	Writing   string                   `json:"writing,omitempty"`
	Refreshes map[string]RefreshIntent `json:"refreshes,omitempty"`
	// Edits holds, by its SourceName, what has been asked of a launch template that no stack owns.
	Edits map[string]TemplateEdit `json:"edits,omitempty"`

	Vacancy Vacancy `json:"vacancy,omitzero"`

	// BadBoots are kept here, as a group that a stack replaces takes its verdicts with it.
	BadBoots []BadBoot `json:"bad_boots,omitempty"`
	Waived   bool      `json:"waived,omitempty"`
	// Booted is set once an instance of the target has been seen. It tells missing signals from missing capacity.
	Booted bool `json:"booted,omitempty"`
	// Unhealthy is set once Auto Scaling has called such an instance so.
	Unhealthy bool        `json:"unhealthy,omitempty"`
	Targets   TargetWatch `json:"targets,omitzero"`
	// Entered names the groups in which an instance of the target has been seen in service.
	Entered []string `json:"entered,omitempty"`
	// Worked names the groups, made by a monitored update, in which one has been seen to have booted and to serve.
	Worked []string `json:"worked,omitempty"`
	// Passed names the groups in which the images of a move on trial have worked.
	Passed []string `json:"passed,omitempty"`
	// GoneSince is when EC2 was first seen not to list the target.
	GoneSince time.Time `json:"gone_since,omitzero"`
	// LastLaunch is the latest that a reconcile has seen. A later one in the bake calls for another.
	LastLaunch time.Time `json:"last_launch,omitzero"`
	// Checked is when the gate was last asked about instances that have no verdict.
	Checked time.Time `json:"checked,omitzero"`
	// HistoryRead is when a look last read what the groups have launched of an image on trial.
	HistoryRead time.Time `json:"history_read_at,omitzero"`
	Progress    Progress  `json:"progress,omitzero"`
	BakeEnds    time.Time `json:"bake_ends,omitzero"`

	Stop      *Ending    `json:"stop,omitempty"`
	Undo      *Undo      `json:"undo,omitempty"`
	Suspicion *Suspicion `json:"suspicion,omitempty"`
}

// Progress counts instances, warm pool included.
type Progress struct {
	Done  int `json:"done"`
	Total int `json:"total"`
	Held  int `json:"held,omitempty"`
	// Size is how many there are at rest.
	Size int `json:"size,omitempty"`
}

// Move is one change set. Its name is also the token of its execution.
type Move struct {
	ChangeSet string    `json:"change_set"`
	Created   time.Time `json:"created"`
	Executed  time.Time `json:"executed,omitzero"`
	Ended     time.Time `json:"ended,omitzero"`
	// Back is set when it aims at the last good image.
	Back bool `json:"back,omitempty"`
	// Resizes is set when it passes only sizes, ahead of the image. Sizes are those that it passes, by group path.
	Resizes bool                      `json:"resizes,omitempty"`
	Sizes   map[string]fleet.Capacity `json:"sizes,omitempty"`
}

// TemplateEdit is what a rollout has asked of one launch template, and of the groups on it.
type TemplateEdit struct {
	// Before is the latest version before the rollout's first call.
	Before int `json:"before"`
	// After, Image and Settings are of the version last asked for: the one that it should follow, and what it should hold.
	After    int    `json:"after,omitempty"`
	Image    string `json:"image,omitempty"`
	Settings string `json:"settings,omitempty"`
	// Default is set once the rollout has moved the default version.
	Default bool `json:"default,omitempty"`
	// Repointed are the groups whose version number, or whose override's image, the rollout has moved.
	Repointed []string `json:"repointed,omitempty"`
	// Calls is a digest of the last calls, by which a repeat is known.
	Calls string `json:"calls"`
}

// RefreshIntent is an instance refresh that amiroll has asked for, or is about to.
type RefreshIntent struct {
	// First and Last are the times of the first and the latest attempt to start it.
	First       time.Time                `json:"first"`
	Last        time.Time                `json:"last"`
	Preferences fleet.RefreshPreferences `json:"preferences"`
	// After is the group's newest refresh before the first attempt.
	After string `json:"after,omitempty"`
	ID    string `json:"id,omitempty"`
	// Round counts the group's refreshes in this direction.
	Round int  `json:"round"`
	Back  bool `json:"back,omitempty"`
	Over  bool `json:"over,omitempty"`
	// Paused is set once it is being cancelled, for another to take up later.
	Paused bool `json:"paused,omitempty"`
	// CancelRefused is set once AWS has refused to cancel it.
	CancelRefused bool `json:"cancel_refused,omitempty"`
	// Surplus are the instances last terminated for its cancellation, at SurplusEnded.
	Surplus      []string  `json:"surplus,omitempty"`
	SurplusEnded time.Time `json:"surplus_ended,omitzero"`
	// Control is set for one that only launches a control boot.
	Control bool `json:"control,omitempty"`
}

// BadBoot is a boot of the target that the gate refused.
type BadBoot struct {
	Instance string `json:"instance"`
	Image    string `json:"image"`
	Reason   string `json:"reason"`
	Remedy   string `json:"remedy,omitempty"`
	Blames   bool   `json:"blames,omitempty"`
	// Serving is set where no hook held it, so nothing will replace it.
	Serving bool `json:"serving,omitempty"`
	// Unseen is when the gate last failed to reach it, if that is all that is wrong.
	Unseen   time.Time `json:"unseen,omitzero"`
	Group    string    `json:"group,omitempty"`
	Path     string    `json:"path,omitempty"`
	Launched time.Time `json:"launched,omitzero"`
}

// Ending is why a rollout is being stopped or undone, and what may follow.
type Ending struct {
	// Cause gave Retry and InPlace. It is empty in most of what the first release stored.
	Cause   Cause         `json:"cause,omitempty"`
	Problem fleet.Problem `json:"problem"`
	Retry   Retry         `json:"retry,omitempty"`
	// InPlace leaves the launch templates as they are, even if no instance has yet booted the target.
	InPlace bool `json:"in_place,omitempty"`
}

// Retry says when a rollout that ended early may be tried again.
type Retry string

// The kinds of Retry.
const (
	// RetryFreely leaves it to the usual checks.
	RetryFreely Retry = ""
	// RetrySpaced allows a few more attempts in this window, further and further apart.
	RetrySpaced Retry = "spaced"
	// RetryOnceFixed is RetrySpaced where a person must first change something.
	RetryOnceFixed Retry = "mended"
	// RetryEdited waits for an update of the stack, or the next window.
	RetryEdited Retry = "edited"
	// RetryAsked waits for a request or another target.
	RetryAsked Retry = "asked"
	// RetryNextWindow follows a person's cancellation.
	RetryNextWindow Retry = "next-window"
)

// Undo is the state of a rollback.
type Undo struct {
	Ending
	// Capacity is each group's size, by its path, before the stack moved back, to restore if that resets it.
	Capacity map[string]fleet.Capacity `json:"capacity,omitempty"`
	Stuck    *Stuck                    `json:"stuck,omitempty"`
	// Cancelled is the stop that a person had asked for. The next attempt still waits for another window.
	Cancelled *Ending `json:"cancelled,omitempty"`
	// Tries counts the attempts that got stuck since a person last asked.
	Tries int `json:"tries,omitempty"`
}

// Stuck is an attempt to roll back that failed, and is not repeated until something changes.
type Stuck struct {
	Problem      fleet.Problem `json:"problem"`
	StackUpdated time.Time     `json:"stack_updated,omitzero"`
	// RetryAt is zero where trying again could do harm.
	RetryAt time.Time `json:"retry_at,omitzero"`
}

func (r *Rollout) clone() *Rollout {
	if r == nil {
		return nil
	}
	copied := *r
	copied.Pins = maps.Clone(r.Pins)
	copied.Edits = maps.Clone(r.Edits)
	copied.Refreshes = maps.Clone(r.Refreshes)
	copied.BadBoots = slices.Clone(r.BadBoots)
	if r.Move != nil {
		copied.Move = new(*r.Move)
	}
	if r.Suspicion != nil {
		copied.Suspicion = new(*r.Suspicion)
	}
	if r.Undo != nil {
		copied.Undo = new(*r.Undo)
		copied.Undo.Capacity = maps.Clone(r.Undo.Capacity)
	}
	return &copied
}

// Updating reports whether the change set in hand has been executed.
func (r *Rollout) Updating() bool { return r.Move != nil && !r.Move.Executed.IsZero() }

// Destination is the target, or in a rollback the last good images.
func (r *Rollout) Destination() Images {
	if r.Undo != nil {
		return r.From
	}
	return r.To
}

// Changed holds the targets that differ from the last good image.
func (r *Rollout) Changed() Images {
	changed := Images{}
	for refName, image := range r.To {
		if image != r.From[refName] {
			changed[refName] = image
		}
	}
	return changed
}

// Culprits keeps, of some images, those that the rollout brought in.
func (r *Rollout) Culprits(images []string) []string {
	return slices.DeleteFunc(r.Changed().List(), func(image string) bool { return !slices.Contains(images, image) })
}

// Put sets a key of a map that may be nil.
func Put[K comparable, V any](into *map[K]V, key K, value V) {
	if *into == nil {
		*into = map[K]V{}
	}
	(*into)[key] = value
}
