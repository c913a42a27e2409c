package gate

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/amiroll/amiroll/internal/cloud"
	"github.com/amiroll/amiroll/internal/directive"
	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/policy"
	"github.com/amiroll/amiroll/internal/settings"
	"github.com/amiroll/amiroll/internal/store"
)

// rules say how one group's boots are judged now.
type rules struct {
	workload string
	subject  directive.Subject
	gate     policy.Gate
	// known comes from the group's gate config, if it has one.
	known      []string
	configured bool
	bypassed   bool
	// probation is zero where the hook is on none. failed is the last that a launch has failed.
	probation fleet.Probation
	failed    store.FailedProbation
	// unreadable is why the group's policy is not known. The gate is then the default one.
	unreadable error
}

func (r rules) document(prefix string) string {
	if r.gate.ReadyCommand != "" {
		return prefix + "-probe-" + r.subject.Policy
	}
	return prefix + "-probe"
}

// rulebook reads what holds for a whole group, and remembers it across invocations.
type rulebook struct {
	cloud *cloud.Client
	table *store.Table
	clock settings.Clock

	configs   memo[*store.Record[store.GateConfig]]
	overrides memo[*store.Record[directive.Overrides]]
	failures  memo[*store.Record[store.FailedProbation]]
	policies  memo[policyTexts]
	live      memo[rules]
	hooks     memo[fleet.Hook]
}

const (
	// Records are read again before any verdict but a pass, so recordAge bounds only how soon a bypass is noticed.
	recordAge  = 20 * time.Second
	listingAge = time.Minute
)

func (b *rulebook) rules(ctx context.Context, group, source string) (rules, error) {
	now := b.clock.Now()
	if group == "" {
		return rules{gate: policy.DefaultGate()}, nil
	}
	config, err := b.config(ctx, group)
	if err != nil {
		return rules{}, err
	}
	overrides, err := b.overrides.get("", now, recordAge, func() (*store.Record[directive.Overrides], error) { return b.table.Overrides(ctx) })
	if err != nil {
		return rules{}, err
	}
	found := rules{workload: config.Value.Workload, subject: config.Value.Subject, gate: config.Value.Gate, known: config.Value.Known, configured: true}
	if !config.Exists() {
		found = b.unconfigured(ctx, group, now)
	}
	_, found.bypassed = overrides.Value.Bypassed(found.subject, now)
	if found.probation = config.Value.Probation; found.probation.Covers(source) {
		failed, err := b.failures.get(group, now, recordAge, func() (*store.Record[store.FailedProbation], error) { return b.table.FailedProbation(ctx, group) })
		if err != nil {
			return rules{}, err
		}
		found.failed = failed.Value
	}
	return found, nil
}

func (b *rulebook) config(ctx context.Context, group string) (*store.Record[store.GateConfig], error) {
	return b.configs.get(group, b.clock.Now(), recordAge, func() (*store.Record[store.GateConfig], error) { return b.table.GateConfig(ctx, group) })
}

// unconfigured remembers a failed look-up too, as each one sits through the SDK's retries. While the
// policy cannot be read, the last one that could stays in force.
func (b *rulebook) unconfigured(ctx context.Context, group string, now time.Time) rules {
	found, _ := b.live.get(group, now, listingAge, func() (rules, error) {
		fresh := b.lookUp(ctx, group)
		if last, seen := b.live[group]; seen && fresh.unreadable != nil && last.value.unreadable == nil {
			return last.value, nil
		}
		return fresh, nil
	})
	return found
}

// forget makes the next call of rules read the table.
func (b *rulebook) forget(group string) {
	delete(b.configs, group)
	delete(b.failures, group)
	delete(b.overrides, "")
}

// hook returns the group's gate hook, or the zero Hook. With sure set, its absence is not taken from memory.
func (b *rulebook) hook(ctx context.Context, group string, sure bool) (fleet.Hook, error) {
	if sure && !b.hooks[group].value.IsGate() {
		delete(b.hooks, group)
	}
	return b.hooks.get(group, b.clock.Now(), listingAge, func() (fleet.Hook, error) {
		hooks, err := b.cloud.Hooks(ctx, group)
		if i := slices.IndexFunc(hooks, fleet.Hook.IsGate); i >= 0 {
			return hooks[i], nil
		}
		return fleet.Hook{}, err
	})
}

// lookUp finds the policy of a group that has no gate config: a new one, or one that no policy selects.
func (b *rulebook) lookUp(ctx context.Context, name string) rules {
	fallback := rules{workload: name, subject: directive.Subject{Groups: []string{name}}, gate: policy.DefaultGate()}
	group, root, err := b.ancestry(ctx, name)
	if root != nil {
		fallback.workload, fallback.subject.Stack = root.Name, root.Name
	}
	var policies policyTexts
	if err == nil {
		policies, err = b.policies.get("", b.clock.Now(), listingAge, func() (policyTexts, error) {
			texts, err := b.cloud.Policies(ctx)
			return policyTexts{texts, policy.Load(texts)}, err
		})
	}
	if err != nil {
		fallback.unreadable = err
		return fallback
	}
	return policies.choose(fallback, func(s policy.Select) bool {
		return s.MatchesGroup(name, group.Tags) || (root != nil && s.MatchesStack(root.Name, root.Tags))
	})
}

// ancestry returns a group, and its root stack if it has one.
func (b *rulebook) ancestry(ctx context.Context, name string) (fleet.Group, *fleet.Stack, error) {
	groups, err := b.cloud.GroupsNamed(ctx, []string{name})
	if err != nil || len(groups) == 0 {
		return fleet.Group{}, nil, err
	}
	group := groups[0]
	id := group.Tags["aws:cloudformation:stack-id"]
	if id == "" {
		return group, nil, nil
	}
	stack, err := b.cloud.Stack(ctx, id)
	if stack != nil && stack.RootID != "" {
		stack, err = b.cloud.Stack(ctx, stack.RootID)
	}
	return group, stack, err
}

type policyTexts struct {
	texts map[string]string
	set   policy.Set
}

// choose gives the rules of the policy that selects a group. Of several, which is a mistake, it prefers one that judges and enforces.
func (p policyTexts) choose(fallback rules, selects func(policy.Select) bool) rules {
	found := fallback
	for _, name := range p.set.Names() {
		candidate := p.set.Policies[name]
		if !selects(candidate.Select) {
			continue
		}
		// Only the roller reads a boot's scripts.
		gate := candidate.GateFor(false)
		if found.subject.Policy == "" || found.gate.Mode == policy.GateOff || (!found.gate.Enforce && gate.Mode != policy.GateOff) {
			found.subject.Policy, found.gate = name, gate
		}
	}
	if found.subject.Policy != "" {
		return found
	}
	for _, name := range slices.Sorted(maps.Keys(p.set.Broken)) {
		var rough struct{ Select policy.Select }
		err := json.Unmarshal([]byte(strings.TrimPrefix(p.texts[name], "\ufeff")), &rough)
		vague := err != nil || len(rough.Select.Stacks)+len(rough.Select.Groups)+len(rough.Select.Tags) == 0
		if vague || selects(rough.Select) {
			found.unreadable = cmp.Or(found.unreadable, p.set.Broken[name])
		}
	}
	return found
}
