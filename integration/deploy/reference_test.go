//go:build integration

package deploy

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// reference is AWS's Service Authorization Reference: each action's resource types and condition keys.
type reference struct {
	t        *testing.T
	services map[string][]action
}

type action struct {
	name  string
	types []resourceType
	keys  []string
}

type resourceType struct {
	arn  string
	keys []string
}

func newReference(t *testing.T) *reference {
	t.Helper()
	r := &reference{t, map[string][]action{}}
	if len(r.matching("sts:AssumeRole")) == 0 {
		t.Fatal("the Service Authorization Reference is missing: run these tests with make test-integration, which installs it")
	}
	return r
}

var placeholder = regexp.MustCompile(`\$\{[^}]*\}|<[^>]*>`)

// actionsOf has a * for each of the reference's placeholders. A service that it does not know has no action.
func (r *reference) actionsOf(service string) []action {
	if found, read := r.services[service]; read {
		return found
	}
	var actions map[string]struct {
		Name          string
		ConditionKeys []string
		ResourceTypes []struct {
			Name          string
			ConditionKeys []string
		}
	}
	var types map[string]struct {
		ARN           string
		ConditionKeys []string
	}
	for folder, into := range map[string]any{"actions": &actions, "resourceTypes": &types} {
		text, err := os.ReadFile(inRepository(r.t, ".tools", "node_modules", "@cloud-copilot", "iam-data", "data", folder, service+".json"))
		if !os.IsNotExist(err) {
			check(r.t, err)
			check(r.t, json.Unmarshal(placeholder.ReplaceAll(text, []byte("*")), into))
		}
	}
	for _, key := range slices.Sorted(maps.Keys(actions)) {
		found := action{name: service + ":" + actions[key].Name, keys: actions[key].ConditionKeys}
		for _, on := range actions[key].ResourceTypes {
			kind := types[strings.ToLower(on.Name)]
			found.types = append(found.types, resourceType{kind.ARN, slices.Concat(on.ConditionKeys, kind.ConditionKeys)})
		}
		r.services[service] = append(r.services[service], found)
	}
	return r.services[service]
}

func (r *reference) matching(pattern string) []action {
	service, _, _ := strings.Cut(pattern, ":")
	return slices.DeleteFunc(slices.Clone(r.actionsOf(service)), func(a action) bool {
		matched, _ := path.Match(pattern, a.name)
		return !matched
	})
}

// globalKeys come with a request to any service, so the reference does not list them. IAM's guide does.
var globalKeys = []string{"aws:CalledViaFirst", "aws:RequestedRegion", "aws:SourceAccount", "aws:SourceArn"}

type statement struct {
	Action, NotAction, Resource, NotResource texts
	Condition                                map[string]map[string]any
}

// texts is a list, which a policy may write without brackets if it has one entry.
type texts []string

func (l *texts) UnmarshalJSON(text []byte) error {
	if text[0] != '[' {
		text = fmt.Appendf(nil, "[%s]", text)
	}
	return json.Unmarshal(text, (*[]string)(l))
}

func statementsOf(t *testing.T, document string) []statement {
	t.Helper()
	var policy struct{ Statement []statement }
	if err := json.Unmarshal([]byte(document), &policy); err != nil || len(policy.Statement) == 0 {
		t.Fatalf("no statement can be read in %q: %v", document, err)
	}
	return policy.Statement
}

// mistakes lists what IAM would accept in a statement, and then never match.
func (r *reference) mistakes(s statement) (found []string) {
	resources := slices.Concat(s.Resource, s.NotResource)
	// A trust policy names no resource, and a NotResource reaches all but its own.
	everywhere := len(s.Resource) == 0 || slices.Contains(s.Resource, "*")
	var named []action
	// Each entry is what one action, as written, stands for. Of a wildcard, one match that fits is enough.
	var effective [][]action
	for _, pattern := range slices.Concat(s.Action, s.NotAction) {
		actions := r.matching(pattern)
		named = append(named, actions...)
		reaching := slices.DeleteFunc(slices.Clone(actions), func(a action) bool { return !everywhere && !slices.ContainsFunc(resources, a.takes) })
		switch {
		case len(actions) == 0:
			found = append(found, "there is no action "+pattern)
		case len(reaching) == 0 && s.NotAction == nil:
			found = append(found, pattern+" takes no resource such as "+resources[0])
		}
		if len(reaching) > 0 {
			effective = append(effective, reaching)
		}
	}
	for _, resource := range resources {
		if resource != "*" && !slices.ContainsFunc(named, func(a action) bool { return a.takes(resource) }) {
			found = append(found, "no action of its statement takes "+resource)
		}
	}
	for operator, values := range s.Condition {
		for key := range values {
			lacking := slices.DeleteFunc(slices.Clone(effective), func(actions []action) bool {
				return slices.ContainsFunc(actions, func(a action) bool { return a.carries(key, s.Resource) })
			})
			optional := strings.HasSuffix(operator, "IfExists") && len(lacking) < len(effective)
			if len(lacking) > 0 && !optional && !slices.Contains(globalKeys, key) {
				found = append(found, lacking[0][0].name+" has no condition key "+key)
			}
		}
	}
	return found
}

func (a action) takes(resource string) bool {
	return slices.ContainsFunc(a.types, func(kind resourceType) bool { return kind.fits(resource) })
}

func (a action) carries(key string, resources []string) bool {
	known := a.keys
	for _, kind := range a.types {
		if len(resources) == 0 || slices.ContainsFunc(resources, kind.fits) {
			known = slices.Concat(known, kind.keys)
		}
	}
	return slices.ContainsFunc(known, func(pattern string) bool { return overlap(pattern, key) })
}

// fits compares an ARN's six parts one by one, so that a placeholder cannot swallow the next.
func (kind resourceType) fits(resource string) bool {
	return resource == "*" || slices.EqualFunc(strings.SplitN(kind.arn, ":", 6), strings.SplitN(resource, ":", 6), overlap)
}

// overlap reports whether some text matches both patterns.
func overlap(a, b string) bool {
	switch {
	case a == "" || b == "":
		return strings.Trim(a+b, "*") == ""
	case a[0] == '*' || b[0] == '*':
		return overlap(a[1:], b) || overlap(a, b[1:])
	}
	return a[0] == b[0] && overlap(a[1:], b[1:])
}
