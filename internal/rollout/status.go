package rollout

import (
	"time"

	"github.com/amiroll/amiroll/internal/fleet"
)

// Status is what people and programs are told of a workload. A time is null where there is none.
type Status struct {
	Name   string `json:"name"`
	Policy string `json:"policy"`
	Phase  Phase  `json:"phase"`
	Code   string `json:"code"`
	Reason string `json:"reason"`
	Remedy string `json:"remedy"`
	// ActionNeeded is set where nothing will get better until a person acts.
	ActionNeeded bool `json:"action_needed"`
	// Target is the image aimed at; a workload with several has them joined by ", ", and apart in Images.
	Target     string     `json:"target"`
	NextWindow *time.Time `json:"next_window"`
	Since      *time.Time `json:"since"`

	Stack  string         `json:"stack,omitempty"`
	Groups []GroupStatus  `json:"groups"`
	Images []ImageStatus  `json:"images"`
	Runs   []RunningImage `json:"running"`
	// ImageNames are by id.
	ImageNames map[string]string `json:"image_names,omitempty"`
	// ImageAgeDays is the age of the oldest image that it runs.
	ImageAgeDays *int       `json:"image_age_days"`
	BehindSince  *time.Time `json:"behind_since"`
	Deadline     *time.Time `json:"deadline"`
	Overdue      bool       `json:"overdue"`
	// Forecast is by when it will be on its alias's present image, or a later one; null if it is, or if that takes a person.
	Forecast       *time.Time `json:"forecast"`
	MissesDeadline bool       `json:"misses_deadline"`

	Observing bool            `json:"observing,omitempty"`
	Paused    bool            `json:"paused,omitempty"`
	Bypassed  *time.Time      `json:"bypassed_until,omitempty"`
	Progress  *Progress       `json:"progress,omitempty"`
	Warnings  []fleet.Problem `json:"warnings,omitempty"`
	Receipts  []Receipt       `json:"requests,omitempty"`
}

// GroupStatus says how a group has the gate's hook.
type GroupStatus struct {
	Name string `json:"name"`
	Hook string `json:"hook"`
	// Watched is set where launches are judged in service, and Reason then says why.
	Watched bool   `json:"watched,omitempty"`
	Reason  string `json:"reason,omitempty"`
	// Probation is set while an attached hook has yet to see a launch pass.
	Probation bool `json:"probation,omitempty"`
}

// ImageStatus is where one alias's images stand in a workload.
type ImageStatus struct {
	Alias     string        `json:"alias"`
	Binding   fleet.Binding `json:"binding"`
	Present   string        `json:"present"`
	Target    string        `json:"target"`
	Launching string        `json:"launching"`
	LastGood  string        `json:"last_good"`
	Previous  string        `json:"previous,omitempty"`
}
