package account

import (
	"maps"
	"strings"
	"time"

	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/policy"
	"github.com/amiroll/amiroll/internal/sandbox/scenario"
)

// PolicySet is the journal's fact for a policy that is stored or replaced. With Err, it cannot be read.
type PolicySet struct {
	Name   string
	Policy policy.Policy
	Err    error
}

func (p PolicySet) String() string { return "policy " + p.Name + " is stored" }

// PolicyRemoved is the journal's fact for the end of a policy.
type PolicyRemoved struct{ Name string }

func (p PolicyRemoved) String() string { return "policy " + p.Name + " is removed" }

func (a *Account) parameterChanged(name string) {
	a.Compute.AliasChanged(name)
	if policyName, isPolicy := strings.CutPrefix(name, fleet.PolicyPath); isPolicy {
		a.policyChanged(policyName)
	}
}

// policyChanged does what the module's apply does besides storing the policy.
func (a *Account) policyChanged(name string) {
	document := a.options.Prefix + "-probe-" + name
	text, stored := a.Parameters.Lookup(fleet.PolicyPath + name)
	rules, err := policy.Decode(name, []byte(text))
	delete(a.Policies, name)
	if stored && err != nil {
		// Terraform would have refused it, so it was edited by hand, which leaves the rest in place.
		a.World.Note(PolicySet{Name: name, Err: err})
		return
	}
	for _, cancel := range a.schedules[name] {
		cancel()
	}
	delete(a.schedules, name)
	maps.DeleteFunc(a.Commands.Documents, func(each string, _ bool) bool { return each == document || strings.HasPrefix(each, document+".") })
	if !stored {
		a.World.Note(PolicyRemoved{name})
		return
	}
	a.Policies[name] = rules
	a.World.Note(PolicySet{Name: name, Policy: rules})
	if rules.Gate.ReadyCommand != "" {
		a.Commands.Documents[document] = true
	}
	for _, own := range rules.Overrides {
		if own.Gate.ReadyCommand != "" {
			a.Commands.Documents[own.Gate.ProbeDocument(a.options.Prefix, name)] = true
		}
	}
	for _, each := range rules.Calendar.Windows {
		opens := func() bool { return a.ticker.windowOpens(a.World.Now(), each.Duration) }
		a.schedules[name] = append(a.schedules[name], a.Bus.ScheduleIf(opens, `{"trigger":"window"}`, func(after time.Time) (time.Time, bool) {
			opening, ok := each.Next(after)
			return opening.Opens, ok
		}))
	}
	a.ensureAlarms(rules)
}

// ensureAlarms creates the alarms that a policy names, for every workload that the scenario will ever have.
func (a *Account) ensureAlarms(rules policy.Policy) {
	workloads := append(scenario.Names(a.Scenario.Stacks), scenario.Names(a.Scenario.Groups)...)
	for _, step := range a.Scenario.Timeline {
		if step.CreateStack != nil {
			workloads = append(workloads, step.CreateStack.Name)
		}
		if step.SetAlarm != nil && step.SetAlarm.Composite {
			a.Alarms.Ensure(step.SetAlarm.Name, true)
		}
	}
	for _, workload := range workloads {
		for _, alarm := range rules.For(workload).AlarmNames(workload) {
			a.Alarms.Ensure(alarm, false)
		}
	}
}
