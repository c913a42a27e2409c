package policy

import (
	"crypto/sha256"
	"encoding/hex"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/amiroll/amiroll/internal/window"
)

// overridable are the keys that one workload may have its own value for.
var overridable = []string{
	"alias", "image", "parameter", "accept", "alarms", "refresh", "gate", "edit_launch_templates", "keep_capacity", "target_health",
}

// sections are overridden key by key. Any other value is replaced whole.
var sections = []string{"refresh", "gate"}

// displaces gives, for a key that an override states, the policy's keys that say the same thing in another way.
var displaces = map[string][]string{
	"alias": {"image"},
	"image": {"alias"},
}

// For returns the policy as it holds for one workload. Whatever decides about a workload must ask for this.
func (p Policy) For(workload string) Policy {
	if own := p.Overrides[workload]; own != nil {
		return *own
	}
	return p
}

// For returns a policy as it holds for one workload; the zero Policy if it is not usable.
func (s Set) For(name, workload string) Policy { return s.Policies[name].For(workload) }

// SameRules reports whether two results of one policy's For treat a workload alike.
func (p Policy) SameRules(other Policy) bool {
	for _, each := range []*Policy{&p, &other} {
		each.Overrides, each.Calendar, each.Gate.CommandOwner = nil, window.Calendar{}, ""
	}
	return reflect.DeepEqual(p, other)
}

// readOverrides reads each override as a whole policy, so that every rule holds for what the workload ends up with.
func readOverrides(name string, root value) map[string]*Policy {
	if root.failed() {
		// Each override would repeat the mistakes that it inherits.
		return nil
	}
	var policies map[string]*Policy
	overrides := root.get("overrides")
	for _, workload := range overrides.keys() {
		own := overrides.get(workload)
		if !workloadName.pattern.MatchString(workload) {
			own.fail("this is no workload's name: write %s", workloadName.want)
		}
		for _, key := range own.keys() {
			if !slices.Contains(overridable, key) && !root.get(key).absent() {
				own.get(key).fail("it holds for the whole policy: give the workload a policy of its own, or override only %s", strings.Join(overridable, ", "))
			}
		}
		own.allow(overridable...)
		policy := readPolicy(name, value{path: own.path, raw: overlay(root.raw, own.raw), err: own.err})
		if !own.get("gate").get("ready_command").absent() {
			digest := sha256.Sum256([]byte(workload))
			policy.Gate.CommandOwner = hex.EncodeToString(digest[:6])
		}
		if policies == nil {
			policies = map[string]*Policy{}
		}
		policies[workload] = &policy
	}
	return policies
}

// overlay lays an override's keys over the policy's. A null leaves the policy's value in force.
func overlay(usual, own any) any {
	stated, isObject := own.(map[string]any)
	if own == nil {
		return usual
	} else if !isObject {
		return own
	}
	inherited, _ := usual.(map[string]any)
	merged := map[string]any{}
	maps.Copy(merged, inherited)
	for key, raw := range stated {
		for _, other := range displaces[key] {
			if raw != nil {
				delete(merged, other)
			}
		}
	}
	for key, raw := range stated {
		if slices.Contains(sections, key) {
			raw = overlay(inherited[key], raw)
		}
		if _, known := merged[key]; raw != nil || !known {
			merged[key] = raw
		}
	}
	return merged
}

// ProbeDocument names the SSM document that probes instances under a policy's gate.
func (g Gate) ProbeDocument(prefix, policy string) string {
	switch {
	case g.ReadyCommand == "":
		return prefix + "-probe"
	case g.CommandOwner == "":
		return prefix + "-probe-" + policy
	}
	return prefix + "-probe-" + policy + "." + g.CommandOwner
}
