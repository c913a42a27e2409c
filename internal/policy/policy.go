// Package policy decodes policies, fills in their defaults and says what they select.
package policy

import (
	"time"

	"github.com/amiroll/amiroll/internal/window"
)

// Policy is a named set of rules, checked and with every default filled in.
type Policy struct {
	Name   string
	Select Select
	// Calendar holds the windows and freezes.
	Calendar window.Calendar
	// Alias is an SSM parameter's name, or the text of a fleet.ImagePattern.
	Alias     string
	Parameter string
	PublishTo string
	// PublishTier is SSM's name for the tier of PublishTo; empty for the account's default.
	PublishTier string
	Observe     bool
	MinImageAge time.Duration
	// MaxImageAge is zero where there is none.
	MaxImageAge time.Duration
	Deadline    time.Duration
	// StaleAfter is how old an alias's present image may get before the alias is flagged as stopped.
	StaleAfter  time.Duration
	After       []string
	Order       []string
	Bake        time.Duration
	MaxParallel int
	StopAtClose bool
	Alarms      []string
	Accept      []string
	Refresh     Refresh
	Gate        Gate
	// EditLaunchTemplates lets amiroll add versions to launch templates that no stack owns.
	EditLaunchTemplates bool
	// TargetHealth has the groups' load balancers judge new instances.
	TargetHealth bool
	// KeepCapacity passes a group's live size through the stack parameter that declares it.
	KeepCapacity bool
	// Overrides holds, by workload, the whole policy of each that differs. For reads it.
	Overrides map[string]*Policy
}

// Select chooses a listed stack or group, or one that has all of the tags.
type Select struct {
	Stacks []string          `json:"stacks,omitempty"`
	Groups []string          `json:"groups,omitempty"`
	Tags   map[string]string `json:"tags,omitempty"`
	// Except names stacks and groups that are left out, whatever else selects them.
	Except []string `json:"except,omitempty"`
}

// Refresh shapes the instance refreshes that amiroll starts.
type Refresh struct {
	// Strategy is LaunchFirst, TerminateFirst or empty. Pace combines it with the percentages.
	Strategy string
	// StatesPercentages and StatesProtected are set where the policy gives them, and so outranks what the group shows.
	StatesPercentages, StatesProtected bool

	MinHealthy      int
	MaxHealthy      int
	Checkpoints     []int
	CheckpointDelay time.Duration
	// Warmup is how long each batch is in service before old instances end for it; zero leaves that to amiroll.
	Warmup time.Duration
	// MonitoringTime is how long a replacing update keeps the old group; zero leaves that to the stack.
	MonitoringTime time.Duration
	// Protected is "wait", "ignore" or "refresh"; Standby is "wait", "ignore" or "terminate".
	Protected string
	Standby   string
}

// Gate says how boots are judged. It is stored, in each group's gate config.
type Gate struct {
	// Mode is GateProbe, GateReport or GateOff.
	Mode string `json:"mode"`
	// Hold is HoldAuto, HoldAlways or HoldNever. It is empty in what was stored without it, which means HoldAuto.
	Hold         string        `json:"hold,omitempty"`
	Enforce      bool          `json:"enforce"`
	Timeout      time.Duration `json:"timeout"`
	ReachTimeout time.Duration `json:"reach_timeout"`
	// WhenBlind is AdmitKnown or Abandon; OnDegraded is Admit or Abandon.
	WhenBlind    string `json:"when_blind"`
	OnDegraded   string `json:"on_degraded"`
	MaxFailures  int    `json:"max_failures"`
	ReadyCommand string `json:"ready_command,omitempty"`
	// CommandOwner is a digest of the workload's name where ReadyCommand is an override's, which has a document of its own.
	CommandOwner string `json:"command_owner,omitempty"`
	// ReadyOutranksIgnored lets a passing ReadyCommand admit a boot whose user data cloud-init did not run.
	ReadyOutranksIgnored bool `json:"ready_outranks_ignored,omitempty"`
	// TolerateModules are the cloud-init modules whose failure does not count.
	TolerateModules []string `json:"tolerate_modules,omitempty"`
	// NeverRegisters keeps the gate from registering an instance that it holds with its load balancers.
	NeverRegisters bool `json:"never_registers,omitempty"`
	// LogTail keeps the end of the instance's boot output with a bad verdict.
	LogTail bool `json:"log_tail"`
	// ReportRoles are the IAM role ids whose instances may report on themselves. The module fills them in.
	ReportRoles []string `json:"report_roles,omitempty"`
}

// Values of the gate's settings.
const (
	GateProbe  = "probe"
	GateReport = "report"
	GateOff    = "off"
	HoldAuto   = "auto"
	HoldAlways = "always"
	HoldNever  = "never"
	AdmitKnown = "admit-known"
	Admit      = "admit"
	Abandon    = "abandon"
)
