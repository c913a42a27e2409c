package rollout

import "time"

// Patching is a workload's account of the images that it has yet to take. It is stored, and no decision reads it.
type Patching struct {
	Aliases []AliasLevel `json:"aliases,omitempty"`
	Open    []Patch      `json:"open,omitempty"`
	// Delays are what has held the open patches up, oldest first.
	Delays []Delay `json:"delays,omitempty"`
	// Outbox holds closed patches until they are in the history.
	Outbox []ClosedPatches `json:"outbox,omitempty"`
}

// AliasLevel is how far a workload has come through one alias's images.
type AliasLevel struct {
	Alias string `json:"alias"`
	// Oldest is the earliest of them that it runs or launches, and has been since Since.
	Oldest string    `json:"oldest"`
	Since  time.Time `json:"since"`
	// Heard is when the alias first named the latest image that has been taken into account.
	Heard time.Time `json:"heard"`
}

// PatchKind is what a Patch is about.
type PatchKind string

// The kinds of Patch. Only the first has an image.
const (
	NewImage PatchKind = "image"
	// Untraced is a time in which the workload counts as behind because amiroll cannot tell what it should run.
	Untraced PatchKind = "untraced"
	// TooOld is a time in which it runs an image older than max_image_age.
	TooOld PatchKind = "too-old"
)

// Patch is one image that one workload should take.
type Patch struct {
	Kind  PatchKind `json:"kind"`
	Alias string    `json:"alias,omitempty"`
	Image string    `json:"image,omitempty"`
	Name  string    `json:"name,omitempty"`
	// Available is when amiroll saw the alias name the image. With Found, the alias did so before amiroll first read it.
	Available time.Time `json:"available"`
	Found     bool      `json:"found,omitempty"`
	// Due follows the policy until it has passed.
	Due time.Time `json:"due,omitzero"`
	// Opened is later than Available where the workload has gone back from the image.
	Opened time.Time `json:"opened"`
	// Patched is when every instance ran By: the image, or a later one. The patch stays open through the bake.
	Patched time.Time `json:"patched,omitzero"`
	By      string    `json:"by,omitempty"`
	// Dropped is why it was closed unpatched.
	Dropped Dropped `json:"dropped,omitempty"`
	// Outgrown and Reason say which image is TooOld.
	Outgrown string `json:"outgrown,omitempty"`
	Reason   string `json:"reason,omitempty"`
	// Thinned is set where images that came after it have no Patch, for want of room.
	Thinned bool `json:"thinned,omitempty"`
}

// Dropped is why a Patch is no longer owed.
type Dropped string

// The values of Dropped.
const (
	Withdrawn Dropped = "withdrawn"
	// Unfollowed is for a workload that has left its policy, or that alias.
	Unfollowed Dropped = "left"
	// Traced ends a Patch that is Untraced.
	Traced Dropped = "traced"
	// Allowed ends one that is TooOld, where max_image_age has been raised.
	Allowed Dropped = "allowed"
)

// Delay is a reason for being behind, which holds until the next begins.
type Delay struct {
	Since  time.Time `json:"since"`
	Code   string    `json:"code"`
	Reason string    `json:"reason"`
}

// ClosedPatches are those that one decision closed. They are stored in the history.
type ClosedPatches struct {
	At       time.Time `json:"at"`
	Workload string    `json:"workload"`
	Policy   string    `json:"policy"`
	Patches  []Patch   `json:"patches"`
	Delays   []Delay   `json:"delays,omitempty"`
}
