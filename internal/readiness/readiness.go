// Package readiness says whether a workload will roll at every size that its groups may have, and what would make it.
//
// It asks the checks that the roller asks. It then tries each remedy on its own picture of the groups and asks
// again, so that what one remedy would uncover is found too.
package readiness

import (
	"slices"
	"strings"

	"github.com/amiroll/amiroll/internal/binding"
	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/policy"
)

// Verdict is what it takes to roll.
type Verdict string

// The verdicts.
const (
	// Ready rolls under a policy that only selects it, and names its windows and alias.
	Ready Verdict = "ready"
	// Setting rolls under the proposed settings.
	Setting Verdict = "setting"
	// Edit needs a change outside the policy.
	Edit Verdict = "edit"
)

// Group is a group as it is in an account, or as a template would make it.
type Group struct {
	fleet.Member
	// Drains is set where it has a termination hook other than ECS's, and InlineGate where it declares the gate's.
	Drains, InlineGate bool
	// Balanced is set where it is behind a load balancer, and SharesLaunch where it has a launch hook besides the gate's.
	Balanced, SharesLaunch bool
	// all are the workload's groups, before any edit.
	all []fleet.Member
}

// Finding is something that keeps a group from rolling, with what would end it.
type Finding struct {
	fleet.Problem
	// Fix is Setting where the proposed settings end it, and otherwise Edit.
	Fix Verdict `json:"fix,omitempty"`
	// Setting is its part of those settings, as YAML.
	Setting string `json:"setting,omitempty"`
	// Snippet is YAML to merge into the template. Where Fix is Setting, it is another way to the same end.
	Snippet string `json:"snippet,omitempty"`
}

// Assessment is the verdict on one workload.
type Assessment struct {
	Verdict Verdict
	// Settings hold both for the groups as they are and once they have been edited.
	Settings Settings
	// Findings are by group.
	Findings [][]Finding
}

// Assess judges a workload's groups. problems are those of the workload, which no setting ends; given are
// the settings under which it was read.
func Assess(groups []Group, problems []fleet.Problem, given Settings) Assessment {
	a := &assessor{groups: slices.Clone(groups), Assessment: Assessment{Settings: given, Findings: make([][]Finding, len(groups))}}
	all := make([]fleet.Member, len(groups))
	for i, group := range groups {
		all[i], a.groups[i].all = group.Member, all
	}
	a.notice("")
	// One remedy may bring back a problem that an earlier one has passed, such as a capacity provider under a replacing update.
	for range 2 {
		for _, code := range order {
			a.end(code)
		}
	}
	for _, findings := range a.Findings {
		slices.SortStableFunc(findings, func(f, g Finding) int { return slices.Index(order, f.Code) - slices.Index(order, g.Code) })
	}
	a.Verdict = Ready
	if !a.Settings.IsZero() {
		a.Verdict = Setting
	}
	if len(problems) > 0 || slices.ContainsFunc(slices.Concat(a.Findings...), func(f Finding) bool { return f.Fix == Edit }) {
		a.Verdict = Edit
	}
	return a.Assessment
}

// order puts first the remedies that take the rolling away from the stack, as they make others needless.
var order = []string{
	binding.NamedConfiguration, policy.UndrainedNodes, binding.NamedGroup, binding.ReplacedProvider, binding.RollingInvalid, policy.CannotOverlap,
	binding.SeveralAtOnce, policy.OutrunsHealth, policy.DeclaredCapacity, policy.Downtime, binding.InstancesKept, unworkableHook, policy.UnreadableAttribute,
}

type assessor struct {
	Assessment
	// groups are as they would be after the edits so far.
	groups []Group
}

// notice adds each problem that shows for the first time, and says when that is.
func (a *assessor) notice(when string) {
	rules := a.Settings.Policy()
	for i, group := range a.groups {
		for _, found := range group.obstacles(rules) {
			if a.finding(i, found.Code) == nil {
				found.Reason = when + found.Reason
				a.Findings[i] = append(a.Findings[i], Finding{Problem: found.Problem, Fix: Edit})
			}
		}
	}
}

func (a *assessor) finding(group int, code string) *Finding {
	if at := slices.IndexFunc(a.Findings[group], func(f Finding) bool { return f.Code == code }); at >= 0 {
		return &a.Findings[group][at]
	}
	return nil
}

// end settles a problem by a setting where one helps, and what is left of it by edits.
func (a *assessor) end(code string) {
	a.trySetting(code)
	for i := range a.groups {
		a.tryEdit(i, code)
	}
	a.trySetting(code)
}

func (a *assessor) trySetting(code string) {
	setting, found := settingFor(code, a.groups, a.Settings.Policy())
	if !found {
		return
	}
	proposed := a.Settings
	setting.apply(&proposed)
	before, after, helps := a.Settings.Policy(), proposed.Policy(), false
	for i, group := range a.groups {
		had, has := group.count(code, before), group.count(code, after)
		if has >= had {
			continue
		}
		finding := a.finding(i, code)
		helps, finding.Setting = true, setting.text
		if has == 0 && finding.Snippet == "" {
			finding.Fix, finding.Remedy, finding.Snippet = Setting, setting.words, "# in the policy\n"+setting.text+"\n"
			if other, possible := editFor(code, group, before); possible && other.snippet != "" && other.words != "" && other.result.count(code, before) == 0 {
				finding.Snippet = other.snippet
				finding.Remedy += " Or " + strings.ToLower(other.words[:1]) + other.words[1:]
			}
		}
	}
	if helps {
		a.Settings = proposed
		a.notice("with the other remedies, ")
	}
}

func (a *assessor) tryEdit(i int, code string) {
	rules, group := a.Settings.Policy(), a.groups[i]
	if group.count(code, rules) == 0 {
		return
	}
	edit, possible := editFor(code, group, rules)
	if !possible {
		return
	}
	a.groups[i] = edit.result
	for j := range a.Findings[i] {
		finding := &a.Findings[i][j]
		endedToo := finding.Snippet == "" && group.count(finding.Code, rules) > 0 && edit.result.count(finding.Code, rules) == 0
		if finding.Code == code || endedToo {
			finding.Fix, finding.Snippet = Edit, edit.snippet
			if edit.words != "" {
				finding.Remedy = edit.words
			}
		}
	}
	a.notice("with the other remedies, ")
}
