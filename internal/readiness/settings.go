package readiness

import (
	"reflect"
	"slices"
	"time"

	"github.com/amiroll/amiroll/internal/binding"
	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/policy"
	"github.com/amiroll/amiroll/internal/window"
)

// Settings are a policy's fields, apart from select, windows and alias. Each is one that an override takes too.
type Settings struct {
	Parameter    string   `json:"parameter,omitempty" yaml:"parameter,omitempty"`
	KeepCapacity bool     `json:"keep_capacity,omitempty" yaml:"keep_capacity,omitempty"`
	Accept       []string `json:"accept,omitempty" yaml:"accept,omitempty"`
	Refresh      struct {
		Strategy       string `json:"strategy,omitempty" yaml:"strategy,omitempty"`
		Protected      string `json:"protected,omitempty" yaml:"protected,omitempty"`
		MonitoringTime string `json:"monitoring_time,omitempty" yaml:"monitoring_time,omitempty"`
	} `json:"refresh,omitzero" yaml:"refresh,omitempty"`
	Gate struct {
		Hold string `json:"hold,omitempty" yaml:"hold,omitempty"`
	} `json:"gate,omitzero" yaml:"gate,omitempty"`
}

// IsZero reports whether the defaults will do.
func (s Settings) IsZero() bool { return reflect.ValueOf(s).IsZero() }

// Policy is one with these settings, and the defaults for the rest.
func (s Settings) Policy() policy.Policy {
	rules := policy.Default()
	rules.Parameter, rules.KeepCapacity, rules.Accept, rules.Refresh.Strategy = s.Parameter, s.KeepCapacity, s.Accept, s.Refresh.Strategy
	if s.Refresh.Protected != "" {
		rules.Refresh.Protected, rules.Refresh.StatesProtected = s.Refresh.Protected, true
	}
	if length, err := window.ParseDuration(s.Refresh.MonitoringTime); err == nil {
		rules.Refresh.MonitoringTime = length
	}
	if s.Gate.Hold != "" {
		rules.Gate.Hold = s.Gate.Hold
	}
	return rules
}

// setting is a change of the policy: as YAML, in words, and in Settings.
type setting struct {
	text, words string
	apply       func(*Settings)
}

// settingFor finds the setting that is safe to propose for a problem.
func settingFor(code string, groups []Group, rules policy.Policy) (setting, bool) {
	switch code {
	case policy.DeclaredCapacity:
		return setting{
			"keep_capacity: true", "Set keep_capacity in the policy, and keep other tools from setting the size's parameter: in Terraform, with ignore_changes.",
			func(s *Settings) { s.KeepCapacity = true },
		}, true
	case policy.CannotOverlap:
		return setting{
			"refresh: {strategy: terminate-first}", "Set the policy's refresh.strategy to terminate-first. Each instance is then gone until its replacement has booted.",
			func(s *Settings) { s.Refresh.Strategy = policy.TerminateFirst },
		}, true
	case policy.Downtime:
		return setting{
			"accept: [downtime]", "Add downtime to the policy's `accept`, if this group of one may be down until its replacement has booted.",
			func(s *Settings) { s.Accept = append(slices.Clone(s.Accept), policy.Downtime) },
		}, downtimeOfOne(groups, rules)
	case policy.OutrunsHealth:
		var longest time.Duration
		for _, g := range groups {
			if g.RolledBy == fleet.ByReplacingUpdate {
				longest = max(longest, g.timeToJudge())
			}
		}
		length := window.FormatDuration(binding.MonitoringTimeFor(longest))
		return setting{
			"refresh: {monitoring_time: " + length + "}", "Set the policy's refresh.monitoring_time to " + length + ", for which CloudFormation then keeps the old group.",
			func(s *Settings) { s.Refresh.MonitoringTime = length },
		}, longest > 0
	case binding.InstancesKept:
		// An instance that somebody has protected by hand is meant to stay.
		return setting{
			"refresh: {protected: refresh}", "Set the policy's refresh.protected to refresh, which ends protected instances too; or to ignore, if they end by themselves.",
			func(s *Settings) { s.Refresh.Protected = "refresh" },
		}, !slices.ContainsFunc(groups, func(g Group) bool { return !g.ProtectsNew && g.count(code, rules) > 0 })
	case unworkableHook:
		return setting{
			"gate: {hold: never}", "Set the policy's gate.hold to never, or remove the hook from LifecycleHookSpecificationList.",
			func(s *Settings) { s.Gate.Hold = policy.HoldNever },
		}, true
	}
	return setting{}, false
}

// downtimeOfOne reports whether accepting downtime would let no more than one group of one go down.
// A stack rolls its groups side by side, and several may be a quorum.
func downtimeOfOne(groups []Group, rules policy.Policy) bool {
	down := slices.DeleteFunc(slices.Clone(groups), func(g Group) bool { return g.count(policy.Downtime, rules) == 0 })
	return len(down) == 1 && !slices.ContainsFunc(down[0].obstacles(rules), func(found obstacle) bool {
		return found.Code == policy.Downtime && max(found.size.Desired, down[0].Capacity.Desired) > 1
	})
}
