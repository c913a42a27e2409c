package inventory

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/amiroll/amiroll/internal/binding"
	"github.com/amiroll/amiroll/internal/fleet"
)

// build reads the templates of a chosen unit. Whatever goes wrong is left in the workload's Unread.
func (p *pass) build(ctx context.Context, u *unit) fleet.Workload {
	w := p.outline(u)
	if err := p.fill(ctx, &w, u); err != nil {
		w = p.outline(u)
		w.Unread = err
	}
	w.Problems = append(w.Problems, u.conflicts...)
	if len(u.policies) > 1 {
		w.Problems = slices.Insert(w.Problems, 0, fleet.Problem{
			Code:   "two-policies",
			Reason: fmt.Sprintf("%s is selected by more than one policy: %s", w.Name, strings.Join(w.Policies, ", ")),
			Remedy: "Narrow their `select` until one policy has the stack and all of the groups that it feeds.",
		})
	}
	return w
}

func (p *pass) fill(ctx context.Context, w *fleet.Workload, u *unit) error {
	if u.root != nil && u.root.err != nil {
		return u.root.err
	}
	family, err := p.analyse(ctx, u.root)
	if err != nil {
		return err
	}
	lives := make([]binding.Live, len(u.members))
	sources := make([][]*sourceFacts, len(u.members))
	for i, group := range u.members {
		if err := p.unreadPools[group.Name]; err != nil {
			return err
		}
		if lives[i], sources[i], err = p.memberOf(ctx, u, group); err != nil {
			return err
		}
	}
	binding.Fill(w, family, binding.Rules{Alias: u.policies[0].Alias, Parameter: u.policies[0].Parameter}, lives)
	for i := range w.Members {
		if err := p.finishMember(ctx, w, &w.Members[i], sources[i]); err != nil {
			return err
		}
	}
	if err := p.describeTemplates(ctx, w, u, sources); err != nil {
		return err
	}
	if err := p.narrowPatterns(ctx, w); err != nil {
		return err
	}
	checkReplacedNames(w, u)
	return p.checkBystanders(ctx, w, u, family, lives)
}

// liveOf says where a group and its sources are in the root's family, and what the sources hold now.
func (p *pass) liveOf(ctx context.Context, root *stack, group *fleet.Group) (binding.Live, []*sourceFacts, error) {
	live := binding.Live{Group: *group}
	if home, inStack := p.homeOf(group); inStack && home.stack.root == root {
		live.Path = home.path()
	}
	sources := make([]*sourceFacts, len(group.Sources))
	for i, ref := range group.Sources {
		facts, err := p.sourceOf(ctx, group, ref)
		if err != nil {
			return live, nil, fmt.Errorf("reading what group %s launches from: %w", group.Name, err)
		}
		launch := binding.Launch{Source: ref}
		if owner, owned := p.ownerOf(group, ref); owned && owner.stack.root == root {
			launch.Path = owner.path()
		}
		lost := facts == nil || (ref.Configuration != "" && live.Path != "" && launch.Path == "")
		if lost && root != nil && root.Busy() {
			return live, nil, &fleet.Fault{
				Kind: fleet.Transient, Action: "cloudformation:ListStackResources", Code: root.Status,
				Message: "stack " + root.Name + " is replacing what group " + group.Name + " launches from",
			}
		}
		if facts != nil {
			launch.ImageID, launch.Script = facts.Image, facts.Script
		}
		sources[i], live.Launches = facts, append(live.Launches, launch)
	}
	return live, sources, nil
}

// finishMember adds what comes from the live sources rather than from the stack's template.
func (p *pass) finishMember(ctx context.Context, w *fleet.Workload, member *fleet.Member, sources []*sourceFacts) error {
	if len(sources) == 0 || slices.Contains(sources, nil) {
		w.Problems, w.SourceMissing = slices.Insert(w.Problems, 0, missingSource(member, sources)), true
	}
	for i, facts := range sources {
		if facts == nil {
			continue
		}
		ref := member.Sources[i]
		member.Boot.Sources = append(member.Boot.Sources, fleet.SourceID(ref.Configuration, ref.TemplateID, facts.Version))
		if err := p.describeHardware(ctx, member, &member.ImageRefs[i], facts); err != nil {
			return err
		}
		for _, finding := range facts.Findings {
			w.Warnings = addOnce(w.Warnings, finding)
		}
	}
	return nil
}

func missingSource(member *fleet.Member, sources []*sourceFacts) fleet.Problem {
	what := "its launch template"
	if i := slices.Index(sources, nil); i >= 0 {
		ref := member.Sources[i]
		what = cmp.Or(ref.Configuration, "version "+ref.Version+" of "+ref.TemplateID)
	}
	return fleet.Problem{
		Code:   "source-missing",
		Reason: fmt.Sprintf("group %s cannot launch instances: %s no longer exists", member.Name, what),
		Remedy: "Point the group at a launch template version that exists.",
	}
}

// checkReplacedNames refuses a group that would drop out of its policy halfway through a rollout.
func checkReplacedNames(w *fleet.Workload, u *unit) {
	selection := u.policies[0].Select
	for _, member := range w.Members {
		byNameAlone := slices.Contains(selection.Groups, member.Name) && !selection.MatchesGroup("", member.Tags)
		if member.RolledBy == fleet.ByReplacingUpdate && byNameAlone && !selection.MatchesStack(w.Stack.Name, w.Stack.Tags) {
			w.Problems = append(w.Problems, fleet.Problem{
				Code:   "group-renamed",
				Reason: fmt.Sprintf("group %s is selected by its name, but stack %s replaces it at each update with a group of another name", member.Name, w.Name),
				Remedy: fmt.Sprintf("Select it by its tags, or put %s in `select.stacks`.", w.Name),
			})
		}
	}
}
