//go:build integration

package deploy

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/amiroll/amiroll/internal/sandbox/account"
	"github.com/amiroll/amiroll/internal/sandbox/iam"
)

// roles are an install's IAM policies as planned, by function.
type roles struct {
	documents map[string][]string
	policies  map[string]iam.Policy
}

func rolesOf(t *testing.T, planned plan, module string) roles {
	t.Helper()
	found := roles{map[string][]string{}, map[string]iam.Policy{}}
	for _, inline := range planned.of(module, "aws_iam_role_policy") {
		if inline.Name == "function" {
			found.documents[inline.Index.(string)] = []string{inline.text("policy")}
		}
	}
	for _, managed := range planned.of(module, "aws_iam_policy") {
		if function, attached := map[string]string{"roller_writes": account.Roller, "gate_documents": account.Gate}[managed.Name]; attached {
			found.documents[function] = append(found.documents[function], managed.text("policy"))
		}
	}
	for _, function := range functionNames {
		policy, err := iam.Parse(found.documents[function]...)
		check(t, err)
		if found.policies[function] = policy; len(policy.Grants()) == 0 {
			t.Fatalf("the plan shows no policy for %s in %s", function, module)
		}
	}
	return found
}

// granted lists each function's actions, and for the table each action's partitions, less those that serve AWS itself.
func (r roles) granted(t *testing.T) []string {
	t.Helper()
	var granted []string
	known := newReference(t)
	for function, documents := range r.documents {
		for _, grant := range r.policies[function].Grants() {
			if strings.HasPrefix(grant.Sid, "For") || strings.HasPrefix(grant.Action, "dynamodb:") {
				continue
			}
			for _, a := range known.matching(grant.Action) {
				// Of a wildcard, the function itself has only what takes a group and is not denied again.
				if request := onGroup(a.name, nil); a.name == grant.Action || (a.takes(request.Resource) && !r.policies[function].Denies(request)) {
					granted = append(granted, function+" "+a.name)
				}
			}
		}
		var inline struct {
			Statement []struct {
				Sid       string
				Action    any
				Condition map[string]map[string]any
			}
		}
		check(t, json.Unmarshal([]byte(documents[0]), &inline))
		for _, statement := range inline.Statement {
			if action := fmt.Sprint(statement.Action); strings.Contains(action, "dynamodb:") && !strings.HasPrefix(statement.Sid, "For") {
				for _, partition := range statement.Condition["ForAllValues:StringLike"][leadingKeys].([]any) {
					granted = append(granted, fmt.Sprint(function, " ", action, " ", partition))
				}
			}
		}
	}
	return granted
}

// guard holds a sandbox's functions to their roles.
type guard struct {
	roles
	used, denied map[string]bool
}

func enforce(a *account.Account, given roles) *guard {
	g := &guard{given, map[string]bool{}, map[string]bool{}}
	a.Gateway.Permit = func(function, action string, input any) error {
		var errs []error
		for _, request := range requestsOf(a, action, input) {
			g.used[describe(function, request)] = true
			errs = append(errs, g.judge(function, request))
		}
		return errors.Join(errs...)
	}
	a.Authorize = func(function, action, resource string) error {
		request := forwardedRequest(action, resource)
		if _, name, isGroup := strings.Cut(resource, ":autoScalingGroupName/"); isGroup && a.Compute.Group(name) != nil {
			request = withTags(request, a.Compute.Group(name).Tags)
		}
		return g.judge(function, request)
	}
	return g
}

func (g *guard) judge(function string, request iam.Request) error {
	if g.policies[function].Allows(request) {
		return nil
	}
	g.denied[describe(function, request)+" on "+request.Resource] = true
	return errors.New("on " + request.Resource)
}

func (g *guard) expectNothingDenied(t *testing.T) {
	t.Helper()
	for _, call := range slices.Sorted(maps.Keys(g.denied)) {
		t.Errorf("denied: %s", call)
	}
}

// describe words a request as granted does.
func describe(function string, request iam.Request) string {
	words := function + " " + request.Action
	for _, partition := range request.Context[leadingKeys] {
		if kind, _, many := strings.Cut(partition, "#"); many {
			partition = kind + "#*"
		}
		words += " " + partition
	}
	return words
}
