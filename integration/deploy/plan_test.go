//go:build integration

package deploy

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/amiroll/amiroll/internal/cloudinit"
	"github.com/amiroll/amiroll/internal/sandbox/scenario"
)

// inputs are the module's variables for one install.
type inputs struct {
	Policies           map[string]json.RawMessage `json:"policies"`
	PassRoles          []string                   `json:"pass_roles"`
	WithoutServiceRole bool                       `json:"stacks_without_service_role"`
	Everything         bool                       `json:"everything"`
}

const (
	keyARN       = "arn:aws:kms:us-east-1:123456789012:key/mrk-1234abcd12ab34cd56ef1234567890ab"
	manyPolicies = 31
)

var longPath = strings.Repeat("division/", 50)

// manyRoles have the longest names that IAM takes, and every other one a long path.
func manyRoles() (arns []string) {
	for n := range 500 {
		arns = append(arns, fmt.Sprintf("arn:aws:iam::123456789012:role/%s%064d", strings.Repeat(longPath, n%2), n))
	}
	return arns
}

// everything has each option on, and lists that are too long for an inline policy.
func everything() inputs {
	policies := map[string]json.RawMessage{
		"tagged": []byte(`{"select": {"tags": {"team": "shop"}, "except": ["legacy"]}, "edit_launch_templates": true}`),
		"named":  []byte(`{"select": {"stacks": ["web"], "except": ["batch"]}, "gate": {"mode": "report", "report_roles": ["worker"]}}`),
	}
	for n := range manyPolicies {
		policies[fmt.Sprint("team-", n)] = fmt.Appendf(nil, `{"select": {"groups": ["team-%d"]}, "publish_to": "/proved/%[1]d", "gate": {"ready_command": "true"}}`, n)
	}
	return inputs{policies, manyRoles(), true, true}
}

func privilegeScenario(t *testing.T, name string) *scenario.Scenario {
	t.Helper()
	return loadScenario(t, "testdata/privileges/"+name+".scenario.yaml")
}

func installs(t *testing.T) map[string]inputs {
	t.Helper()
	all := map[string]inputs{"no-policy": {Policies: map[string]json.RawMessage{}}, "everything": everything()}
	for _, name := range []string{"by-name", "by-tag", "requests", "small"} {
		given := inputs{map[string]json.RawMessage{}, []string{"arn:aws:iam::123456789012:role/web"}, name != "small", false}
		for policy, text := range privilegeScenario(t, name).Policies {
			given.Policies[policy] = json.RawMessage(text)
		}
		all[name] = given
	}
	all["no-pass-role"] = inputs{Policies: all["small"].Policies, WithoutServiceRole: true}
	return all
}

func moduleOf(install string) string { return fmt.Sprintf("module.amiroll[%q]", install) }

// One plan by the real provider, of several installs, serves every test that reads what the module would create.
func TestThePlan(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t, "installs.tf").withModule().withProvider(startMoto(t))
	w.setVariables(map[string]any{"installs": installs(t)})
	w.terraform("init")
	planned := w.plan()
	rolesFor := func(t *testing.T, install string) roles { return rolesOf(t, planned, moduleOf(install)) }
	rules := rulesOf(t, planned, moduleOf("small"))

	t.Run("rules take each sample to its function", func(t *testing.T) { testSamplesMatchTheRules(t, rules) })
	t.Run("rules leave other events alone", func(t *testing.T) { testOtherEventsMatchNoRule(t, rules) })
	t.Run("documents run the scripts that are tested", func(t *testing.T) { testDocuments(t, planned) })
	t.Run("roles allow every call, and nothing that is never called", func(t *testing.T) { testLeastPrivilege(t, rolesFor) })
	t.Run("roles allow the calls made under faults", func(t *testing.T) { testRarePaths(t, rolesFor(t, "by-name")) })
	t.Run("roles reach only what is selected", func(t *testing.T) { testScope(t, rolesFor(t, "by-name")) })
	t.Run("roles do not reach stacks with like names", func(t *testing.T) { testLookAlikeStacks(t, rolesFor(t, "by-name")) })
	t.Run("roles lend CloudFormation only what is selected", func(t *testing.T) { testGrantsThroughCloudFormation(t, rolesFor) })
	t.Run("roles hold long lists within IAM's limits", func(t *testing.T) { testLongLists(t, rolesFor(t, "everything")) })
	t.Run("roles use the key for their logs too", func(t *testing.T) { testKeyUse(t, rolesFor(t, "everything")) })
	t.Run("statements agree with the Service Authorization Reference", func(t *testing.T) { testStatements(t, planned) })
	t.Run("roles do not reach what is left out", func(t *testing.T) { testExceptions(t, rolesFor(t, "by-tag")) })
	t.Run("roles edit only the launch templates that are tagged or listed", func(t *testing.T) { testTemplateScope(t, rolesFor) })
	t.Run("roles can detach the hook and delete a rehearsal after the policy has gone", func(t *testing.T) { testLeavingAPolicy(t, rolesFor) })
	t.Run("a missing permission shows in status", func(t *testing.T) { testMissingPermissions(t, rolesFor) })
	t.Run("viewers can change nothing", func(t *testing.T) { testViewers(t, planned) })
	t.Run("the binaries roll a stack under the Lambda emulator", func(t *testing.T) {
		testUnderTheEmulator(t, planned.of(moduleOf("small"), "aws_lambda_function"))
	})
}

func testDocuments(t *testing.T, planned plan) {
	commands := map[string]string{"amiroll-probe": "", "amiroll-probe-prod": "systemctl is-active nginx"}
	documents := planned.of(moduleOf("by-name"), "aws_ssm_document")
	if len(documents) != len(commands) {
		t.Fatalf("there are %d documents, want %d", len(documents), len(commands))
	}
	for _, document := range documents {
		var content struct {
			MainSteps []struct {
				Name   string
				Inputs struct{ RunCommand []string }
			}
		}
		check(t, json.Unmarshal([]byte(document.text("content")), &content))
		var names []string
		for _, step := range content.MainSteps {
			names = append(names, step.Name)
			got := strings.NewReplacer("{{ waitSeconds }}", "45", "{{ tail }}", "true").Replace(strings.Join(step.Inputs.RunCommand, "\n"))
			if want := (cloudinit.Probe{WaitSeconds: 45, Tail: true, ReadyCommand: commands[document.text("name")]}).Script(step.Name); got != want {
				t.Errorf("%s runs on %s:\n%.300s\nwant:\n%.300s", document.text("name"), step.Name, got, want)
			}
		}
		if !slices.Equal(names, []string{cloudinit.Linux, cloudinit.Windows}) {
			t.Errorf("%s has the steps %v", document.text("name"), names)
		}
	}
}
