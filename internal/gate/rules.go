package gate

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/amiroll/amiroll/internal/admission"
	"github.com/amiroll/amiroll/internal/cloud"
	"github.com/amiroll/amiroll/internal/directive"
	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/policy"
	"github.com/amiroll/amiroll/internal/settings"
	"github.com/amiroll/amiroll/internal/store"
)

// rulebook reads what holds for a whole group, and remembers it across invocations.
type rulebook struct {
	cloud *cloud.Client
	table *store.Table
	clock settings.Clock

	configs   memo[*store.Record[store.GateConfig]]
	overrides memo[*store.Record[directive.Overrides]]
	failures  memo[*store.Record[admission.FailedProbation]]
	policies  memo[policyTexts]
	live      memo[admission.Rules]
	hooks     memo[fleet.Hook]
}

const (
	// Records are read with each batch, and again before any verdict but a pass.
	recordAge  = 20 * time.Second
	listingAge = time.Minute
)

func (b *rulebook) rules(ctx context.Context, group, source string) (admission.Rules, error) {
	now := b.clock.Now()
	if group == "" {
		return admission.Rules{Gate: policy.DefaultGate()}, nil
	}
	config, err := b.config(ctx, group)
	if err != nil {
		return admission.Rules{}, err
	}
	overrides, err := b.overrides.get("", now, recordAge, func() (*store.Record[directive.Overrides], error) { return b.table.Overrides(ctx) })
	if err != nil {
		return admission.Rules{}, err
	}
	stored := config.Value
	found := admission.Rules{Workload: stored.Workload, Subject: stored.Subject, Gate: stored.Gate, Known: stored.Known, Pacing: stored.Pacing, Configured: true}
	if !config.Exists() {
		found = b.unconfigured(ctx, group, now)
	}
	_, found.Bypassed = overrides.Value.Bypassed(found.Subject, now)
	if found.Probation = stored.Probation; found.Probation.Covers(source) {
		failed, err := b.failures.get(group, now, recordAge, func() (*store.Record[admission.FailedProbation], error) { return b.table.FailedProbation(ctx, group) })
		if err != nil {
			return admission.Rules{}, err
		}
		found.Failed = failed.Value
	}
	return found, nil
}

func (b *rulebook) config(ctx context.Context, group string) (*store.Record[store.GateConfig], error) {
	return b.configs.get(group, b.clock.Now(), recordAge, func() (*store.Record[store.GateConfig], error) {
		config, err := b.table.GateConfig(ctx, group)
		if store.IsUnreadable(err) {
			// Trying again would not help, and every launch would go unanswered. The policy still gives the rules.
			return &store.Record[store.GateConfig]{}, nil
		}
		return config, err
	})
}

// unconfigured remembers a failed look-up too, as each one waits for the SDK's retries. While the
// policy cannot be read, the last one that could stays in force.
func (b *rulebook) unconfigured(ctx context.Context, group string, now time.Time) admission.Rules {
	found, _ := b.live.get(group, now, listingAge, func() (admission.Rules, error) {
		fresh := b.lookUp(ctx, group)
		if last, seen := b.live[group]; seen && fresh.Unreadable != nil && last.value.Unreadable == nil {
			return last.value, nil
		}
		return fresh, nil
	})
	return found
}

// learn takes in what has just been read.
func (b *rulebook) learn(read store.GateRecords) {
	now := b.clock.Now()
	for group, config := range read.Configs {
		b.configs.put(group, config, now, recordAge)
	}
	for group, failed := range read.Failures {
		b.failures.put(group, failed, now, recordAge)
	}
	if read.Overrides != nil {
		b.overrides.put("", read.Overrides, now, recordAge)
	}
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
func (b *rulebook) lookUp(ctx context.Context, name string) admission.Rules {
	fallback := admission.Rules{Workload: name, Subject: directive.Subject{Groups: []string{name}}, Gate: policy.DefaultGate()}
	group, root, err := b.ancestry(ctx, name)
	if root != nil {
		fallback.Workload, fallback.Subject.Stack = root.Name, root.Name
	}
	if err == nil && root != nil && root.Busy() {
		fallback.Pacing, err = b.inheritedPacing(ctx, group)
	}
	var policies policyTexts
	if err == nil {
		policies, err = b.policies.get("", b.clock.Now(), listingAge, func() (policyTexts, error) {
			texts, err := b.cloud.Policies(ctx)
			return policyTexts{texts, policy.Load(texts)}, err
		})
	}
	if err != nil {
		fallback.Unreadable = err
		return fallback
	}
	return policies.choose(fallback, func(s policy.Select) bool {
		return s.Selects(root, name, group.Tags)
	})
}

// ancestry returns a group, and its root stack if it has one.
func (b *rulebook) ancestry(ctx context.Context, name string) (fleet.Group, *fleet.Stack, error) {
	groups, err := b.cloud.GroupsNamed(ctx, []string{name})
	if err != nil {
		return fleet.Group{}, nil, err
	}
	if len(groups) == 0 {
		// A stack has only just made it, so its policy is unknown, and not absent.
		return fleet.Group{}, nil, fmt.Errorf("the group %s is not listed yet", name)
	}
	group := groups[0]
	id := group.Tags[fleet.StackIDTag]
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
func (p policyTexts) choose(fallback admission.Rules, selects func(policy.Select) bool) admission.Rules {
	found := fallback
	for _, name := range p.set.Names() {
		candidate := p.set.For(name, fallback.Workload)
		if !selects(candidate.Select) {
			continue
		}
		// Only the roller reads a boot's scripts.
		gate := candidate.GateFor(false)
		if found.Subject.Policy == "" || found.Gate.Mode == policy.GateOff || (!found.Gate.Enforce && gate.Mode != policy.GateOff) {
			found.Subject.Policy, found.Gate = name, gate
		}
	}
	if found.Subject.Policy != "" {
		return found
	}
	for _, name := range slices.Sorted(maps.Keys(p.set.Broken)) {
		var rough struct{ Select policy.Select }
		err := json.Unmarshal([]byte(strings.TrimPrefix(p.texts[name], "\ufeff")), &rough)
		vague := err != nil || len(rough.Select.Stacks)+len(rough.Select.Groups)+len(rough.Select.Tags) == 0
		if vague || selects(rough.Select) {
			found.Unreadable = cmp.Or(found.Unreadable, p.set.Broken[name])
		}
	}
	return found
}
