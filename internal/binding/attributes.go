package binding

import (
	"slices"
	"strings"

	"github.com/amiroll/amiroll/internal/cfn"
	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/policy"
	"github.com/amiroll/amiroll/internal/wording"
)

const serverlessFunction = "AWS::Serverless::Function"

// unreadAttributes lists each Fn::GetAtt whose resource the roller may not read.
func (r reader) unreadAttributes() []fleet.Attribute {
	var references []cfn.Reference
	for _, resource := range r.Resources {
		references = append(references, r.ReferencesOf(resource)...)
	}
	for _, output := range r.Outputs {
		references = append(references, r.References(output.Value)...)
	}
	var unread []fleet.Attribute
	for _, reference := range references {
		resource, declared := r.Resource(reference.Name)
		if declared && reference.Attribute != "" && !readable(resource.Type) {
			unread = append(unread, fleet.Attribute{Name: reference.Name + "." + reference.Attribute, Type: resource.Type})
		}
	}
	slices.SortFunc(unread, func(a, b fleet.Attribute) int { return strings.Compare(a.Name, b.Name) })
	return slices.Compact(unread)
}

// unreadAttributes are those of the whole family, as an update enters every nested stack. A service role does the reading itself.
func (p *Composition) unreadAttributes(refs []fleet.ImageRef) []fleet.Attribute {
	updates := slices.ContainsFunc(refs, func(ref fleet.ImageRef) bool { return ref.Binding.ThroughStack() })
	if !updates || len(p.stacks) == 0 || p.stacks[0].Stack.Role != "" {
		return nil
	}
	var unread []fleet.Attribute
	for _, stack := range p.stacks {
		for _, attribute := range stack.Analysis.UnreadAttributes {
			unread = append(unread, fleet.Attribute{Name: stack.prefix + attribute.Name, Type: attribute.Type})
		}
	}
	return unread
}

// AttributeRisk holds where CloudFormation may resolve a Fn::GetAtt as the roller, and be denied.
func AttributeRisk(m fleet.Member) *fleet.Problem {
	const shown = 3
	if len(m.UnreadAttributes) == 0 {
		return nil
	}
	var names, actions []string
	for _, attribute := range m.UnreadAttributes {
		names = append(names, attribute.Name+" ("+attribute.Type+")")
		if withheld := withheldReads[attribute.Type]; withheld != nil {
			actions = append(actions, withheld...)
		} else {
			actions = append(actions, "the read actions of "+attribute.Type)
		}
	}
	return problem(policy.UnreadableAttribute,
		"Give the stack a service role; or build the value from Ref with Fn::Sub; or put "+wording.Listed(sortedSet(actions), 4*shown)+
			" in the module's attribute_reads, and add "+policy.UnreadableAttribute+" to the policy's `accept`.",
		"with no service role, CloudFormation may resolve %s as the roller, which is not granted that read; a denial fails the update and its rollback",
		wording.Listed(names, shown))
}
