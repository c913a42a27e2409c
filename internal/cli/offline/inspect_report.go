package offline

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/amiroll/amiroll/internal/binding"
	"github.com/amiroll/amiroll/internal/cloudinit/userdata"
	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/policy"
	"github.com/amiroll/amiroll/internal/readiness"
)

type inspection struct {
	// Verdict holds at every size that the groups may have. Policy has the settings that it needs.
	Verdict readiness.Verdict  `json:"verdict"`
	Policy  readiness.Settings `json:"policy"`
	Groups  []inspectedGroup   `json:"groups"`
	// Unattached are the launch templates and configurations that no group in the templates uses.
	Unattached []inspectedSource `json:"unattached_sources"`
	// Problems and Warnings concern the stack update as a whole.
	Problems []fleet.Problem `json:"problems"`
	Warnings []fleet.Problem `json:"warnings"`
}

// inspectedGroup has the binding and parameter of its first source.
type inspectedGroup struct {
	LogicalID string            `json:"logical_id"`
	Line      int               `json:"line"`
	Binding   fleet.Binding     `json:"binding"`
	Parameter *string           `json:"parameter"`
	RolledBy  fleet.RolledBy    `json:"rolled_by"`
	Sources   []inspectedSource `json:"sources"`
	Problems  []advice          `json:"problems"`
	Risks     []advice          `json:"risks"`
	Advice    []advice          `json:"advice"`
	// Launches is held or watched.
	Launches       string           `json:"launches"`
	LaunchesReason string           `json:"launches_reason"`
	BootCalls      []fleet.BootCall `json:"boot_calls"`
}

type inspectedSource struct {
	LogicalID     string        `json:"logical_id"`
	Binding       fleet.Binding `json:"binding"`
	Parameter     string        `json:"parameter,omitempty"`
	Key           string        `json:"key,omitempty"`
	Image         string        `json:"image,omitempty"`
	InstanceTypes []string      `json:"instance_types,omitempty"`
	// Overrides are parameters that a policy could drive instead.
	Overrides []string `json:"overrides,omitempty"`
	// UserData is what lint finds. Its lines count from the start of the user data.
	UserData []userdata.Finding `json:"user_data,omitempty"`
}

func sourceOf(traced binding.ImageRef, texts templateUserData) inspectedSource {
	return inspectedSource{traced.Path, traced.Binding, traced.Parameter, traced.Key, traced.Image, traced.InstanceTypes, traced.Overrides, texts.lint(traced.Path)}
}

// inspect reports on a family under the policy's parameter. With none, it also tries each override parameter that could be named.
func inspect(root *binding.Family, parameter string, texts templateUserData, ofFiles binding.Findings) inspection {
	report := inspectFamily(root, parameter, texts, ofFiles)
	if parameter != "" || !report.unmovable() {
		return report
	}
	for _, name := range report.overrides() {
		driven := inspectFamily(root, name, texts, ofFiles)
		if driven.unmovable() {
			continue
		}
		for i, group := range report.Groups {
			settled := []advice{}
			for _, problem := range group.Problems {
				if unmovableCodes[problem.Code] {
					problem.Fix, problem.Setting = readiness.Setting, "parameter: "+name+"  # with an alias"
					settled = append(settled, problem)
				}
			}
			report.Groups[i].Problems, report.Groups[i].Risks = append(settled, driven.Groups[i].Problems...), driven.Groups[i].Risks
		}
		report.Verdict, report.Policy, report.Problems = driven.Verdict, driven.Policy, driven.Problems
		break
	}
	return report
}

var unmovableCodes = map[string]bool{"fixed-image": true, "dynamic-reference": true, "untraceable-image": true}

func (report inspection) unmovable() bool {
	return slices.ContainsFunc(report.Groups, func(group inspectedGroup) bool {
		return slices.ContainsFunc(group.Problems, func(problem advice) bool { return unmovableCodes[problem.Code] })
	})
}

func (report inspection) overrides() []string {
	var names []string
	for _, group := range report.Groups {
		for _, source := range group.Sources {
			names = append(names, source.Overrides...)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(names)))
}

// inspectFamily reports on every group as if one policy selected them all.
func inspectFamily(root *binding.Family, parameter string, texts templateUserData, ofFiles binding.Findings) inspection {
	composed := binding.Compose(root, binding.Rules{Parameter: parameter})
	report := inspection{Groups: []inspectedGroup{}, Unattached: []inspectedSource{}}
	found := &binding.Findings{Problems: append([]fleet.Problem{}, ofFiles.Problems...), Warnings: append([]fleet.Problem{}, ofFiles.Warnings...)}
	var members []fleet.Member
	var groups []readiness.Group
	var obstacles []fleet.Problem
	attached := map[string]bool{}
	for _, path := range composed.GroupPaths {
		group, member := inspectGroup(composed, path, texts, found)
		declared := composed.Group(path)
		member.Grace, member.Warmup = declared.Grace, declared.Warmup
		report.Groups, members = append(report.Groups, group), append(members, member)
		groups = append(groups, readiness.Group{
			Member: member, Drains: declared.Drains, InlineGate: declared.InlineGate, Balanced: declared.Balanced, SharesLaunch: declared.SharesLaunch,
		})
		for _, ref := range member.ImageRefs {
			attached[ref.Path] = true
		}
		for _, problem := range group.Problems {
			obstacles = append(obstacles, problem.Problem)
		}
	}
	for _, path := range composed.SourcePaths {
		if traced := composed.Source(path); !attached[path] {
			report.Unattached = append(report.Unattached, sourceOf(traced, texts))
			// With no group in the stack at all, its templates are there for groups outside.
			if len(composed.GroupPaths) == 0 {
				ref, problems := composed.Foresee("", traced)
				member := composed.Member(fleet.Group{}, "", []fleet.ImageRef{ref}, &binding.Findings{})
				members, obstacles = append(members, member), append(obstacles, problems...)
				if risk := binding.AttributeRisk(member); risk != nil && !slices.Contains(found.Problems, *risk) {
					found.Problems = append(found.Problems, *risk)
				}
			}
		}
	}
	_, unused := composed.Review(members, found)
	composed.ForeseeMoves(members, unused, found)
	report.Problems, report.Warnings = found.Problems, append(append(found.Warnings, oneAlias(members)...), uncovered(root, "")...)
	report.take(readiness.Assess(groups, append(obstacles, found.Problems...), readiness.Settings{Parameter: parameter}))
	if len(members) == 0 || report.userDataIsIgnored() {
		report.Verdict = readiness.Edit
	}
	return report
}

func (report *inspection) take(assessed readiness.Assessment) {
	report.Verdict, report.Policy = assessed.Verdict, assessed.Settings
	for i, findings := range assessed.Findings {
		group := &report.Groups[i]
		for _, finding := range findings {
			group.Problems = slices.DeleteFunc(group.Problems, func(known advice) bool { return known.Code == finding.Code })
			if slices.Contains(policy.Risks, finding.Code) {
				group.Risks = append(group.Risks, finding)
			} else {
				group.Problems = append(group.Problems, finding)
			}
		}
	}
}

// userDataIsIgnored reports whether cloud-init would not run some group's user data, for which the gate fails a boot.
func (report inspection) userDataIsIgnored() bool {
	return slices.ContainsFunc(report.Groups, inspectedGroup.userDataIsIgnored)
}

func (group inspectedGroup) userDataIsIgnored() bool {
	return slices.ContainsFunc(group.Sources, func(source inspectedSource) bool {
		return slices.ContainsFunc(source.UserData, func(finding userdata.Finding) bool { return finding.Severity == userdata.Error })
	})
}

// inspectGroup adds to ofStack only warnings.
func inspectGroup(composed *binding.Composition, path string, texts templateUserData, ofStack *binding.Findings) (inspectedGroup, fleet.Member) {
	declared := composed.Group(path)
	group := inspectedGroup{LogicalID: path, Line: declared.Line, Problems: []advice{}, Risks: []advice{}, Advice: []advice{}}
	var refs []fleet.ImageRef
	for _, traced := range composed.Traces(path) {
		ref, problems := composed.Foresee(path, traced)
		group.Sources, refs = append(group.Sources, sourceOf(traced, texts)), append(refs, ref)
		for _, problem := range problems {
			group.Problems = addAdvice(group.Problems, advice{Problem: problem, Fix: readiness.Edit, Snippet: bindingSnippet(composed, path, traced, problem.Code)})
		}
		if safer, ok := bindingAdvice(traced); ok && len(problems) == 0 {
			group.Advice = addAdvice(group.Advice, safer)
		}
	}
	group.Binding = refs[0].Binding
	if refs[0].Parameter != "" {
		group.Parameter = &refs[0].Parameter
	}
	found := binding.Findings{Warnings: ofStack.Warnings}
	member := composed.Sized(path, refs, &found)
	member.HeedsBalancers = declared.HeedsBalancers
	group.RolledBy, ofStack.Warnings = member.RolledBy, found.Warnings
	for _, problem := range found.Problems {
		group.Problems = append(group.Problems, advice{Problem: problem, Fix: readiness.Edit})
	}
	if len(declared.Unvalued) > 0 {
		ofStack.Warnings = append(ofStack.Warnings, fleet.Problem{
			Code:   "assumed-size",
			Reason: fmt.Sprintf("no value is given for %s of %s, so it is taken to have %d to %d instances", strings.Join(declared.Unvalued, " and "), path, member.Capacity.Min, member.Capacity.Max),
			Remedy: "Give the values with --parameter.",
		})
	}
	inspectBoot(&group, &member, composed, texts)
	if unheld := group.Launches == launchesWatched || member.RolledBy == fleet.ByReplacingUpdate && !declared.InlineGate; unheld && declared.NoGrace {
		group.Advice = append(group.Advice, graceAdvice(member))
	}
	return group, member
}

// oneAlias notes that the alias which a plain parameter needs would drive the other parameters too.
func oneAlias(members []fleet.Member) []fleet.Problem {
	var names []string
	plain := false
	for _, member := range members {
		for _, ref := range member.ImageRefs {
			if ref.Parameter != "" && !slices.Contains(names, ref.Parameter) {
				names, plain = append(names, ref.Parameter), plain || ref.Binding == fleet.IDParameter
			}
		}
	}
	if !plain || len(names) < 2 {
		return nil
	}
	return []fleet.Problem{{
		Code:   "one-alias",
		Reason: "a plain AMI id needs the policy's alias, and that would give the same image to " + strings.Join(names, " and "),
		Remedy: "If they need different images, make each of them an AWS::SSM::Parameter::Value<AWS::EC2::Image::Id> with an alias of its own.",
	}}
}

// uncovered says what the report could not cover, and which AMI parameters do nothing.
func uncovered(family *binding.Family, prefix string) []fleet.Problem {
	var notes []fleet.Problem
	analysis := family.Analysis
	for _, gap := range analysis.Gaps {
		notes = append(notes, fleet.Problem{Code: "not-expanded", Reason: family.Stack.Name + ": " + gap + ", so groups may be missing from this report",
			Remedy: "Give a loop's list with --parameter, or inspect the processed template."})
	}
	for _, name := range slices.Sorted(maps.Keys(analysis.Parameters)) {
		if parameter := analysis.Parameters[name]; parameter.ImageType && parameter.Unused {
			notes = append(notes, fleet.Problem{Code: "unused-parameter", Reason: "nothing reads the AMI parameter " + prefix + name + " under these values, so amiroll leaves it alone"})
		}
	}
	for _, child := range analysis.Children {
		path := prefix + child.LogicalID
		if nested := family.Children[child.LogicalID]; nested != nil {
			notes = append(notes, uncovered(nested, path+"/")...)
		} else {
			notes = append(notes, fleet.Problem{Code: "nested-stack", Reason: "the nested stack " + path + " was not read; add --nested " + path + "=FILE to see its groups"})
		}
	}
	return notes
}
