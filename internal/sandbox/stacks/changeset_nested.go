package stacks

import (
	"errors"
	"fmt"

	"github.com/amiroll/amiroll/internal/cfn"
	"github.com/amiroll/amiroll/internal/sandbox/compute"
)

// nestedFailure is why a nested stack's own change set cannot be made.
type nestedFailure struct {
	stack    *Stack
	settings Settings
	cause    error
}

func (f *nestedFailure) Error() string { return f.cause.Error() }

// planNested previews a nested stack, from the template that its URL holds now.
func (p *plan) planNested(child *Stack, properties cfn.Value, principal string) (*plan, error) {
	var nested *plan
	settings, err := child.service.nestedSettings(child.Root(), p.settings, properties, principal)
	if err == nil {
		nested, err = child.plan(settings, true, principal)
	}
	if err == nil {
		err = nested.tripOverUnknowns()
	}
	if err != nil {
		return nil, &nestedFailure{child, settings, err}
	}
	return nested, nil
}

// tripOverUnknowns fails a sound template, as CloudFormation does when it takes the stand-in for an unknown value for the value.
func (p *plan) tripOverUnknowns() error {
	for _, parameter := range p.settings.parsed.Parameters {
		if parameter.FromSSM() && p.settings.Parameters[parameter.Name] == knownLater {
			return invalid("Unable to fetch parameters [%s] from parameter store for this account.", knownLater)
		}
	}
	unknown := 0
	for _, output := range p.bound.Outputs {
		if output.Export != nil && !p.bound.Eval(output.Export).Known() {
			unknown++
		}
	}
	if unknown > 1 {
		return invalid("Template format error: The Outputs section contains duplicate Export names: [%s]. Specify a unique name for each export.", knownLater)
	}
	return nil
}

// fail gives the reason. Of a nested stack's failure, each change set above it says only that there was one, and lists no changes.
func (cs *changeSet) fail(why error) {
	reason := compute.Message(why)
	if nested, isNested := errors.AsType[*nestedFailure](why); isNested {
		child := nested.stack.newChangeSet(cs.name+"-"+nested.stack.Name, cs.owner, nested.settings)
		if child.parent, child.nested, child.created, cs.failed = cs, true, cs.created, child; child.settings.parsed == nil {
			child.settings.parsed = &cfn.Template{}
		}
		child.fail(nested.cause)
		reason = fmt.Sprintf("Nested change set %s was not successfully created: Currently in FAILED.", child.id)
	}
	cs.set(progress{"FAILED", "UNAVAILABLE", reason})
}

// SetNestedTemplate overwrites the file at a nested stack's URL. No stack changes until its next update.
func (s *Service) SetNestedTemplate(stack, name, text string) error {
	st, err := s.find(stack)
	if err != nil {
		return err
	}
	if st.library[name] == "" {
		return fmt.Errorf("stack %s has no nested template %s", stack, name)
	}
	st.library = merged(st.library, map[string]string{name: text})
	return nil
}
