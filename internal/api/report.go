package api

import (
	"time"

	"github.com/amiroll/amiroll/internal/directive"
	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/rollout"
)

// Report answers a report request. It shows things as they stood at Until.
type Report struct {
	Install
	Now time.Time `json:"now"`
	// Since is no earlier than the history reaches.
	Since     time.Time   `json:"since"`
	Until     time.Time   `json:"until"`
	Patches   []Patch     `json:"patches"`
	Overrides []Override  `json:"overrides"`
	Unmanaged []Unmanaged `json:"unmanaged"`
	// Gaps say what the report cannot show, so that nothing missing passes for nothing wrong.
	Gaps    []fleet.Problem `json:"gaps"`
	Version string          `json:"version"`
	Next    string          `json:"next,omitempty"`
}

// PatchState is how a Patch stands.
type PatchState string

// The states of a Patch, besides those of rollout.Dropped.
const (
	PatchOpen    PatchState = "open"
	PatchOverdue PatchState = "overdue"
	PatchDone    PatchState = "patched"
	PatchLate    PatchState = "late"
)

// Patch is one image that one workload had to take. A value is null where it is not known, or has not come.
type Patch struct {
	Workload  string            `json:"workload"`
	Policy    string            `json:"policy"`
	Kind      rollout.PatchKind `json:"kind"`
	Alias     string            `json:"alias,omitempty"`
	Image     string            `json:"image"`
	ImageName string            `json:"image_name,omitempty"`
	State     PatchState        `json:"state"`
	Available *time.Time        `json:"available"`
	Due       *time.Time        `json:"due"`
	Patched   *time.Time        `json:"patched"`
	// PatchedBy is the later image that the workload took in its place, if it did.
	PatchedBy string `json:"patched_by,omitempty"`
	// Days run from Available until it was patched or dropped, or else until the period's end.
	Days *float64 `json:"days"`
	// Met is false once it has been open past Due, and null until it is either that or patched.
	Met *bool `json:"met"`
	// Code and Reason say why it is open, or was late or dropped.
	Code   string          `json:"code,omitempty"`
	Reason string          `json:"reason,omitempty"`
	Delays []rollout.Delay `json:"delays,omitempty"`
	// Notes qualify its times.
	Notes []string `json:"notes,omitempty"`
}

// Missed reports whether it was open past its due time.
func (p Patch) Missed() bool { return p.Met != nil && !*p.Met }

// Override is a change that a person asked for in the period, or before it and that still held at its start.
type Override struct {
	directive.Origin
	Action  string `json:"action"`
	Summary string `json:"summary"`
	// Workloads are those that it matched then.
	Workloads []string `json:"workloads,omitempty"`
}

// Unmanaged is a group in no policy. What it runs is known only in a report that ends now.
type Unmanaged struct {
	Name string `json:"name"`
	// Image is the oldest that its instances run.
	Image        string `json:"image,omitempty"`
	ImageName    string `json:"image_name,omitempty"`
	ImageAgeDays *int   `json:"image_age_days,omitempty"`
}
