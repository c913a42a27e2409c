package scan_test

import (
	"encoding/json"
	"errors"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/amiroll/amiroll/internal/sandbox/account"
	"github.com/amiroll/amiroll/internal/sandbox/iam"
	"github.com/amiroll/amiroll/internal/sandbox/sim"
	"github.com/amiroll/amiroll/internal/sandbox/transport"
	"github.com/amiroll/amiroll/internal/scan"
)

// holdTo gives the scanner the printed policy, less one action.
func holdTo(t *testing.T, a *account.Account, without string) {
	t.Helper()
	document := scan.IAMPolicy()
	document.Statement[0].Action = slices.DeleteFunc(document.Statement[0].Action, func(action string) bool { return action == without })
	text, err := json.Marshal(document)
	check(t, err)
	policy, err := iam.Parse(string(text))
	check(t, err)
	a.Gateway.Permit = func(_, action string, _ any) error {
		// A DescribeStacks that names no stack needs ListStacks too.
		if action == "cloudformation:DescribeStacks" && !policy.Allows(iam.Request{Action: "cloudformation:ListStacks", Resource: "*"}) {
			action = "cloudformation:ListStacks"
		}
		if !policy.Allows(iam.Request{Action: action, Resource: "*"}) {
			return errors.New("it lacks " + action)
		}
		return nil
	}
}

func TestThePrintedPolicyIsEnoughAndOnlyReads(t *testing.T) {
	a := uninstalled(t, shapes(t))
	holdTo(t, a, "")
	before := len(a.World.Journal)
	same(t, "gaps", scanned(t, a).Gaps, []scan.Gap{})
	for _, entry := range a.World.Journal[before:] {
		if call, changes := entry.Fact.(*sim.Call); changes {
			t.Errorf("it called %s", call.Action)
		}
	}
	for _, action := range slices.Concat(slices.Collect(maps.Keys(a.Gateway.Counts())), scan.IAMPolicy().Statement[0].Action) {
		if !regexp.MustCompile(`:(Describe|List|Get)[A-Z]`).MatchString(action) {
			t.Errorf("%s is no read", action)
		}
	}
}

func TestEachActionIsNeededAndItsDenialCostsOnlyWhatItHides(t *testing.T) {
	t.Parallel()
	// By action, a group that can then not be judged, and one that still can.
	costs := map[string][2]string{
		"autoscaling:DescribeLaunchConfigurations": {"configuration/Group", "web/Group"},
		"autoscaling:DescribeLifecycleHooks":       {"drained-outside/Group", "api"},
		"cloudformation:DescribeStacks":            {"web/Group", "pinned"},
		"cloudformation:ListStacks":                {"api", "pinned"},
		"cloudformation:GetTemplate":               {"web/Group", "api"},
		"cloudformation:ListStackResources":        {"api", "pinned"},
		"ec2:DescribeImages":                       {"numbered", "api"},
		"ec2:DescribeLaunchTemplateVersions":       {"api", "configuration/Group"},
		"ec2:DescribeLaunchTemplates":              {"api", "web/Group"},
		"ecs:DescribeCapacityProviders":            {"hosts", "api"},
		"ecs:DescribeClusters":                     {"hosts", "api"},
		"ecs:ListClusters":                         {"hosts", "api"},
		"ssm:GetParameters":                        {"web/Group", "numbered"},
	}
	// Without these, another verdict is right for what is left to see.
	changed := map[string][]string{
		"ssm:DescribeInstanceInformation": {"agentless"},
		"ec2:DescribeImages":              {"misfit/Group", "root-snapshot"},
	}
	a := uninstalled(t, shapes(t))
	whole := byLabel(a, scanned(t, a))
	for _, action := range scan.IAMPolicy().Statement[0].Action {
		t.Run(action, func(t *testing.T) {
			holdTo(t, a, action)
			found, err := try(t, a)
			if action == "autoscaling:DescribeAutoScalingGroups" {
				if err == nil || !strings.Contains(err.Error(), action+" is denied") || !strings.Contains(err.Error(), "--print-policy") {
					t.Errorf("got %v", err)
				}
				return
			}
			check(t, err)
			if len(found.Gaps) != 1 || !found.Gaps[0].Denied || !strings.Contains(found.Gaps[0].Error, action) {
				t.Fatalf("the gaps are %+v", found.Gaps)
			}
			groups, cost := byLabel(a, found), costs[action]
			same(t, "groups", len(groups), len(whole))
			for label, group := range groups {
				switch {
				case group.Verdict != scan.Unknown:
					if label == cost[0] || (group.Verdict != whole[label].Verdict && !slices.Contains(changed[action], label)) {
						t.Errorf("%s, which was %s, is %+v", label, whole[label].Verdict, group)
					}
				case cost[0] == "" || label == cost[1] || !strings.Contains(group.Reason, found.Gaps[0].Action):
					t.Errorf("%s is %+v", label, group)
				}
			}
			same(t, "an image", groups["web/Group"].Image, whole["web/Group"].Image)
			written(t, found)
		})
	}
}

func TestAnOutageIsNamedAndThrottlingCostsNothing(t *testing.T) {
	a := uninstalled(t, shapes(t))
	whole := rolling(a, scanned(t, a))
	a.Gateway.Faults = transport.Faults{Throttle: 0.2}
	same(t, "throttled", rolling(a, scanned(t, a)), whole)

	a.Gateway.Faults = transport.Faults{}
	a.Gateway.StartOutage("ecs", time.Hour)
	found := scanned(t, a)
	if hosts := byLabel(a, found)["hosts"]; len(found.Gaps) != 1 || found.Gaps[0].Denied || hosts.Verdict != scan.Unknown || !strings.Contains(hosts.Reason, "ecs:ListClusters failed") {
		t.Errorf("got %+v and %+v", found.Gaps, hosts)
	}
}
