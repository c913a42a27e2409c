// Package iam evaluates identity policies, as far as amiroll's own need. It refuses whatever it does not know,
// so that a policy never passes a test by being misread.
package iam

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// Request is one action on one resource.
type Request struct {
	Action string
	// Resource is an ARN, or "*" for an action that has no resource.
	Resource string
	// Context holds the condition keys that the request carries.
	Context map[string][]string
}

// Grant is one action, as written, of one statement that allows.
type Grant struct{ Sid, Action string }

// Policy is all of a principal's statements.
type Policy struct{ statements []statement }

type statement struct {
	sid       string
	deny      bool
	actions   []pattern
	resources []pattern
	// allBut is set where the resources are a NotResource, and spares where a Deny's actions are a NotAction.
	allBut, spares bool
	conditions     []condition
}

// Parse reads policy documents into one policy.
func Parse(documents ...string) (Policy, error) {
	var policy Policy
	for _, text := range documents {
		var document struct {
			Version   string
			Statement []writtenStatement
		}
		decoder := json.NewDecoder(strings.NewReader(text))
		decoder.DisallowUnknownFields()
		if err := decoder.Decode(&document); err != nil {
			return Policy{}, fmt.Errorf("reading a policy: %w", err)
		}
		if document.Version != "2012-10-17" {
			return Policy{}, fmt.Errorf("the policy's version is %q, not 2012-10-17", document.Version)
		}
		for _, written := range document.Statement {
			parsed, err := written.parse()
			if err != nil {
				return Policy{}, fmt.Errorf("statement %q: %w", written.Sid, err)
			}
			policy.statements = append(policy.statements, parsed)
		}
	}
	return policy, nil
}

// Allowing returns the grants that allow the request: none if it is denied, outright or for want of one.
func (p Policy) Allowing(request Request) []Grant {
	if p.Denies(request) {
		return nil
	}
	var grants []Grant
	for _, s := range p.statements {
		for _, action := range s.actions {
			if !s.deny && action.matches(request.Action) && s.covers(request) {
				grants = append(grants, Grant{s.sid, action.text})
			}
		}
	}
	return grants
}

// Denies reports whether the request is denied outright, whatever allows it.
func (p Policy) Denies(request Request) bool {
	return slices.ContainsFunc(p.statements, func(s statement) bool {
		return s.deny && anyMatches(s.actions, request.Action) != s.spares && s.covers(request)
	})
}

// Allows reports whether the request is allowed.
func (p Policy) Allows(request Request) bool { return len(p.Allowing(request)) > 0 }

// Grants lists everything that the policy allows, in its order.
func (p Policy) Grants() []Grant {
	var grants []Grant
	for _, s := range p.statements {
		for _, action := range s.actions {
			if !s.deny {
				grants = append(grants, Grant{s.sid, action.text})
			}
		}
	}
	return grants
}

func (s statement) covers(request Request) bool {
	return anyMatches(s.resources, request.Resource) != s.allBut &&
		!slices.ContainsFunc(s.conditions, func(c condition) bool { return !c.holds(request.Context) })
}

type writtenStatement struct {
	Sid, Effect            string
	Action, Resource       oneOrMany
	NotAction, NotResource oneOrMany
	Condition              map[string]map[string]oneOrMany
}

var actionForm = regexp.MustCompile(`^[a-z0-9-]+:[A-Za-z*]+$`)

func (w writtenStatement) parse() (statement, error) {
	allBut, both := w.NotResource != nil, w.NotResource != nil && w.Resource != nil
	if allBut {
		w.Resource = w.NotResource
	}
	spares := w.NotAction != nil
	if spares && (w.Effect != "Deny" || w.Action != nil) {
		return statement{}, errors.New("a NotAction is supported only in a Deny, with no Action")
	} else if spares {
		w.Action = w.NotAction
	}
	switch {
	case both:
		return statement{}, errors.New("it has both a Resource and a NotResource")
	case w.Effect != "Allow" && w.Effect != "Deny":
		return statement{}, fmt.Errorf("the effect is %q", w.Effect)
	case len(w.Action) == 0 || len(w.Resource) == 0:
		return statement{}, errors.New("it needs an action and a resource")
	case slices.ContainsFunc(w.Action, func(action string) bool { return !actionForm.MatchString(action) }):
		return statement{}, fmt.Errorf("an action of %q is not service:Name", w.Action)
	case slices.ContainsFunc(w.Resource, func(resource string) bool { return resource != "*" && !isARN(resource) }):
		return statement{}, fmt.Errorf("a resource of %q is neither * nor an ARN", w.Resource)
	}
	parsed := statement{sid: w.Sid, deny: w.Effect == "Deny", allBut: allBut, spares: spares}
	var errs [3]error
	parsed.actions, errs[0] = compileAll(w.Action, wildcards|anyCase)
	parsed.resources, errs[1] = compileAll(w.Resource, wildcards)
	parsed.conditions, errs[2] = parseConditions(w.Condition)
	return parsed, errors.Join(errs[:]...)
}

func isARN(text string) bool { return strings.HasPrefix(text, "arn:") && strings.Count(text, ":") >= 5 }

// oneOrMany is a list of strings, which a policy may write without brackets if it has one.
type oneOrMany []string

func (o *oneOrMany) UnmarshalJSON(text []byte) error {
	if !bytes.HasPrefix(text, []byte("[")) {
		text = slices.Concat([]byte("["), text, []byte("]"))
	}
	return json.Unmarshal(text, (*[]string)(o))
}
