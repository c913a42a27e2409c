package api

import (
	"cmp"
	"time"

	"github.com/amiroll/amiroll/internal/directive"
	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/rollout"
	"github.com/amiroll/amiroll/internal/trust"
	"github.com/amiroll/amiroll/internal/window"
)

// Install is where an answer comes from. It is empty in those of the first release.
type Install struct {
	Account string `json:"account,omitempty"`
	Region  string `json:"region,omitempty"`
}

// From lets any answer say so.
func (i Install) From() Install { return i }

// Status answers a status request.
type Status struct {
	Install
	Workloads []rollout.Status `json:"workloads"`
	Now       time.Time        `json:"now"`
	// Surveyed is when the roller last read the whole fleet; null if it never has.
	// Stale is set when that is too long ago to trust the rest, and Problems then says so first.
	Surveyed *time.Time `json:"surveyed"`
	Stale    bool       `json:"stale"`
	// Unserved is how many workloads that survey had no time to act on. Their entries may lag, but none says current of an old image.
	Unserved int `json:"unserved,omitempty"`
	// Problems belong to no one workload.
	Problems    []fleet.Problem    `json:"problems"`
	Quarantines []Quarantine       `json:"quarantines"`
	Pauses      []directive.Pause  `json:"pauses,omitempty"`
	Bypasses    []directive.Bypass `json:"bypasses,omitempty"`
	// Verdicts are the latest of each workload, newest first, where the request names a few stacks, groups or workloads.
	// With "since", they are all since then, up to 100 a group.
	Verdicts map[string][]fleet.Verdict `json:"verdicts,omitempty"`
	// Stranded is set where the request names aliases.
	Stranded []Stranded `json:"stranded,omitempty"`
	// Calendars are by policy.
	Calendars map[string]Calendar `json:"calendars,omitempty"`
	// Request is how far the change with the given id has come.
	Request *Progress `json:"request,omitempty"`
	Version string    `json:"version"`
	// Next is set where there is more: send it as "page".
	Next string `json:"next,omitempty"`
}

// Stranded is a workload that runs an old image of an alias, and that a request by that alias does not move.
type Stranded struct {
	Name string `json:"name"`
	// Policy is empty for a group that is in none.
	Policy    string `json:"policy"`
	Alias     string `json:"alias"`
	Image     string `json:"image"`
	ImageName string `json:"image_name,omitempty"`
	Reason    string `json:"reason"`
	Remedy    string `json:"remedy"`
}

func (s Stranded) String() string {
	return s.Name + " runs " + cmp.Or(s.ImageName, s.Image) + ", an old image of " + s.Alias + ", but " + s.Reason
}

// Calendar is a policy's windows and freezes.
type Calendar struct {
	Windows []Window        `json:"windows,omitempty"`
	Freezes []window.Freeze `json:"freezes,omitempty"`
}

// Window is as a policy writes it, for window.New.
type Window struct {
	Cron     string `json:"cron"`
	Duration string `json:"duration"`
	Timezone string `json:"timezone"`
}

// Quarantine keeps an image from every workload.
type Quarantine struct {
	Image string `json:"image"`
	trust.Quarantine
	Reason string `json:"reason"`
	Remedy string `json:"remedy"`
}

// Progress is how far each workload has come with a refresh, rollback or cancel.
type Progress struct {
	directive.Origin
	Action string `json:"action"`
	// Final is set once nothing more will come of it, and Succeeded if every workload is then done.
	Final     bool      `json:"final"`
	Succeeded bool      `json:"succeeded"`
	Outcomes  []Outcome `json:"outcomes"`
}

// Outcome is one workload's answer to a request.
type Outcome struct {
	Workload string               `json:"workload"`
	State    rollout.ReceiptState `json:"state"`
	Reason   string               `json:"reason,omitempty"`
	// Blocked is set while it is queued for a workload that needs a person, and Remedy then says what to do.
	Blocked bool   `json:"blocked,omitempty"`
	Remedy  string `json:"remedy,omitempty"`
	// Replaced is set while only the bake is left.
	Replaced bool `json:"replaced,omitempty"`
}

// Forgotten is the state of an Outcome that is too old for the workload's record to hold.
const Forgotten rollout.ReceiptState = "forgotten"

// Plan answers a plan request: what the roller would do now.
type Plan struct {
	Workloads []Planned       `json:"workloads"`
	Now       time.Time       `json:"now"`
	Problems  []fleet.Problem `json:"problems"`
	Next      string          `json:"next,omitempty"`
}

// Planned is a workload as it would stand after the roller's next decision, and the first calls that would follow.
type Planned struct {
	rollout.Status
	Actions []string `json:"actions"`
}

// Change answers a request that changes something, or its dry run.
type Change struct {
	Action string `json:"action"`
	// ID is empty for a dry run, and where there was nothing to do.
	ID     string    `json:"id,omitempty"`
	At     time.Time `json:"at"`
	DryRun bool      `json:"dry_run,omitempty"`
	// Repeated is set where the id had been seen before, so that nothing was done again.
	Repeated  bool     `json:"repeated,omitempty"`
	Summary   string   `json:"summary"`
	Workloads []Effect `json:"workloads"`
	// Unfinished is set where a partial detach needs another turn.
	Unfinished bool `json:"unfinished,omitempty"`
	// Groups are those that a detach takes the hook off.
	Groups   []string `json:"groups,omitempty"`
	Warnings []string `json:"warnings,omitempty"`
	Install
	// Stranded is set for a refresh by alias.
	Stranded []Stranded `json:"stranded,omitempty"`
	// ImageNames are by id.
	ImageNames map[string]string `json:"image_names,omitempty"`
}

// Effect is what a change means for one workload.
type Effect struct {
	Name   string `json:"name"`
	Policy string `json:"policy"`
	// From, To, Outcome and Actions come from a dry run of a refresh or rollback.
	From    []string             `json:"from,omitempty"`
	To      []string             `json:"to,omitempty"`
	Outcome rollout.ReceiptState `json:"outcome,omitempty"`
	Actions []string             `json:"actions,omitempty"`
	Note    string               `json:"note,omitempty"`
}

// History answers a history request.
type History struct {
	// Entries are newest first.
	Entries  []Entry         `json:"entries"`
	Problems []fleet.Problem `json:"problems,omitempty"`
	Next     string          `json:"next,omitempty"`
}

// EventRequest is the kind of an Entry that is a person's request.
const EventRequest = "request"

// Entry is one of the roller's events, or a person's request.
type Entry struct {
	rollout.Event
	// Request is what was asked, and Workloads what that matched then.
	Request   *Request `json:"request,omitempty"`
	Workloads []string `json:"workloads,omitempty"`
	// Unconfirmed is set where control stopped part-way, so that the request may not have taken effect.
	Unconfirmed bool `json:"unconfirmed,omitempty"`
	// Outcomes are the workloads' answers, for as long as their records hold them.
	Outcomes []Outcome `json:"outcomes,omitempty"`
}

// Wait answers a wait request that has not failed.
type Wait struct {
	Ready   bool     `json:"ready"`
	Targets []Target `json:"targets"`
}

// Target is a group, stack or instance that is waited for.
type Target struct {
	Name  string `json:"name"`
	Ready bool   `json:"ready"`
	// Passed and Wanted count instances, or a weighted group's units.
	Passed int `json:"passed"`
	Wanted int `json:"wanted"`
	// Waiting says what for.
	Waiting string `json:"waiting,omitempty"`
}

// Doctor answers a doctor request.
type Doctor struct {
	Install
	// Healthy is set where no check, on any page, has the level Error.
	Healthy bool          `json:"healthy"`
	Checks  []DoctorCheck `json:"checks"`
	Version string        `json:"version"`
	Next    string        `json:"next,omitempty"`
}

// Concurrency answers a concurrency request, with the account's Lambda quota in the region.
type Concurrency struct {
	Install
	Quota      int `json:"quota"`
	Unreserved int `json:"unreserved"`
	// Gate is the share of it that the module gives the gate by default.
	Gate int `json:"gate_concurrency"`
}

// Level is how a check came out.
type Level string

// The levels.
const (
	OK      Level = "ok"
	Warning Level = "warning"
	Error   Level = "error"
)

// DoctorCheck is one finding of doctor.
type DoctorCheck struct {
	// Workload is empty for a check of the install.
	Workload string `json:"workload,omitempty"`
	Level    Level  `json:"level"`
	fleet.Problem
}
