package offline

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/amiroll/amiroll/internal/cli/term"
	"github.com/amiroll/amiroll/internal/cloudinit/userdata"
	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/readiness"
)

func printInspection(env *term.Env, report inspection) error {
	if len(report.Groups) == 0 {
		env.Printf("The template declares no Auto Scaling group under these parameter values.\n")
	} else if err := printGroupTable(env, report); err != nil {
		return err
	}
	for _, group := range report.Groups {
		env.Printf("\n%s (line %d)\n", term.Bold(group.LogicalID), group.Line)
		for _, source := range group.Sources {
			env.Printf("  %s\n", describeSource(source))
		}
		env.Printf("  %s\n", describeRoller(group.RolledBy))
		printLaunches(env, group)
		printUserData(env, group.Sources)
		printAdvice(env, term.Red("blocked"), group.Problems)
		printAdvice(env, term.Yellow("risk"), group.Risks)
		printAdvice(env, term.Cyan("safer"), group.Advice)
	}
	if len(report.Unattached) > 0 {
		env.Printf("\n%s (a group elsewhere follows one only on $Latest)\n", term.Bold("Used by no group here"))
		for _, source := range report.Unattached {
			env.Printf("  %s\n", describeSource(source))
		}
		printUserData(env, report.Unattached)
	}
	if len(report.Problems)+len(report.Warnings) > 0 {
		env.Printf("\n%s\n", term.Bold("The stack"))
	}
	for _, problem := range report.Problems {
		printFinding(env, term.Red("blocked"), problem)
	}
	for _, warning := range report.Warnings {
		printFinding(env, term.Yellow("note"), warning)
	}
	return printVerdict(env, report)
}

func printVerdict(env *term.Env, report inspection) error {
	switch {
	case len(report.Groups)+len(report.Unattached) == 0:
		env.Printf("\nVerdict: %s. Nothing here launches instances that amiroll could replace.\n", term.Red(string(report.Verdict)))
	case report.Verdict == readiness.Ready:
		env.Printf("\nVerdict: %s. It rolls as it is, at any size.\n", term.Green(string(report.Verdict)))
	case report.Verdict == readiness.Setting:
		env.Printf("\nVerdict: %s. It rolls as it is, at any size, with these settings.\n", term.Yellow(string(report.Verdict)))
	default:
		env.Printf("\nVerdict: %s. It needs the changes above before it rolls at any size.\n", term.Red(string(report.Verdict)))
	}
	if report.Policy.IsZero() {
		return nil
	}
	settings, err := yaml.Marshal(report.Policy)
	env.Printf("  %s\n", term.Dim("# in the policy, or in its override for this workload"))
	for _, line := range term.SafeLines(string(settings)) {
		env.Printf("  %s\n", line)
	}
	return err
}

func printGroupTable(env *term.Env, report inspection) error {
	table := env.NewTable("GROUP", "BINDING", "PARAMETER", "ROLLED BY", "RISKS", "ROLLOUT")
	// All of these are said again below.
	table.Optional = []string{"PARAMETER", "ROLLED BY", "BINDING", "RISKS"}
	for _, group := range report.Groups {
		var risks []string
		for _, risk := range group.Risks {
			risks = append(risks, risk.Code)
		}
		outlook := term.Green("ready")
		needsEdit := func(finding advice) bool { return finding.Fix == readiness.Edit }
		if slices.ContainsFunc(group.Problems, needsEdit) || len(report.Problems) > 0 || group.userDataIsIgnored() {
			outlook = term.Red("blocked")
		} else if slices.ContainsFunc(group.Risks, needsEdit) {
			outlook = term.Yellow("at risk")
		} else if len(group.Problems)+len(group.Risks) > 0 {
			outlook = term.Yellow("needs a setting")
		} else if group.Launches == launchesWatched {
			outlook = term.Green("ready, watched")
		}
		table.Add(group.LogicalID, string(group.Binding), *cmp.Or(group.Parameter, new("-")), string(group.RolledBy), cmp.Or(strings.Join(risks, ", "), "-"), outlook)
	}
	return table.Print()
}

func describeSource(source inspectedSource) string {
	from := "a place that cannot be traced"
	switch source.Binding {
	case fleet.SSMParameter:
		from = "the SSM key in " + describeParameter(source.Parameter, source.Key)
	case fleet.IDParameter:
		from = describeParameter(source.Parameter, source.Image)
	case fleet.LaunchTime:
		from = source.Key + ", at each launch"
	case fleet.DynamicReference:
		from = "a dynamic reference" + inBrackets(source.Key)
	case fleet.Fixed:
		from = "the template itself" + inBrackets(source.Image)
	}
	name := source.LogicalID + inBrackets(strings.Join(source.InstanceTypes, ", "))
	return fmt.Sprintf("%s takes its AMI from %s.", name, from)
}

func describeParameter(name, value string) string {
	if name == "" {
		return "a nested stack's parameter" + inBrackets(value)
	}
	return "parameter " + name + inBrackets(value)
}

func inBrackets(text string) string {
	if text == "" {
		return ""
	}
	return " (" + text + ")"
}

func describeRoller(by fleet.RolledBy) string {
	switch by {
	case fleet.ByRollingUpdate:
		return "The stack's rolling update replaces the instances, terminating first; amiroll watches."
	case fleet.ByReplacingUpdate:
		return "The stack builds a new group and deletes the old one; amiroll watches."
	case fleet.ByStackRefresh:
		return "The stack's own instance refresh replaces the instances; amiroll watches."
	}
	return "amiroll replaces the instances with an instance refresh, launching first unless the policy or the group says otherwise."
}

func printLaunches(env *term.Env, group inspectedGroup) {
	env.Printf("  Launches are %s: %s.\n", group.Launches, group.LaunchesReason)
	if group.Launches == launchesWatched {
		env.Printf("  amiroll attaches no hook and judges each launch in service, unless gate.hold is always.\n")
	}
}

func printUserData(env *term.Env, sources []inspectedSource) {
	printed := map[string]bool{}
	for _, source := range sources {
		if printed[source.LogicalID] {
			continue
		}
		printed[source.LogicalID] = true
		for _, finding := range source.UserData {
			env.Printf("\n")
			printFinding(env, severityLabel(finding), fleet.Problem{
				Code: finding.Code, Remedy: finding.Remedy,
				Reason: fmt.Sprintf("line %d of the user data of %s: %s", finding.Line, source.LogicalID, finding.Message),
			})
		}
	}
}

func severityLabel(finding userdata.Finding) term.Styled {
	if finding.Severity == userdata.Error {
		return term.Red(string(finding.Severity))
	}
	return term.Yellow(string(finding.Severity))
}

func printAdvice(env *term.Env, label term.Styled, list []advice) {
	for _, item := range list {
		env.Printf("\n")
		shown, snippet := label, item.Snippet
		if item.Fix == readiness.Setting {
			shown, snippet = term.Yellow("setting"), "# in the policy\n"+item.Setting
		}
		printFinding(env, shown, item.Problem)
		for _, line := range term.SafeLines(snippet) {
			env.Printf("             %s\n", term.Dim(line))
		}
	}
}

func printFinding(env *term.Env, label term.Styled, problem fleet.Problem) {
	env.Printf("  %-8s %s: %s.\n", label, problem.Code, problem.Reason)
	if problem.Remedy != "" {
		env.Printf("           %s\n", problem.Remedy)
	}
}
