package inventory

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/policy"
)

// This file holds what only a survey can find of a launch template that amiroll may edit: who else depends on it.

// editorOf returns the one policy that selects a lone group, if it lets amiroll edit the group's launch templates.
func (s *survey) editorOf(group *fleet.Group) (rules policy.Policy, edits bool) {
	for _, each := range s.policies {
		if !each.Select.MatchesGroup(group.Name, group.Tags) {
			continue
		}
		if rules.Name != "" {
			return rules, false
		}
		rules = each.For(group.Name)
	}
	return rules, rules.EditLaunchTemplates
}

// joinSharers makes one unit, named after the first, of the lone groups that a policy moves by the same launch template.
func (s *survey) joinSharers(ctx context.Context, units []*unit) []*unit {
	type share struct{ policy, alias, template string }
	first, joined := map[share]*unit{}, map[*unit]*unit{}
	leader := func(u *unit) *unit {
		for joined[u] != nil {
			u = joined[u]
		}
		return u
	}
	for _, u := range units {
		if u.root != nil {
			continue
		}
		group := u.groups[0]
		rules, edits := s.editorOf(group)
		for _, source := range group.Sources {
			if !edits || source.TemplateID == "" || source.Image != "" {
				continue
			}
			key := share{rules.Name, rules.Alias, source.TemplateID}
			first[key] = cmp.Or(first[key], u)
			into, from := leader(first[key]), leader(u)
			if into == from || s.readsAtLaunch(ctx, group, source) {
				continue
			}
			if from.name < into.name {
				into, from = from, into
			}
			into.groups, joined[from] = append(into.groups, from.groups...), into
			slices.SortFunc(into.groups, func(a, b *fleet.Group) int { return cmp.Compare(a.Name, b.Name) })
		}
	}
	return slices.DeleteFunc(units, func(u *unit) bool { return joined[u] != nil })
}

// checkSharedRules blocks each unit of joined groups for which the overrides differ, as a workload has one set of rules.
func (s *survey) checkSharedRules(chosen []*unit) {
	for _, u := range chosen {
		if u.root != nil || len(u.groups) < 2 {
			continue
		}
		first, _ := s.editorOf(u.groups[0])
		for _, group := range u.groups[1:] {
			if own, _ := s.editorOf(group); !own.SameRules(first) {
				u.conflicts = append(u.conflicts, fleet.Problem{
					Code:   "overrides-differ",
					Reason: fmt.Sprintf("%s and %s share a launch template and so move as one, but the policy's overrides give them different rules", u.name, group.Name),
					Remedy: "Give them the same override, or give each a launch template of its own.",
				})
				break
			}
		}
	}
}

// readsAtLaunch reports whether a launch template is known to take its image from SSM, and so is never edited.
func (s *survey) readsAtLaunch(ctx context.Context, group *fleet.Group, source fleet.SourceRef) bool {
	facts, err := s.sourceOf(ctx, group, source)
	if err != nil {
		// Whether these groups are one workload is not known yet.
		s.Complete = s.Complete && !transient(err)
	}
	return facts != nil && strings.HasPrefix(facts.Image, "resolve:ssm:")
}

// findTemplateUsers notes, for each launch template of a unit whose policy edits them, who else depends on it.
func (s *survey) findTemplateUsers(chosen []*unit) {
	type head struct{ template, version string }
	followers := map[head][]*fleet.Group{}
	for _, group := range s.groups {
		for _, source := range group.Sources {
			if !group.Deleting && source.Image == "" {
				key := head{source.TemplateID, source.Version}
				followers[key] = append(followers[key], group)
			}
		}
	}
	for _, u := range chosen {
		outsider := func(template, version string) string {
			for _, group := range followers[head{template, version}] {
				if !slices.Contains(u.members, group) {
					return group.Name
				}
			}
			return ""
		}
		if !u.policies[0].EditLaunchTemplates {
			continue
		}
		u.templates = map[string]fleet.TemplateUsers{}
		for _, group := range u.members {
			for _, source := range group.Sources {
				if id := source.TemplateID; id != "" {
					_, owned := s.ownerOf(group, source)
					u.templates[id] = fleet.TemplateUsers{
						InStack: owned, Unsure: s.closedStack, OnLatest: outsider(id, fleet.LatestVersion), OnDefault: outsider(id, fleet.DefaultVersion),
					}
				}
			}
		}
	}
}

// checkTemplatePins blocks each workload whose pin is also named by a launch template that does not move with its own.
func (s *survey) checkTemplatePins() {
	claims := map[string][]string{}
	for _, id := range slices.Sorted(maps.Keys(s.heads)) {
		if pin := s.heads[id].Tags[fleet.PinTag]; pin != "" {
			claims[pin] = append(claims[pin], id)
		}
	}
	for i := range s.Workloads {
		w := &s.Workloads[i]
		for _, member := range w.Members {
			for _, ref := range member.ImageRefs {
				others := slices.DeleteFunc(slices.Clone(claims[ref.Pin]), func(id string) bool { return movesWith(*w, id, ref) })
				if ref.Binding == fleet.LaunchTemplate && len(others) > 0 {
					problem := sharedPin(w.Name, ref.Pin, []string{fmt.Sprintf("the launch template %s, by its tag %s", s.heads[others[0]].Name, fleet.PinTag)})
					w.Problems, w.Locator.Conflicts = addOnce(w.Problems, problem), addOnce(w.Locator.Conflicts, problem)
				}
			}
		}
	}
}

func movesWith(w fleet.Workload, template string, ref fleet.ImageRef) bool {
	return slices.ContainsFunc(w.Members, func(member fleet.Member) bool {
		return slices.ContainsFunc(member.ImageRefs, func(other fleet.ImageRef) bool {
			return other.Source.TemplateID == template && other.MovesWith == ref.MovesWith
		})
	})
}
