package binding

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/amiroll/amiroll/internal/cfn"
	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/policy"
)

var refWithoutMark = regexp.MustCompile(`(?i)^!?ref:?\s`)

// slip finds a reference that was mistyped, and would otherwise pass for a literal or for some resource's answer.
func (r reader) slip(value cfn.Value) (Reference, bool) {
	const writeRef = "Write it as `!Ref NAME` with no quotes, or in JSON as {\"Ref\": \"NAME\"}."
	switch name, keys := value.Origin.Name, value.Keys(); {
	case value.Origin.Kind == cfn.ToResource && !r.Declares(name):
		return Reference{Via: ViaUnknown, Why: "the template has no parameter or resource named " + name, Remedy: r.nameRemedy(name)}, true
	case value.Kind == cfn.String && value.Origin.Kind == "" && refWithoutMark.MatchString(value.Text):
		return Reference{Via: ViaUnknown, Why: "it is plain text that only looks like a Ref", Remedy: writeRef}, true
	case len(keys) == 1 && cfn.LooksLikeRef(keys[0]):
		return Reference{Via: ViaUnknown, Why: fmt.Sprintf("the key %s is a mistyped Ref", keys[0]), Remedy: writeRef}, true
	case value.Mistyped:
		return Reference{Via: ViaUnknown, Why: value.Why, Remedy: writeRef}, true
	}
	return Reference{}, false
}

func (r reader) nameRemedy(name string) string {
	var known []string
	for _, parameter := range r.Template.Parameters {
		known = append(known, parameter.Name)
	}
	for _, resource := range r.Resources {
		known = append(known, resource.LogicalID)
	}
	if near, ok := policy.Nearest(name, known); ok {
		return "Correct the name: did you mean " + near + "?"
	}
	return "Correct the name, or declare it."
}

// UnknownReferences finds names that a template refers to and does not declare, for which CloudFormation refuses it.
func UnknownReferences(template *cfn.Template, env cfn.Env) []fleet.Problem {
	r := reader{template.Bind(env)}
	// Other transforms declare resources of their own.
	if len(r.Gaps) > 0 || slices.ContainsFunc(template.Transforms, func(name string) bool { return name != cfn.LanguageExtensions }) {
		return nil
	}
	var problems []fleet.Problem
	for _, resource := range r.Resources {
		for _, reference := range slices.Concat(r.ReferencesOf(resource), r.References(resource.UpdatePolicy), r.References(resource.CreationPolicy)) {
			if name := reference.Name; reference.Kind == cfn.ToResource && !r.Declares(name) && !strings.Contains(name, "::") {
				problems = with(problems, problem("unknown-reference", r.nameRemedy(name),
					"%s (line %d) refers to %s, and the template has no parameter or resource of that name", resource.LogicalID, resource.Line, name))
			}
		}
	}
	return problems
}
