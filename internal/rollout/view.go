package rollout

import (
	"time"

	"github.com/amiroll/amiroll/internal/directive"
	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/policy"
	"github.com/amiroll/amiroll/internal/trust"
)

// View is everything observed that bears on one workload.
type View struct {
	Now      time.Time
	Workload fleet.Workload
	// Unread is why the workload could not be read. Nothing else about it may then be trusted.
	Unread *fleet.Fault
	Policy policy.Policy
	// PolicyProblem is set where Policy is the last copy that could be read.
	PolicyProblem *fleet.Problem
	// PolicyOutage is set where that is only because SSM is failing.
	PolicyOutage bool

	// Values holds SSM parameters by name, and ValueFaults why some could not be read.
	// One that was asked for and is in neither does not exist.
	Values      map[string]string
	ValueFaults map[string]*fleet.Fault
	Images      map[string]fleet.Image
	// Alarms is nil where the workload's alarms were not read, and AlarmFault then says why, if they were tried.
	Alarms     map[string]fleet.Alarm
	AlarmFault *fleet.Fault
	// Health is each load balancer's, by instance. It is nil where that was not read, and HealthFault then says why, if it was tried.
	Health      map[fleet.Balancer]map[string]fleet.TargetHealth
	HealthFault *fleet.Fault
	Histories   map[string]trust.History
	// HistoryFaults says, by alias, why a history cannot be read.
	HistoryFaults map[string]*fleet.Fault

	Overrides directive.Overrides
	// Orders are those that name the workload, oldest first.
	Orders []directive.Order
	Peers  *Peers
	// RecentVerdicts holds, newest first, those of each group for which a survey has read them.
	RecentVerdicts map[string][]fleet.Verdict
	// News names, by group, the gate's latest verdict that was a refusal or bore on probation. Only a survey reads it, before the verdicts.
	News map[string]string
	// Detail is nil in a survey. Nothing is ever changed without it.
	Detail *Detail
}

// Detail is what a reconcile adds: the reads that cost a call for each group or stack.
type Detail struct {
	// Hooks, Refreshes and Verdicts are by group; the last two are newest first.
	Hooks     map[string][]fleet.Hook
	Refreshes map[string][]fleet.Refresh
	Verdicts  map[string][]fleet.Verdict
	// Activities are by group, newest first, where they were asked for and could be read. ActivityFault says why some could not.
	Activities    map[string][]fleet.Activity
	ActivityFault *fleet.Fault
	// VerdictFault is set where a verdict since the rollout's start cannot be read.
	VerdictFault *fleet.Fault
	// ECS holds the groups that show a sign of it, unless ECSFault says why they could not be read.
	ECS      map[string]fleet.ECSGroup
	ECSFault *fleet.Fault
	// Holding marks groups that have left the workload and still have an instance held.
	Holding map[string]bool
	// ChangeSet is that of the rollout's Move, and Pending lists all that the stack has.
	ChangeSet *fleet.ChangeSet
	Pending   []fleet.ChangeSet
	// Updates are the stack's since the Move was created, oldest first.
	Updates []fleet.Update
	// LaunchFault is why a dry run of a member's launch was denied or got no answer.
	LaunchFault *fleet.Fault
}

// UpdatesAsRoller reports whether an update of the stack would use the roller's own permissions.
func (v *View) UpdatesAsRoller() bool {
	return v.Workload.Stack != nil && v.Workload.Stack.Role == "" && !v.Policy.Observe
}
