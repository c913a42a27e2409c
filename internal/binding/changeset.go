package binding

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/amiroll/amiroll/internal/fleet"
)

// The codes of CheckChangeSet.
const (
	// ChangeSetStale says that the change set does not carry the target; a new one may.
	ChangeSetStale = "change-set-stale"
	// ChangeSetRefused says that it would change more than the AMI.
	ChangeSetRefused = "change-set-refused"
)

// Refusal is why a change set must not be executed.
type Refusal struct {
	fleet.Problem
	// Stale is set where it only fails to carry the target, which a new one may.
	Stale bool
}

func refusal(found *fleet.Problem, stale bool) *Refusal {
	if found == nil {
		return nil
	}
	return &Refusal{*found, stale}
}

// CheckChangeSet says why a change set must not be executed, or is nil. want holds each driven
// parameter's Value, and for an ssm-parameter binding what that must have Resolved to.
func CheckChangeSet(w fleet.Workload, cs fleet.ChangeSet, want map[string]fleet.StackParameter) *Refusal {
	if w.Stack == nil {
		return refusal(refused("None needed.", "%s has no stack to update", w.Name), false)
	}
	c := &check{w: w, want: want, members: map[string]fleet.Member{}, sources: map[string]bool{}, changed: map[string]bool{}}
	for _, member := range w.Members {
		c.members[member.Path] = member
		for _, ref := range member.ImageRefs {
			if _, driven := want[ref.Parameter]; driven {
				c.sources[ref.Path] = true
			}
		}
	}
	if found := EditedNested(cs); found != nil {
		return refusal(found, false)
	}
	if found := c.carriesTarget(cs); found != nil {
		return refusal(found, true)
	}
	if found := c.level(level{cs: cs, stack: w.Stack}); found != nil {
		return refusal(found, false)
	}
	return refusal(c.movesSources(), true)
}

type check struct {
	w    fleet.Workload
	want map[string]fleet.StackParameter
	// members, sources (those that are to move) and changed are by path.
	members map[string]fleet.Member
	sources map[string]bool
	changed map[string]bool
}

// level is one stack's part of a change set.
type level struct {
	cs fleet.ChangeSet
	// stack is nil for a nested stack that the workload does not list.
	stack  *fleet.Stack
	prefix string
	// waits is set when the parent passes it something that is known only at execution.
	waits bool
	// unknown holds the parameters with such values, then the resources listed only because of them.
	unknown map[string]bool
}

func refused(remedy, reason string, args ...any) *fleet.Problem {
	return problem(ChangeSetRefused, remedy, reason, args...)
}

func stale(reason string, args ...any) *fleet.Problem {
	return problem(ChangeSetStale, "None needed if the alias has just moved: amiroll makes a new change set. If this lasts, look for a transform "+
		"that hides the parameter; a SAM template is sent again only if it has at most 51,200 bytes.", reason, args...)
}

func (c *check) carriesTarget(cs fleet.ChangeSet) *fleet.Problem {
	for _, name := range slices.Sorted(maps.Keys(c.want)) {
		want := c.want[name]
		got, _ := parameterNamed(cs.Parameters, name)
		if got.Value != want.Value {
			return stale("the change set gives parameter %s the value %q, not %s", name, got.Value, want.Value)
		}
		if want.Resolved == "" {
			continue
		}
		resolved := []string{got.Resolved}
		if got.Resolved == "" {
			resolved = resolvedBelow(cs, want.Value)
		}
		if len(resolved) == 0 {
			return stale("the change set does not show what parameter %s resolves to", name)
		}
		for _, image := range resolved {
			if image != want.Resolved {
				return stale("the change set resolves parameter %s to %s, not %s", name, image, want.Resolved)
			}
		}
	}
	return nil
}

// resolvedBelow gives what nested stacks read from a key that the root only passes down.
func resolvedBelow(cs fleet.ChangeSet, key string) []string {
	var values []string
	for _, id := range slices.Sorted(maps.Keys(cs.Nested)) {
		for _, parameter := range cs.Nested[id].Parameters {
			if parameter.Value == key && parameter.Resolved != "" {
				values = append(values, parameter.Resolved)
			}
		}
		values = append(values, resolvedBelow(cs.Nested[id], key)...)
	}
	return values
}

// movesSources catches a change set that takes the new value and yet leaves the launch template alone.
func (c *check) movesSources() *fleet.Problem {
	for _, member := range c.w.Members {
		for _, ref := range member.ImageRefs {
			want, driven := c.want[ref.Parameter]
			if image := cmp.Or(want.Resolved, want.Value); driven && ref.Path != "" && ref.Image != image && !c.changed[ref.Path] {
				return stale("the change set would not move %s to %s", ref.Path, image)
			}
		}
	}
	return nil
}

func (c *check) level(l level) *fleet.Problem {
	l.unknown = map[string]bool{}
	if found := c.parameters(l); found != nil {
		return found
	}
	l.markUnknownChanges()
	for _, change := range l.cs.Changes {
		c.changed[l.prefix+change.LogicalID] = true
		if found := c.change(l, change); found != nil {
			return found
		}
	}
	return nil
}

// isPlaceholder knows how a change set shows a value that it cannot have yet.
func isPlaceholder(value string) bool {
	return strings.Contains(value, "{{changeSet:") || strings.Contains(value, "{{IntrinsicFunction:")
}

// parameters compares a stack's parameters with the change set's, and notes those that are unknown.
// Its reasons name parameters and never their values.
func (c *check) parameters(l level) *fleet.Problem {
	if l.stack == nil {
		for _, after := range l.cs.Parameters {
			if isPlaceholder(after.Value) {
				l.unknown[after.Name] = true
			}
		}
		return nil
	}
	nested := l.prefix != ""
	for _, before := range l.stack.Parameters {
		after, listed := parameterNamed(l.cs.Parameters, before.Name)
		_, driven := c.want[before.Name]
		switch {
		case !nested && driven:
		case nested && (isPlaceholder(after.Value) || l.waits && (masked(after.Value) || after.Value == "" && before.Value != "")):
			l.unknown[before.Name] = true
		case nested && (!listed || c.passedDown(before, after)):
		case !listed || after.Value != before.Value:
			return refused("Find what changed the stack or its template since it was last deployed, and deploy that yourself.",
				"the change set would also change parameter %s%s", l.prefix, before.Name)
		case after.Resolved != before.Resolved && !slices.Contains(c.w.Unused[l.stack.ID], before.Name):
			return refused(deployMoved, "the change set would also take a new value for parameter %s%s, from %s", l.prefix, before.Name, before.Value)
		}
	}
	for _, after := range l.cs.Parameters {
		if _, known := parameterNamed(l.stack.Parameters, after.Name); !known {
			return refused(deployTemplate, "the change set would add parameter %s%s", l.prefix, after.Name)
		}
	}
	return nil
}

// passedDown reports whether a nested stack's parameter differs only by carrying a driven key or image.
func (c *check) passedDown(before, after fleet.StackParameter) bool {
	for name, want := range c.want {
		root, _ := parameterNamed(c.w.Stack.Parameters, name)
		switch {
		case after.Value == want.Value && before.Value == root.Value && (after.Resolved == "" || after.Resolved == want.Resolved):
			return true
		case want.Resolved != "" && after.Value == want.Resolved && fleet.IsImageID(before.Value):
			return true
		}
	}
	return false
}
