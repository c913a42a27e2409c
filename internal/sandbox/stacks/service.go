// Package stacks simulates CloudFormation, from real template text.
//
// Launch templates, launch configurations, groups, hooks, warm pools and nested stacks are really made.
// Any other resource gets made-up ids and attributes, and still takes part in change sets.
package stacks

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/amiroll/amiroll/internal/cfn"
	"github.com/amiroll/amiroll/internal/sandbox/compute"
	"github.com/amiroll/amiroll/internal/sandbox/sim"
)

// Service is the account's stacks.
type Service struct {
	// CloudFormation is the service, with the SDK's signatures.
	CloudFormation *CloudFormation

	world   *sim.World
	compute *compute.Cloud
	lookup  compute.Lookup
	serial  uint64

	all []*Stack
	// stacks is by id and by name, and changeSets by id.
	stacks     map[string]*Stack
	changeSets map[string]*changeSet
	exports    map[string]string
	parsed     map[string]*cfn.Template
}

// CloudFormation serves CloudFormation's API.
type CloudFormation struct{ service *Service }

// New returns an account with no stacks.
func New(world *sim.World, cloud *compute.Cloud, lookup compute.Lookup) *Service {
	s := &Service{
		world: world, compute: cloud, lookup: lookup,
		stacks: map[string]*Stack{}, changeSets: map[string]*changeSet{},
		exports: map[string]string{}, parsed: map[string]*cfn.Template{},
	}
	s.CloudFormation = &CloudFormation{s}
	return s
}

// Spec is a stack to create. It gets whichever capabilities it needs.
type Spec struct {
	Name string
	// Template is the template's text.
	Template         string
	Parameters, Tags map[string]string
	// Role is the service role's ARN, if it has one.
	Role string
	// Templates holds nested stacks' text, by TemplateURL or the end of it. A nested stack that is
	// not there has no resources, and makes up its outputs.
	Templates map[string]string
	// BootNeeds names what its groups' boots need; nil leaves that to their scripts.
	BootNeeds []string
}

var stackName = regexp.MustCompile(`^[a-zA-Z][-a-zA-Z0-9]{0,127}$`)

// Seed makes a stack that has long been complete and in service, with no events on the bus.
func (s *Service) Seed(spec Spec) (*Stack, error) { return s.create(spec, true) }

// Create starts to make a stack, which then launches its instances.
func (s *Service) Create(spec Spec) (*Stack, error) { return s.create(spec, false) }

func (s *Service) create(spec Spec, seeding bool) (*Stack, error) {
	if !stackName.MatchString(spec.Name) {
		return nil, fmt.Errorf("%q is no stack name: start with a letter, and use only letters, digits and hyphens", spec.Name)
	}
	if s.Stack(spec.Name) != nil {
		return nil, fmt.Errorf("stack %s already exists", spec.Name)
	}
	settings := Settings{Template: spec.Template, Tags: maps.Clone(spec.Tags), Role: spec.Role}
	if err := s.configure(&settings, spec.Parameters, sim.Outsider); err != nil {
		return nil, fmt.Errorf("stack %s: %s", spec.Name, compute.Message(err))
	}
	st := s.newStack(spec.Name, nil, "", seeding)
	st.configured, st.library, st.BootNeeds = maps.Clone(spec.Parameters), spec.Templates, spec.BootNeeds
	op := s.newOperation(st, sim.Outsider, "")
	op.seeding = seeding
	op.create(settings)
	if seeding && st.Status != "CREATE_COMPLETE" {
		return nil, fmt.Errorf("stack %s: %s", spec.Name, op.failure)
	}
	return st, nil
}

// Stack finds a stack by name or id; nil if there is none.
func (s *Service) Stack(nameOrID string) *Stack { return s.stacks[nameOrID] }

// StackOf returns the stack, nested or not, that declares a group; nil if none does, or for no group.
func (s *Service) StackOf(g *compute.Group) *Stack {
	if g == nil || g.Stack == "" {
		return nil
	}
	return s.stacks[g.Tags["aws:cloudformation:stack-id"]]
}

// Stacks returns every stack, nested ones too, oldest first.
func (s *Service) Stacks() []*Stack { return s.all }

// Owner names the root stack that has the launch template, if one does.
func (s *Service) Owner(templateID string) string {
	for _, st := range s.all {
		for _, r := range st.resources {
			if r.template != nil && r.template.ID == templateID {
				return st.Root().Name
			}
		}
	}
	return ""
}

// TemplateAt finds a launch template by its root stack's name and its logical ids from there, as in web/Cluster/Template; nil if there is none.
func (s *Service) TemplateAt(path string) *compute.Template {
	ids := strings.Split(path, "/")
	found := &resource{child: s.Stack(ids[0])}
	for _, id := range ids[1:] {
		if found.child == nil || found.child.resources[id] == nil {
			return nil
		}
		found = found.child.resources[id]
	}
	return found.template
}

func (s *Service) find(nameOrID string) (*Stack, error) {
	if st := s.Stack(nameOrID); st != nil {
		return st, nil
	}
	return nil, invalid("Stack with id %s does not exist", nameOrID)
}

// findInBrackets words its refusal as the calls about events and change sets do.
func (s *Service) findInBrackets(nameOrID string) (*Stack, error) {
	if st := s.Stack(nameOrID); st != nil {
		return st, nil
	}
	return nil, invalid("Stack [%s] does not exist", nameOrID)
}

// Summary is a root stack in a report.
type Summary struct {
	Name   string `json:"name"`
	Status string `json:"status"`
	// Updates counts those begun, however they ended.
	Updates int `json:"updates"`
	// Parameters are as given, never resolved or masked.
	Parameters map[string]string `json:"parameters"`
}

// Summaries reports on each root stack, oldest first.
func (s *Service) Summaries() []Summary {
	summaries := []Summary{}
	for _, st := range s.all {
		if st.Parent == nil {
			summaries = append(summaries, Summary{st.Name, st.Status, st.updates, maps.Clone(st.Parameters)})
		}
	}
	return summaries
}

func (s *Service) next() uint64 {
	s.serial++
	return s.serial
}

// physicalName makes up a name as CloudFormation does.
func (s *Service) physicalName(st *Stack, logicalID string) string {
	return fmt.Sprintf("%s-%s-%012X", st.Name, logicalID, s.world.Rand.Uint64()>>16)
}

func (s *Service) authorize(principal, action, resource string) error {
	if s.world.Authorize == nil || s.world.Authorize(principal, action, resource) == nil {
		return nil
	}
	return sim.Refuse("AccessDenied", "User: arn:%s:sts::%s:assumed-role/%s is not authorized to perform: %s on resource: %s",
		sim.Partition, sim.Account, principal, action, resource)
}

func invalid(format string, args ...any) error { return sim.Refuse("ValidationError", format, args...) }

func optional(text string) *string {
	if text == "" {
		return nil
	}
	return &text
}

func sortedKeys[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }

// nestedText finds a nested stack's template by the longest end of its URL that the library has.
func nestedText(library map[string]string, url string) string {
	for more := true; more; _, url, more = strings.Cut(url, "/") {
		if text := cmp.Or(library[url], library["./"+url]); text != "" {
			return text
		}
	}
	return ""
}
