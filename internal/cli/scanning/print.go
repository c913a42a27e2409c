package scanning

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/amiroll/amiroll/internal/cli/term"
	"github.com/amiroll/amiroll/internal/readiness"
	"github.com/amiroll/amiroll/internal/scan"
	"github.com/amiroll/amiroll/internal/wording"
)

const placeHeading = "WHERE"

var verdictStyles = map[readiness.Verdict]func(string) term.Styled{
	readiness.Ready: term.Green, readiness.Setting: term.Cyan, readiness.Edit: term.Red, scan.Refused: term.Red, scan.Unknown: term.Yellow,
}

func printTables(env *term.Env, all results, hint bool) error {
	groups := groupsOf(all)
	summary := scan.Summary(groups)
	if unreached := len(all.Unreached()); unreached > 0 {
		summary += fmt.Sprintf("; %d of %d places not reached", unreached, len(all))
	} else if len(groups) == 0 {
		summary = "No Auto Scaling group was found. Check --profile and --region."
	}
	env.Say(term.Plain(""), term.Bold(summary))
	if len(groups) > 0 {
		env.Printf("\n")
		if err := cmp.Or(printGroups(env, all, groups), printProposals(env, all, hint)); err != nil {
			return err
		}
	}
	printGaps(env, all)
	return all.PrintUnder(env, placeHeading)
}

func newTable(env *term.Env, all results, headings ...string) *term.Rows {
	if all.Several() {
		headings = slices.Insert(headings, 0, placeHeading)
	}
	return env.NewTable(headings...)
}

func printGroups(env *term.Env, all results, groups []scan.Group) error {
	table := newTable(env, all, "GROUP", "STACK", "IMAGE", "AGE", "VERDICT")
	// A stack's name starts those of its groups, unless its template names them.
	table.Optional = []string{"STACK"}
	for _, group := range groups {
		age := "?"
		if group.ImageAgeDays != nil {
			age = fmt.Sprintf("%dd", *group.ImageAgeDays)
		}
		cells := []any{group.Name, *cmp.Or(group.Stack, new("-")), cmp.Or(group.ImageName, group.Image, "?"), age, verdictStyles[group.Verdict](string(group.Verdict))}
		if all.Several() {
			cells = slices.Insert(cells, 0, any(group.Place))
		}
		table.Add(cells...)
		if group.Remedy != "" {
			table.Note(term.Plain(group.Reason))
		}
		// The remedy for a gap is given once, below.
		if group.Verdict != scan.Unknown {
			table.Note(term.Dim(group.Remedy))
		}
	}
	return table.Print()
}

func printProposals(env *term.Env, all results, hint bool) error {
	const rolesShown = 10
	table, proposed := newTable(env, all, "PROPOSED POLICY", "STACKS", "GROUPS", "OVERRIDES", "FOLLOWS"), false
	var roles []string
	for _, each := range all.Answered() {
		for _, name := range slices.Sorted(maps.Keys(each.Answer.Policies)) {
			policy := each.Answer.Policies[name]
			table.Add(each.Row(name, len(policy.Select.Stacks), len(policy.Select.Groups), len(policy.Overrides), cmp.Or(policy.Follows(), "each workload's own"))...)
			proposed = true
		}
		for _, role := range each.Answer.PassRoles {
			roles = append(roles, role[strings.LastIndex(role, "/")+1:])
		}
	}
	if !proposed {
		return nil
	}
	env.Printf("\n")
	if err := table.Print(); err != nil {
		return err
	}
	if len(roles) > 0 {
		env.Say(term.Bold("pass_roles:"), term.Plain(wording.Listed(slices.Compact(slices.Sorted(slices.Values(roles))), rolesShown)))
	}
	if hint {
		env.Say(term.Plain(""), term.Dim("To save these in observe mode, with a rehearsal, add --write DIR."))
	}
	return nil
}

func printGaps(env *term.Env, all results) {
	var remedies []string
	for _, each := range all.Answered() {
		for _, gap := range each.Answer.Gaps {
			if len(remedies) == 0 {
				env.Printf("\n")
			}
			env.Say(term.Yellow("missing:"), term.Plain(placed(each.Place, gap.Problem().Reason)))
			remedies = append(remedies, gap.Problem().Remedy)
		}
	}
	for _, remedy := range slices.Compact(slices.Sorted(slices.Values(remedies))) {
		env.Say(term.Plain(""), term.Dim(remedy))
	}
}
