package offline

import (
	"cmp"
	"maps"
	"slices"

	"github.com/amiroll/amiroll/internal/binding"
	"github.com/amiroll/amiroll/internal/cloudinit/userdata"
	"github.com/amiroll/amiroll/internal/fleet"
)

type inspection struct {
	Groups []inspectedGroup `json:"groups"`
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

func imageRefOf(traced binding.ImageRef) fleet.ImageRef {
	return fleet.ImageRef{Path: traced.Path, Binding: traced.Binding, Parameter: traced.Parameter, Key: traced.Key, HomeKey: traced.Key}
}

// inspectFamily reports on every group as if one policy selected them all.
func inspectFamily(root *binding.Family, rules binding.Rules, texts templateUserData) inspection {
	composed := binding.Compose(root, rules)
	report := inspection{Groups: []inspectedGroup{}, Unattached: []inspectedSource{}}
	found := &binding.Findings{Problems: []fleet.Problem{}, Warnings: []fleet.Problem{}}
	var members []fleet.Member
	attached := map[string]bool{}
	for _, path := range composed.GroupPaths {
		group, member := inspectGroup(composed, path, texts)
		report.Groups, members = append(report.Groups, group), append(members, member)
		for _, ref := range member.ImageRefs {
			attached[ref.Path] = true
		}
	}
	for _, path := range composed.SourcePaths {
		if traced := composed.Source(path); !attached[path] {
			report.Unattached = append(report.Unattached, sourceOf(traced, texts))
			// With no group in the stack at all, its templates are there for groups outside.
			if len(composed.GroupPaths) == 0 {
				members = append(members, fleet.Member{ImageRefs: []fleet.ImageRef{imageRefOf(traced)}})
			}
		}
	}
	composed.Review(members, found)
	report.Problems, report.Warnings = found.Problems, append(found.Warnings, uncovered(root, "")...)
	return report
}

func inspectGroup(composed *binding.Composition, path string, texts templateUserData) (inspectedGroup, fleet.Member) {
	declared := composed.Group(path)
	group := inspectedGroup{LogicalID: path, Line: declared.Line, Problems: []advice{}, Risks: []advice{}, Advice: []advice{}}
	var refs []fleet.ImageRef
	for _, traced := range composed.Traces(path) {
		group.Sources, refs = append(group.Sources, sourceOf(traced, texts)), append(refs, imageRefOf(traced))
		blocked := traced.Problem
		if blocked == nil && traced.Binding.ThroughStack() {
			blocked = composed.NotFollowed(path, path, traced.Path, "")
		}
		if blocked != nil {
			group.Problems = addAdvice(group.Problems, advice{*blocked, bindingSnippet(composed, path, traced, blocked.Code)})
		} else if safer, ok := bindingAdvice(traced); ok {
			group.Advice = addAdvice(group.Advice, safer)
		}
	}
	group.Binding = refs[0].Binding
	if refs[0].Parameter != "" {
		group.Parameter = &refs[0].Parameter
	}
	var found binding.Findings
	member := composed.Member(fleet.Group{Name: path, Capacity: declaredCapacity(declared.Declared)}, path, refs, &found)
	group.RolledBy = member.RolledBy
	for _, problem := range found.Problems {
		group.Problems = append(group.Problems, advice{Problem: problem})
	}
	group.Risks = append(group.Risks, riskAdvice(member, declared.Drains)...)
	inspectBoot(&group, member, composed, texts)
	return group, member
}

// declaredCapacity is a new group's. A size that is not known counts as 1, the size at which a rolling update is least safe.
func declaredCapacity(declared fleet.Declared) fleet.Capacity {
	least := *cmp.Or(declared.Min, new(1))
	desired := *cmp.Or(declared.Desired, &least)
	return fleet.Capacity{Min: least, Desired: desired, Max: *cmp.Or(declared.Max, &desired)}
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
