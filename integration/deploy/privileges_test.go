//go:build integration

package deploy

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/sandbox/account"
	"github.com/amiroll/amiroll/internal/sandbox/chaos"
	"github.com/amiroll/amiroll/internal/sandbox/compute"
	"github.com/amiroll/amiroll/internal/sandbox/iam"
	"github.com/amiroll/amiroll/internal/sandbox/scenario"
	"github.com/amiroll/amiroll/internal/sandbox/sim"
)

type rolesByInstall func(t *testing.T, install string) roles

type workloadStatus struct{ Name, Phase, Reason, Remedy string }

func workloadsIn(t *testing.T, status []byte) map[string]workloadStatus {
	t.Helper()
	var answer struct{ Workloads []workloadStatus }
	check(t, json.Unmarshal(status, &answer))
	byName := map[string]workloadStatus{}
	for _, workload := range answer.Workloads {
		byName[workload.Name] = workload
	}
	return byName
}

func testLeastPrivilege(t *testing.T, rolesFor rolesByInstall) {
	used, granted := map[string]bool{}, []string{}
	for name, phases := range map[string]map[string]string{
		"by-name": {
			"web": "current", "with-role": "current", "rolling": "current", "replacing": "current", "refreshing": "current",
			"nested": "current", "api": "current", "hosts": "current", "collateral": "blocked",
		},
		"by-tag":   {"web": "rolled-back", "rolling": "rolled-back", "sized": "rolled-back", "api": "rolled-back", "search": "rolled-back", "numbered": "rolled-back"},
		"requests": {},
		"small":    {"web": "current"},
	} {
		t.Run(name, func(t *testing.T) {
			given := privilegeScenario(t, name)
			// What a plan reads depends on the step at which it finds a rollout.
			for after := time.Hour; after < 75*time.Minute; after += 5 * time.Second {
				given.Timeline = append(given.Timeline, scenario.Step{After: after, Invoke: `{"action": "plan"}`})
			}
			simulated := newSandbox(t, given)
			guarded := enforce(simulated, rolesFor(t, name))
			simulated.Run()
			expectOutcome(t, simulated.Report(), phases)
			guarded.expectNothingDenied(t)
			maps.Copy(used, guarded.used)
			granted = append(granted, guarded.granted(t)...)
		})
	}
	slices.Sort(granted)
	for _, grant := range slices.Compact(granted) {
		if !used[grant] {
			t.Errorf("granted but never used: %s", grant)
		}
	}
}

// Generated fleets under faults reach paths that no written scenario does. Their names are not the install's,
// so this judges actions and table partitions only.
func testRarePaths(t *testing.T, given roles) {
	// The roller repeats Auto Scaling's dry run, under the statement that is there for Auto Scaling.
	// The by-tag install has the grants of a policy that edits launch templates.
	granted := append(given.granted(t), "roller ec2:RunInstances", "roller ec2:CreateLaunchTemplateVersion", "roller ec2:ModifyLaunchTemplate")
	for seed := range uint64(40) {
		generated, err := chaos.Generate(seed).Scenario()
		check(t, err)
		simulated := newSandbox(t, generated)
		simulated.Gateway.Permit = func(function, action string, input any) error {
			for _, request := range requestsOf(simulated, action, input) {
				if call := describe(function, request); !slices.Contains(granted, call) {
					t.Errorf("seed %d: not granted: %s", seed, call)
					granted = append(granted, call)
				}
			}
			return nil
		}
		simulated.Run()
	}
}

func expectOutcome(t *testing.T, report account.Report, phases map[string]string) {
	t.Helper()
	if len(report.Violations) > 0 || report.StatusError != "" || len(report.Warnings) > 0 {
		t.Fatalf("the run went wrong: %v %s %v", report.Violations, report.StatusError, report.Warnings)
	}
	for _, answer := range report.Answers {
		if answer.Error != "" {
			t.Errorf("%s was refused: %s", answer.Request, answer.Error)
		}
	}
	workloads := workloadsIn(t, report.Status)
	for name, phase := range phases {
		if workloads[name].Phase != phase {
			t.Errorf("%s is %+v, want %s", name, workloads[name], phase)
		}
	}
}

func testScope(t *testing.T, given roles) {
	simulated := newSandbox(t, privilegeScenario(t, "by-name"))
	const refresh, changeSet = "autoscaling:StartInstanceRefresh", "cloudformation:ExecuteChangeSet"
	selected := simulated.Compute.GroupAt("web", "Group").Name
	foreign := newRequest(changeSet, simulated.Stacks.Stack("web").ID)
	foreign.Context["cloudformation:ChangeSetName"] = []string{"somebody-elses"}
	partition := func(action, name string) iam.Request {
		request := newRequest(action, sim.ARN("dynamodb", "table/amiroll"))
		request.Context[leadingKeys] = []string{name}
		return request
	}
	if !given.policies[account.Roller].Allows(groupRequest(simulated, refresh, selected)) {
		t.Error("the roller cannot refresh a selected stack's group")
	}
	for function, requests := range map[string][]iam.Request{
		account.Roller: {
			groupRequest(simulated, refresh, simulated.Compute.GroupAt("web-admin", "Group").Name),
			groupRequest(simulated, refresh, "api-admin"),
			groupRequest(simulated, "autoscaling:DeleteAutoScalingGroup", selected),
			newRequest(changeSet, simulated.Stacks.Stack("web-admin").ID),
			foreign,
			newRequest("cloudformation:UpdateStack", simulated.Stacks.Stack("web").ID),
			newRequest("ssm:PutParameter", compute.ParameterARN("/golden/web")),
			newRequest("ssm:PutParameter", compute.ParameterARN(fleet.PolicyPath+"prod")),
			forwardedRequest("iam:PassRole", compute.IAMARN("role/admin")),
			partition("dynamodb:PutItem", "orders"),
			partition("dynamodb:DeleteItem", "history"),
		},
		account.Gate: {
			newRequest("ssm:SendCommand", "arn:aws:ssm:us-east-1::document/AWS-RunShellScript"),
			newRequest("ssm:SendCommand", sim.ARN("ssm", "document/amiroll-probe-other")),
			partition("dynamodb:PutItem", "card"),
		},
		account.Control: {
			groupRequest(simulated, refresh, selected),
			newRequest("ssm:PutParameter", compute.ParameterARN(fleet.PinPath+"api/golden.web")),
			partition("dynamodb:PutItem", "state"),
		},
	} {
		for _, request := range requests {
			if given.policies[function].Allows(request) {
				t.Errorf("%s is allowed on %s", describe(function, request), request.Resource)
			}
		}
	}
}

func testTemplateScope(t *testing.T, rolesFor rolesByInstall) {
	const listed = "lt-0123456789abcdef0"
	for _, c := range []struct {
		install, id, team string
		allowed           bool
	}{
		{"by-tag", "lt-01", "plain", true},
		{"by-tag", "lt-01", "shop", false}, // selected, but by a policy that does not edit
		{"by-tag", listed, "", true},
		{"by-name", listed, "", false}, // listed, but no policy edits
	} {
		for _, action := range []string{"ec2:CreateLaunchTemplateVersion", "ec2:ModifyLaunchTemplate", "ec2:DeleteLaunchTemplateVersions"} {
			request := withTags(newRequest(action, sim.ARN("ec2", "launch-template/"+c.id)), map[string]string{"team": c.team})
			if got := rolesFor(t, c.install).policies[account.Roller].Allows(request); got != (c.allowed && !strings.Contains(action, "Delete")) {
				t.Errorf("%+v: %s is allowed: %v", c, action, got)
			}
		}
	}
}

func testLeavingAPolicy(t *testing.T, rolesFor rolesByInstall) {
	given := privilegeScenario(t, "small")
	given.Timeline = []scenario.Step{{After: time.Hour + time.Second, RemovePolicy: &scenario.Named{Name: "prod"}}}
	simulated := newSandbox(t, given)
	guarded := enforce(simulated, rolesFor(t, "small"))
	simulated.RunFor(time.Hour)
	group := simulated.Compute.GroupAt("web", "Group")
	if group.Hook(fleet.HookName) == nil {
		t.Fatal("the hook was never attached")
	}
	guarded.roles = rolesFor(t, "no-policy")
	simulated.Run()
	guarded.expectNothingDenied(t)
	if group.Hook(fleet.HookName) != nil {
		t.Error("the hook is still attached")
	}
	for name, want := range map[string]bool{"amiroll-rehearsal-20270104-090000": true, "amiroll-1": false, "somebody-elses": false} {
		request := newRequest("cloudformation:DeleteChangeSet", simulated.Stacks.Stack("web").ID)
		request.Context["cloudformation:ChangeSetName"] = []string{name}
		if got := guarded.policies[account.Roller].Allows(request); got != want {
			t.Errorf("the roller may delete the change set %s: %t", name, got)
		}
	}
}

func testMissingPermissions(t *testing.T, rolesFor rolesByInstall) {
	withoutServiceRole := func(s *scenario.Scenario) {
		web := s.Stacks["web"]
		web.Role = ""
		s.Stacks["web"] = web
	}
	for name, test := range map[string]struct {
		install, want string
		change        func(*scenario.Scenario)
	}{
		"an instance role that is not listed": {"no-pass-role", "iam:PassRole", func(s *scenario.Scenario) {
			s.Readings = map[string]bool{compute.RefreshChecksPermissions: true}
		}},
		"the same, in a stack with no service role":  {"no-pass-role", "iam:PassRole", withoutServiceRole},
		"a stack that has no service role after all": {"small", "ec2:CreateLaunchTemplateVersion", withoutServiceRole},
		"a stack outside the role's reach":           {"by-tag", "autoscaling:PutLifecycleHook", func(*scenario.Scenario) {}},
	} {
		t.Run(name, func(t *testing.T) {
			given := privilegeScenario(t, "small")
			test.change(given)
			simulated := newSandbox(t, given)
			enforce(simulated, rolesFor(t, test.install))
			simulated.Run()
			if web := workloadsIn(t, simulated.Report().Status)["web"]; web.Phase == "current" || !strings.Contains(web.Reason+web.Remedy, test.want) {
				t.Errorf("status does not name %s: %+v", test.want, web)
			}
			if test.install == "no-pass-role" && given.Stacks["web"].Role == "" {
				phase := workloadsIn(t, simulated.Report().Status)["web"].Phase
				if updates := simulated.Gateway.Counts()["cloudformation:ExecuteChangeSet"]; phase != "blocked" || updates > 0 {
					t.Errorf("it is %s after %d updates, want it blocked before any", phase, updates)
				}
			}
		})
	}
}

func testViewers(t *testing.T, planned plan) {
	control := sim.ARN("lambda", "function:amiroll-control")
	alias := planned.of(moduleOf("small"), "aws_lambda_alias")[0].text("name")
	reach := map[string][]string{}
	for _, managed := range planned.of(moduleOf("small"), "aws_iam_policy") {
		policy, err := iam.Parse(managed.text("policy"))
		check(t, err)
		for _, function := range []string{control, control + ":" + alias, control + ":$LATEST", sim.ARN("lambda", "function:amiroll-roller")} {
			if policy.Allows(newRequest("lambda:InvokeFunction", function)) {
				reach[managed.Index.(string)] = append(reach[managed.Index.(string)], function)
			}
		}
	}
	if want := map[string][]string{"viewer": {control + ":" + alias}, "operator": {control, control + ":" + alias}}; !maps.EqualFunc(reach, want, slices.Equal) {
		t.Errorf("the policies reach %v, want %v", reach, want)
	}

	simulated := newSandbox(t, privilegeScenario(t, "small"))
	simulated.RunFor(30 * time.Minute)
	_, err := simulated.InvokeAlias(account.Control, alias, []byte(`{"action": "status"}`))
	check(t, err)
	for _, request := range []string{
		`{"action": "pause", "all": true, "reason": "test"}`,
		`{"action": "detach", "reason": "test", "tf": {"action": "delete"}}`,
	} {
		if _, err := simulated.InvokeAlias(account.Control, alias, []byte(request)); err == nil || !strings.Contains(err.Error(), "read-only") {
			t.Errorf("the alias answered %s with %v", request, err)
		}
	}
}
