package scan

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/policy"
	"github.com/amiroll/amiroll/internal/readiness"
	"github.com/amiroll/amiroll/internal/rollout"
)

// refusals are the problems of groups that another service manages.
var refusals = []string{"eks-managed", "beanstalk-managed", "operator-managed", "template-managed"}

// judge surveys three times: to see how each image is bound, to assess each workload once it has something to
// follow, and to confirm the proposed policies as they are written.
func (s *scanner) judge(ctx context.Context) ([]*Workload, error) {
	found, err := s.surveyAll(ctx, nil)
	if err != nil {
		return nil, err
	}
	s.readFollowed(ctx, found)
	aliases, chosen := s.aliasesInUse(found), map[string]Workload{}
	for _, each := range found {
		w := Workload{Workload: each}
		w.Rules, w.problem = s.chooseRules(ctx, each, aliases)
		for _, name := range w.overrideNames() {
			chosen[name] = w
		}
	}
	if found, err = s.surveyAll(ctx, chosen); err != nil {
		return nil, err
	}
	s.readFollowed(ctx, found)
	s.readDetails(ctx, found)
	workloads := make([]*Workload, len(found))
	for i, each := range found {
		workloads[i] = &Workload{Workload: each, Rules: chosen[each.Name].Rules, problem: chosen[each.Name].problem}
		s.assess(workloads[i])
	}
	return workloads, s.confirm(ctx, workloads)
}

func (s *scanner) assess(w *Workload) {
	for _, problem := range w.Problems {
		if slices.Contains(refusals, problem.Code) {
			w.Verdict, w.problem = Refused, problem
			return
		}
	}
	if hidden := s.hiddenPart(w); hidden.Exists() {
		w.Verdict, w.problem = Unknown, hidden
		return
	}
	problems := slices.Clone(w.Problems)
	if w.problem.Exists() {
		// It says why there is no alias, where the inventory only says that there is none.
		problems = append(slices.DeleteFunc(problems, func(p fleet.Problem) bool { return p.Code == "no-alias" }), w.problem)
	}
	// What ECS shows outranks a template's word.
	draft := rollout.NewDraft(&rollout.Record{}, &rollout.View{Workload: w.Workload, Detail: s.detailOf(w.Workload)})
	draft.NoteNodes()
	var groups []readiness.Group
	for _, member := range draft.Workload.Members {
		detail := s.Details[member.Name]
		hooks := rollout.HookStateOf(detail.Hooks)
		groups = append(groups, readiness.Group{
			Member: member, Drains: hooks.Drains, InlineGate: hooks.Hook == rollout.HookInline, Balanced: len(member.Balancers) > 0, SharesLaunch: hooks.SharesLaunch,
		})
		problems = append(problems, detail.ignoredUserData, noAgent(member.Name, detail))
	}
	problems = slices.DeleteFunc(problems, func(p fleet.Problem) bool { return !p.Exists() })
	assessed := readiness.Assess(groups, problems, w.Rules.Settings)
	w.Verdict, w.Rules.Settings, w.problem, w.findings = assessed.Verdict, assessed.Settings, cmp.Or(problems...), map[string][]readiness.Finding{}
	for i, member := range w.Members {
		w.findings[member.Name] = assessed.Findings[i]
	}
	if w.Verdict == readiness.Ready && !w.Rules.isZero() {
		w.Verdict = readiness.Setting
	}
}

func noAgent(group string, detail *Detail) fleet.Problem {
	if !detail.Silent {
		return fleet.Problem{}
	}
	return rollout.Problemf("no-agent",
		"Run the SSM agent, and give the instances' role AmazonSSMManagedInstanceCore. Or have them report on themselves, with the policy's gate.mode = report.",
		"Systems Manager is not in touch with the instances of %s, so their boots cannot be judged", group)
}

// hiddenPart finds a failed call without which the workload cannot be judged.
func (s *scanner) hiddenPart(w *Workload) fleet.Problem {
	var hidden []fleet.Problem
	for _, group := range s.groupsOf(w) {
		if group.Tags[fleet.StackIDTag] != "" && s.rootOf(group).ID == "" {
			hidden = append(hidden, s.snapshot.failure(listStacks))
		}
		if s.needsTemplateListing(group) {
			hidden = append(hidden, s.snapshot.failure(listTemplates))
		}
	}
	if w.Unread != nil {
		hidden = append(hidden, s.snapshot.explain(w.Unread))
	}
	if w.Rules.EditLaunchTemplates {
		// A stack that cannot be seen may own the launch template.
		hidden = append(hidden, s.snapshot.failure(listStacks), s.snapshot.failure(listResources))
	}
	if w.problem == s.snapshot.failure(listImages) {
		hidden = append(hidden, w.problem)
	}
	for _, member := range w.Members {
		hidden = append(hidden, s.Details[member.Name].hidden)
	}
	for _, ref := range imageRefs(w.Workload) {
		if fault := cmp.Or(s.valueFaults[ref.Alias], s.valueFaults[ref.Key]); fault != nil && (ref.Alias != "" || ref.Binding == fleet.LaunchTime) {
			hidden = append(hidden, s.snapshot.explain(fault))
		}
	}
	return cmp.Or(hidden...)
}

// groupsOf also finds those of a workload that could not be read, which has no members.
func (s *scanner) groupsOf(w *Workload) (groups []fleet.Group) {
	for _, member := range w.Members {
		groups = append(groups, member.Group)
	}
	if w.Unread == nil {
		return groups
	}
	for _, group := range s.groups {
		if slices.Contains(w.Locator.Groups, group.Name) || (w.Stack != nil && s.rootOf(group).ID == w.Stack.ID && !slices.Contains(w.Locator.Foreign, group.Name)) {
			groups = append(groups, group)
		}
	}
	return groups
}

// confirm takes out each workload that the roller would block under the proposed policies. That may block another, so it asks again.
func (s *scanner) confirm(ctx context.Context, workloads []*Workload) error {
	for _, w := range workloads {
		if err := checkWritable(w); Rolls(w.Verdict) && err != nil {
			w.block(rollout.Problemf("cannot-select", "Write its policy by hand, and select it by its tags.", "no policy can be proposed for it: %v", err))
		}
	}
	for settled := false; !settled; {
		set := load(Policies(workloads, Observe, Weekly))
		found, err := s.inventory.Survey(ctx, set, time.Time{})
		if err != nil {
			return err
		}
		s.readFollowed(ctx, found.Workloads)
		selected := map[string]fleet.Workload{}
		for _, each := range found.Workloads {
			selected[each.Name] = each
		}
		settled = true
		for _, w := range workloads {
			if Rolls(w.Verdict) {
				s.confirmOne(w, selected[w.Name], set)
				settled = settled && Rolls(w.Verdict)
			}
		}
	}
	return nil
}

func (s *scanner) confirmOne(w *Workload, selected fleet.Workload, set policy.Set) {
	switch {
	case len(selected.Policies) == 0:
		w.block(rollout.Problemf("cannot-select", "Write its policy by hand, and select it by its tags.",
			"its name does not fit in the %d policies of %d bytes that an install can have", policy.MaxPolicies, policy.MaxSize))
	case selected.Unread != nil:
		w.Verdict, w.problem = Unknown, s.snapshot.explain(selected.Unread)
	default:
		why, record := s.foresee(selected, set.For(selected.Policies[0], w.Name))
		if w.Length, w.TerminatesFirst = record.Estimate, record.TerminatesFirst; why.Exists() {
			w.block(why)
		}
	}
}

func (w *Workload) block(why fleet.Problem) { w.Verdict, w.problem = readiness.Edit, why }
