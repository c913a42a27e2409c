package inventory

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/amiroll/amiroll/internal/cloud"
	"github.com/amiroll/amiroll/internal/cloudinit/userdata"
	"github.com/amiroll/amiroll/internal/cloudinit/userdata/calls"
	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/store"
)

// mostFindings bounds the warnings about one user data, and so the size of its cache entry.
const mostFindings = 10

// nodesOf words an orchestrator as fleet.Member.Nodes does.
var nodesOf = map[string]string{userdata.ECS: fleet.ECS, userdata.Kubernetes: fleet.Kubernetes}

// sourceFacts describe a launch template version or a launch configuration, neither of which
// can be edited. They hold nothing of the user data's text.
type sourceFacts struct {
	// Version is a launch template version's number.
	Version        string             `json:"version,omitempty"`
	Image          string             `json:"image,omitempty"`
	InstanceType   string             `json:"instance_type,omitempty"`
	AttributeBased bool               `json:"attribute_based,omitempty"`
	Volumes        map[string]int     `json:"volumes,omitempty"`
	Nodes          string             `json:"nodes,omitempty"`
	Fixed          fleet.FixedNetwork `json:"fixed,omitempty"`
	Findings       []fleet.Problem    `json:"findings,omitempty"`
	Script         calls.Script       `json:"script,omitzero"`
	Settings       string             `json:"settings,omitempty"`
	Snapshots      []string           `json:"snapshots,omitempty"`
	Accelerated    bool               `json:"accelerated,omitempty"`
}

// listingError is the failure of a fleet-wide listing that was first needed for one workload.
type listingError struct{ error }

func (e listingError) Unwrap() error { return e.error }

// sourceOf returns what a group launches from, or nil if that has been deleted.
func (p *pass) sourceOf(ctx context.Context, group *fleet.Group, ref fleet.SourceRef) (*sourceFacts, error) {
	if ref.Configuration != "" {
		return p.cachedSource(ctx, p.configurationName(group, ref), func() (*cloud.Source, error) {
			return p.cloud.LaunchConfiguration(ctx, ref.Configuration)
		})
	}
	version := ref.Version
	read := func() (*cloud.Source, error) { return p.cloud.LaunchTemplateVersion(ctx, ref.TemplateID, version) }
	_, headsRead := p.heads[ref.TemplateID]
	switch moving := strings.HasPrefix(version, "$"); {
	case moving && !p.whole && !headsRead:
		source, err := read()
		return factsOf(source), err
	case moving:
		var err error
		if version, err = p.headOf(ctx, ref); version == "" {
			return nil, err
		}
	}
	return p.cachedSource(ctx, "template/"+ref.TemplateID+"/"+version, read)
}

// configurationName is a launch configuration's name in the cache. A new configuration can take
// a deleted one's name, but hardly without a new group or an update of its stack.
func (p *pass) configurationName(group *fleet.Group, ref fleet.SourceRef) string {
	since := group.Created
	if owner, owned := p.ownerOf(group, ref); owned {
		since = owner.stack.Updated
	}
	return "configuration/" + ref.Configuration + "/" + store.SortableTime(since)
}

// headOf returns the number that $Latest or $Default stands for; none if the template has gone.
func (p *pass) headOf(ctx context.Context, ref fleet.SourceRef) (string, error) {
	heads, err := p.headsOf(ctx, ref.TemplateID)
	if ref.Version == fleet.LatestVersion {
		return heads.Latest, err
	}
	return heads.Default, err
}

// headsOf reads a launch template once in a pass: in a survey with all others, in one listing. It is zero if the template has gone.
func (p *pass) headsOf(ctx context.Context, id string) (cloud.LaunchTemplate, error) {
	if template, read := p.heads[id]; read || (p.whole && p.heads != nil) {
		return template, nil
	}
	if p.whole {
		var err error
		if p.heads, err = p.cloud.LaunchTemplates(ctx); err != nil {
			return cloud.LaunchTemplate{}, listingError{fmt.Errorf("listing launch templates: %w", err)}
		}
		return p.heads[id], nil
	}
	template, err := p.cloud.LaunchTemplate(ctx, id)
	if err != nil {
		return template, fmt.Errorf("reading the launch template %s: %w", id, err)
	}
	if p.heads == nil {
		p.heads = map[string]cloud.LaunchTemplate{}
	}
	p.heads[id] = template
	return template, nil
}

func (p *pass) cachedSource(ctx context.Context, name string, read func() (*cloud.Source, error)) (*sourceFacts, error) {
	if facts := p.recall(ctx, name).Source; facts != nil {
		return facts, nil
	}
	if err := p.inTime(); err != nil {
		return nil, err
	}
	source, err := read()
	if source == nil {
		return nil, err
	}
	facts := factsOf(source)
	p.remember(ctx, name, entry{Read: p.clock.Now(), Source: facts})
	return facts, nil
}

func factsOf(source *cloud.Source) *sourceFacts {
	if source == nil {
		return nil
	}
	facts := &sourceFacts{
		Version: source.Version, Image: source.Image, InstanceType: source.InstanceType, AttributeBased: source.AttributeBased,
		Volumes: source.Volumes, Fixed: source.Fixed, Nodes: nodesOf[userdata.Orchestrator(source.UserData)], Script: userdata.Script(source.UserData),
		Settings: source.Settings, Snapshots: source.Snapshots, Accelerated: source.Accelerated,
	}
	findings := userdata.Lint(source.UserData)
	for _, finding := range findings[:min(len(findings), mostFindings)] {
		facts.Findings = append(facts.Findings, fleet.Problem{
			Code:   "user-data",
			Reason: fmt.Sprintf("the user data of %s has a lint %s at line %d: %s", source.Name, finding.Severity, finding.Line, finding.Message),
			Remedy: finding.Remedy,
		})
	}
	return facts
}

// describeHardware fills in what an image has to fit.
func (p *pass) describeHardware(ctx context.Context, member *fleet.Member, ref *fleet.ImageRef, facts *sourceFacts) error {
	ref.Volumes = maps.Clone(facts.Volumes)
	names := ref.Source.InstanceTypes
	if len(names) == 0 && !member.AttributeBased && facts.InstanceType != "" {
		names = []string{facts.InstanceType}
	}
	ref.InstanceTypes = names
	described, err := p.instanceTypes(ctx, names)
	if err != nil {
		return fmt.Errorf("describing the instance types of group %s: %w", member.Name, err)
	}
	ref.Architectures = common(described, func(t cloud.InstanceType) []string { return t.Architectures })
	ref.BootModes = common(described, func(t cloud.InstanceType) []string { return t.BootModes })
	member.AttributeBased = member.AttributeBased || facts.AttributeBased
	member.Nodes, member.Fixed = cmp.Or(member.Nodes, facts.Nodes), cmp.Or(member.Fixed, facts.Fixed)
	return nil
}

// instanceTypes describes each type, in no set order. One that the region does not offer is empty.
func (p *pass) instanceTypes(ctx context.Context, names []string) ([]cloud.InstanceType, error) {
	const prefix = "instance-type/"
	var described []cloud.InstanceType
	var unknown []string
	for _, name := range names {
		if cached := p.recall(ctx, prefix+name).InstanceType; cached != nil {
			described = append(described, *cached)
		} else {
			unknown = append(unknown, name)
		}
	}
	if len(unknown) == 0 {
		return described, nil
	}
	if err := p.inTime(); err != nil {
		return nil, err
	}
	found, err := p.cloud.InstanceTypes(ctx, unknown)
	if err != nil {
		return nil, err
	}
	for _, name := range unknown {
		one := found[name]
		described = append(described, one)
		p.remember(ctx, prefix+name, entry{Read: p.clock.Now(), InstanceType: &one})
	}
	return described, nil
}

// common returns, sorted, the values that every type supports, leaving out types of which nothing is known.
func common(types []cloud.InstanceType, values func(cloud.InstanceType) []string) []string {
	var shared []string
	for _, one := range types {
		switch supported := values(one); {
		case len(supported) == 0:
		case shared == nil:
			shared = slices.Sorted(slices.Values(supported))
		default:
			shared = slices.DeleteFunc(shared, func(value string) bool { return !slices.Contains(supported, value) })
		}
	}
	return shared
}
