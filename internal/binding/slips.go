package binding

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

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

// ReviewText adds what only a template's own file shows. A deployed template has no unknown reference, and
// CloudFormation gives it back without its other characters than ASCII. root is false for a nested stack's.
func ReviewText(template *cfn.Template, env cfn.Env, root bool, found *Findings) {
	r := reader{template.Bind(env)}
	found.Problems = append(found.Problems, r.unknownReferences()...)
	switch {
	case root && template.HasTransform(cfn.LanguageExtensions):
		found.block(r.notASCII())
	case root && template.HasTransform(cfn.Serverless) && template.Size > cfn.MaxInlineBytes:
		found.warn(problem("cannot-resubmit", "If a rollout is blocked with "+ChangeSetStale+", shorten the template to 51,200 bytes.",
			"AWS does not say whether a change set of a SAM template takes a new AMI, and at %d bytes this one is too large to be sent again", template.Size))
	}
}

func (r reader) notASCII() *fleet.Problem {
	for _, resource := range r.Resources {
		ascii := true
		for _, node := range []*cfn.Node{resource.Properties, resource.Metadata} {
			r.Eval(node).Walk(func(part cfn.Value) {
				ascii = ascii && !strings.ContainsFunc(part.Text, func(c rune) bool { return c > unicode.MaxASCII })
			})
		}
		if !ascii {
			return problem("not-ascii", "Write it in ASCII, or drop the transform.",
				"with %s an update must send the template again, and CloudFormation gives back the other characters of %s (line %d) as question marks",
				cfn.LanguageExtensions, resource.LogicalID, resource.Line)
		}
	}
	return nil
}

// unknownReferences finds names that a template refers to and does not declare, for which CloudFormation refuses it.
func (r reader) unknownReferences() []fleet.Problem {
	// Other transforms declare resources of their own.
	if len(r.Gaps) > 0 || slices.ContainsFunc(r.Template.Transforms, func(name string) bool { return name != cfn.LanguageExtensions }) {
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
