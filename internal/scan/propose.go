package scan

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/amiroll/amiroll/internal/cloud/profiles"
	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/policy"
	"github.com/amiroll/amiroll/internal/readiness"
)

// Proposal is the module's inputs for the workloads that can roll.
type Proposal struct {
	Policies     map[string]Policy   `json:"policies"`
	PassRoles    []string            `json:"pass_roles"`
	AlsoWritable map[string][]string `json:"also_writable"`
}

// Policy is one as it is written.
type Policy struct {
	Mode    string        `json:"mode"`
	Select  policy.Select `json:"select"`
	Windows []Window      `json:"windows"`
	Rules
	Overrides map[string]Rules `json:"overrides,omitempty"`
}

// Window is one of a Policy's.
type Window struct {
	Cron     string `json:"cron"`
	Duration string `json:"duration"`
}

// The modes of a Policy.
const (
	Observe = "observe"
	Roll    = "roll"
)

// Weekly is the window that is proposed, as nothing in an account shows a better one.
var Weekly = Window{Cron: "0 2 ? * SUN *", Duration: "4h"}

// Rules are the fields that a policy and an override share.
type Rules struct {
	Alias               string   `json:"alias,omitempty"`
	Image               *Pattern `json:"image,omitempty"`
	EditLaunchTemplates bool     `json:"edit_launch_templates,omitempty"`
	readiness.Settings
}

// Pattern is a policy's image.
type Pattern struct {
	Owners []string `json:"owners"`
	Name   string   `json:"name"`
}

func (p Pattern) fleet() fleet.ImagePattern {
	return fleet.ImagePattern{Owners: p.Owners, Name: p.Name}
}

func (r Rules) isZero() bool { return reflect.ValueOf(r).IsZero() }

// Follows names the alias or the pattern; it is empty where each workload follows its own alias.
func (r Rules) Follows() string {
	if r.Image != nil {
		return r.Image.Name
	}
	return r.Alias
}

func (r Rules) policy() policy.Policy {
	made := r.Policy()
	if made.Alias, made.EditLaunchTemplates = r.Alias, r.EditLaunchTemplates; r.Image != nil {
		made.Alias = r.Image.fleet().String()
	}
	return made
}

// overrideNames are several for groups that share a launch template, which must all have the same override.
func (w *Workload) overrideNames() []string {
	if w.Stack != nil {
		return []string{w.Name}
	}
	return w.Locator.Groups
}

const (
	usualPolicy = "weekly"
	// Workloads that follow the same thing get a policy of their own, if they are so many; but only so many such get one.
	fewestForAPolicy, mostOwnPolicies = 3, 30
	// roomForEdits is left free in each policy, in bytes.
	roomForEdits = 1000
)

// Policies selects the workloads that can roll. What few of them need goes into overrides.
func Policies(workloads []*Workload, mode string, window Window) map[string]Policy {
	alike := map[string][]*Workload{}
	for _, w := range workloads {
		if Rolls(w.Verdict) {
			key := string(encode(w.Rules.shareable()))
			alike[key] = append(alike[key], w)
		}
	}
	policies, blank := map[string]Policy{}, Policy{Mode: mode, Windows: []Window{window}}
	var rest []*Workload
	for i, key := range slices.SortedFunc(maps.Keys(alike), func(a, b string) int { return cmp.Or(len(alike[b])-len(alike[a]), cmp.Compare(a, b)) }) {
		own := blank
		if own.Rules = alike[key][0].Rules.shareable(); own.isZero() || len(alike[key]) < fewestForAPolicy || i >= mostOwnPolicies {
			rest = append(rest, alike[key]...)
		} else {
			fill(policies, policyName(own.Follows()), own, alike[key])
		}
	}
	slices.SortFunc(rest, func(a, b *Workload) int { return cmp.Compare(a.Name, b.Name) })
	fill(policies, usualPolicy, blank, rest)
	return policies
}

// shareable leaves out the settings that accept a risk or suit one template, which no later workload should inherit.
func (r Rules) shareable() Rules {
	r.Settings = readiness.Settings{}
	return r
}

// fill adds as many policies like the blank one as it takes to hold the workloads.
func fill(policies map[string]Policy, name string, blank Policy, workloads []*Workload) {
	for number := 1; len(workloads) > 0; number++ {
		numbered := strings.TrimSuffix(fmt.Sprintf("%s-%d", name, number), "-1")
		if _, taken := policies[numbered]; taken {
			continue
		}
		filled := blank.with(workloads[0])
		for workloads = workloads[1:]; len(workloads) > 0; workloads = workloads[1:] {
			fuller := filled.with(workloads[0])
			if len(encode(fuller)) > policy.MaxSize-roomForEdits {
				break
			}
			filled = fuller
		}
		policies[numbered] = filled
	}
}

func (p Policy) with(w *Workload) Policy {
	if w.Stack != nil {
		p.Select.Stacks = append(slices.Clip(p.Select.Stacks), w.Name)
	} else {
		p.Select.Groups = slices.Concat(p.Select.Groups, w.Locator.Groups)
	}
	own := w.Rules
	if !p.isZero() {
		own = Rules{Settings: own.Settings}
	}
	if !own.isZero() {
		inherited := p.Overrides
		p.Overrides = map[string]Rules{}
		maps.Copy(p.Overrides, inherited)
		for _, name := range w.overrideNames() {
			p.Overrides[name] = own
		}
	}
	return p
}

var nameWord = regexp.MustCompile(`[a-z][a-z0-9]+`)

// policyName is made of the last words of an alias or pattern that fit, and leaves room for a number.
func policyName(follows string) string {
	const longest = 28
	words := nameWord.FindAllString(strings.ToLower(follows), -1)
	for len(strings.Join(words, "-")) > longest {
		words = words[1:]
	}
	return cmp.Or(strings.Join(words, "-"), usualPolicy)
}

func encode(value any) []byte {
	text, _ := json.Marshal(value) // only strings, lists and maps
	return text
}

func load(policies map[string]Policy) policy.Set {
	texts := map[string]string{}
	for name, each := range policies {
		texts[name] = string(encode(each))
	}
	return policy.Load(texts)
}

// checkWritable keeps a name that no policy can hold from breaking the policy of the others.
func checkWritable(w *Workload) error {
	_, err := policy.Decode(usualPolicy, encode(Policy{Mode: Observe, Windows: []Window{Weekly}}.with(w)))
	return err
}

func (s *scanner) propose(ctx context.Context, workloads []*Workload) Proposal {
	var instanceProfiles, groups, templates []string
	for _, w := range workloads {
		if !Rolls(w.Verdict) {
			continue
		}
		if w.Stack != nil {
			groups = append(groups, w.Locator.Groups...)
		}
		for _, member := range w.Members {
			for i, ref := range member.ImageRefs {
				instanceProfiles = append(instanceProfiles, s.Details[member.Name].Sources[i].Profile)
				if ref.Binding == fleet.LaunchTemplate && ref.Source.Image == "" {
					templates = append(templates, ref.Source.TemplateID)
				}
			}
		}
	}
	writable := map[string][]string{"groups": distinct(groups), "launch_templates": distinct(templates)}
	maps.DeleteFunc(writable, func(_ string, names []string) bool { return len(names) == 0 })
	return Proposal{Policies(workloads, Observe, Weekly), s.rolesOf(ctx, distinct(instanceProfiles)), writable}
}

func (s *scanner) rolesOf(ctx context.Context, instanceProfiles []string) []string {
	if len(instanceProfiles) == 0 {
		return []string{}
	}
	// A failure is among the gaps.
	roles, _ := profiles.List(ctx, s.config)
	for i, profile := range instanceProfiles {
		instanceProfiles[i] = roles.Of(profile)
	}
	return distinct(instanceProfiles)
}

// distinct sorts names, less repeats and the empty one. It is never nil.
func distinct(names []string) []string {
	return append([]string{}, slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(names))), func(name string) bool { return name == "" })...)
}
