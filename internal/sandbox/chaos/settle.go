package chaos

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/cloudformation"
	"github.com/aws/aws-sdk-go-v2/service/cloudformation/types"

	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/policy"
	"github.com/amiroll/amiroll/internal/sandbox/account"
	"github.com/amiroll/amiroll/internal/sandbox/check"
	"github.com/amiroll/amiroll/internal/sandbox/compute"
	"github.com/amiroll/amiroll/internal/sandbox/scenario"
	"github.com/amiroll/amiroll/internal/sandbox/sim"
)

// standing is what status says of a workload.
type standing struct {
	Name, Phase, Code, Reason string
	Warnings                  []struct{ Code string }
	ActionNeeded              bool `json:"action_needed"`
}

// workload is a stack or lone group as it truly is, beside what status says of it.
type workload struct {
	account *account.Account
	standing
	check.Evidence
	groups []*compute.Group
	// rules is nil if no policy selects it.
	rules *policy.Policy
	all   []*workload
}

// unsettled lists what is not yet as it should be once faults have stopped.
func unsettled(a *account.Account, watch *check.Watch, report account.Report) []sim.Violation {
	var status struct{ Workloads []standing }
	_ = json.Unmarshal(report.Status, &status) // a status that cannot be read is a violation already
	var all []*workload
	for _, name := range slices.Concat(scenario.Names(a.Scenario.Stacks), scenario.Names(a.Scenario.Groups)) {
		w := &workload{account: a, standing: standing{Name: name}, Evidence: watch.Evidence(name)}
		w.rules = w.Rules()
		if at := slices.IndexFunc(status.Workloads, func(s standing) bool { return s.Name == name }); at >= 0 {
			w.standing = status.Workloads[at]
		}
		w.groups = slices.DeleteFunc(slices.Clone(a.Compute.Groups()), func(g *compute.Group) bool { return g.Stack != name && !w.Includes(g.Name) })
		all = append(all, w)
	}
	var found []sim.Violation
	for _, w := range all {
		w.all = all
		if why := cmp.Or(w.wrongPhase(), w.wrongHook(), w.strayChangeSet()); why != "" {
			found = append(found, sim.Violation{At: a.World.Now(), Promise: 9, Kind: "never-settled", Message: w.Name + ": " + why})
		}
	}
	return found
}

func (w *workload) wrongPhase() string {
	switch {
	case w.rules == nil && w.Phase != "":
		return "no policy selects it, and it is still " + w.Phase
	case w.rules == nil, w.PolicyBroken() && (w.Phase == "" || w.Code == "policy-broken"):
		return ""
	case w.Phase == "current" && w.Behind():
		return "it is called current, and is not on its alias's image"
	case w.Phase == "current":
		return ""
	case slices.Contains([]string{"waiting", "blocked", "rolled-back", "failed"}, w.Phase) && w.excused(w.Code):
		return ""
	}
	return fmt.Sprintf("it is %s (%s): %s", w.Phase, w.Code, w.Reason)
}

func (w *workload) traits() traits { return traitsOf(w.account.Scenario.Stacks[w.Name].Template.Path) }

func (w *workload) wrongHook() string {
	for _, g := range w.groups {
		hook := g.Hook(fleet.HookName)
		switch {
		case hook == nil || hook.Metadata != fleet.AttachedMark || w.PolicyBroken():
		case w.rules == nil || w.rules.Observe || w.rules.Gate.Mode == policy.GateOff || w.rules.Gate.Hold == policy.HoldNever:
			return "the hook is still attached to " + g.Name
		case hook.DefaultResult == fleet.Abandon && w.rules.Gate.WhenBlind != policy.Abandon:
			return "the hook of " + g.Name + " still abandons by default"
		}
	}
	return ""
}

func (w *workload) changeSets() []types.ChangeSetSummary {
	listed, err := w.account.Stacks.CloudFormation.ListChangeSets(context.Background(), &cloudformation.ListChangeSetsInput{StackName: &w.Name})
	if err != nil {
		return nil // it has no stack
	}
	return listed.Summaries
}

func isOurs(set types.ChangeSetSummary) bool {
	return strings.HasPrefix(aws.ToString(set.ChangeSetName), fleet.ChangeSetPrefix)
}

func (w *workload) strayChangeSet() string {
	for _, set := range w.changeSets() {
		if isOurs(set) && !strings.HasPrefix(string(set.ExecutionStatus), "EXECUTE_") {
			return "the change set " + aws.ToString(set.ChangeSetName) + " is left"
		}
	}
	return ""
}
