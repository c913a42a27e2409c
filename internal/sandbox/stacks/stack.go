package stacks

import (
	"strings"
	"time"

	"github.com/amiroll/amiroll/internal/cfn"
	"github.com/amiroll/amiroll/internal/sandbox/compute"
	"github.com/amiroll/amiroll/internal/sandbox/reads"
	"github.com/amiroll/amiroll/internal/sandbox/sim"
)

// The resource types that the sandbox really makes.
const (
	templateType      = "AWS::EC2::LaunchTemplate"
	configurationType = "AWS::AutoScaling::LaunchConfiguration"
	groupType         = "AWS::AutoScaling::AutoScalingGroup"
	hookType          = "AWS::AutoScaling::LifecycleHook"
	warmPoolType      = "AWS::AutoScaling::WarmPool"
	stackType         = "AWS::CloudFormation::Stack"
)

// Stack is a stack's true present state. Read it only.
type Stack struct {
	ID, Name string
	// Parent is nil for a root stack. Path is the logical id from the root down.
	Parent  *Stack
	Path    string
	Created time.Time
	Standing
	// BootNeeds are a root stack's Spec's, or its latest Change's that was not rolled back.
	BootNeeds []string

	service *Service
	serial  uint64
	past    reads.Past[Standing]
	// resources are replaced, never changed in place, so that an update can keep the old ones.
	resources  map[string]*resource
	outputs    map[string]cfn.Value
	events     []event
	changeSets []*changeSet

	// The rest is for root stacks. configured are the parameters that its owner sends.
	configured, library map[string]string
	operation           *operation
	tokens              map[string]bool
	updates             int
	rollbackFails       bool
}

// Standing is the part of a stack that an update changes.
type Standing struct {
	Status, Reason string
	// Updated is zero until its first update.
	Updated time.Time
	Settings
}

// resource is one deployed resource.
type resource struct {
	logicalID, kind, physicalID string
	// identity stays the same through updates, until the resource is replaced.
	identity uint64
	// properties are as evaluated, with dynamic references left as written.
	properties, metadata cfn.Value
	stackTags            map[string]string
	status               string
	updated              time.Time

	template *compute.Template
	version  int
	data     compute.LaunchData
	// group is the group itself, or the one that a hook or warm pool belongs to.
	group *compute.Group
	child *Stack
}

type event struct {
	serial                      uint64
	at                          time.Time
	logicalID, physicalID, kind string
	status, reason              string
	token, operation            string
}

const seededAge = 7 * 24 * time.Hour

func (s *Service) newStack(name string, parent *Stack, logicalID string, seeding bool) *Stack {
	st := &Stack{
		ID: sim.ARN("cloudformation", "stack/"+name+"/"+s.world.UUID()), Name: name, Parent: parent, Created: s.world.Now(),
		service: s, serial: s.next(), resources: map[string]*resource{}, tokens: map[string]bool{},
	}
	if parent != nil {
		st.Path = parent.pathOf(logicalID)
	}
	if seeding {
		st.Created = st.Created.Add(-seededAge)
	}
	s.all, s.stacks[st.ID], s.stacks[name] = append(s.all, st), st, st
	return st
}

// Root returns the stack at the top, which may be this one.
func (st *Stack) Root() *Stack {
	for st.Parent != nil {
		st = st.Parent
	}
	return st
}

// Busy reports whether an operation is under way.
func (st *Stack) Busy() bool { return strings.HasSuffix(st.Status, "_IN_PROGRESS") }

// PhysicalID returns a resource's id, or "" if the stack has no such resource.
func (st *Stack) PhysicalID(logicalID string) string {
	if r := st.resources[logicalID]; r != nil {
		return r.physicalID
	}
	return ""
}

// Metadata returns a resource's Metadata, as cfn-init would be given it now.
func (st *Stack) Metadata(logicalID string) cfn.Value {
	if r := st.resources[logicalID]; r != nil {
		return r.metadata
	}
	return cfn.Value{}
}

func (st *Stack) pathOf(logicalID string) string {
	return strings.TrimPrefix(st.Path+"/"+logicalID, "/")
}

// family returns the stack and all below it.
func (st *Stack) family() []*Stack {
	family := []*Stack{st}
	for _, id := range sortedKeys(st.resources) {
		if child := st.resources[id].child; child != nil {
			family = append(family, child.family()...)
		}
	}
	return family
}

func (st *Stack) checkUpdatable() error {
	switch {
	case st.Parent != nil:
		return sim.Unmodelled("updating the nested stack %s other than through its root", st.Name)
	case st.Status == "CREATE_COMPLETE", st.Status == "UPDATE_COMPLETE", st.Status == "UPDATE_ROLLBACK_COMPLETE", st.Status == "UPDATE_FAILED":
		return nil
	}
	return invalid("Stack:%s is in %s state and can not be updated.", st.ID, st.Status)
}

// attribute answers Ref (for an empty name) and Fn::GetAtt.
func (r *resource) attribute(name string) cfn.Value {
	output, isOutput := strings.CutPrefix(name, "Outputs.")
	switch {
	case name == "", r.template != nil && name == "LaunchTemplateId":
		return cfn.Text(r.physicalID)
	case r.template != nil && name == "LatestVersionNumber":
		return number(r.version)
	case r.template != nil && name == "DefaultVersionNumber":
		return number(r.template.Default)
	case r.kind == groupType && name == "AutoScalingGroupARN":
		return cfn.Text(r.group.ARN)
	case r.child != nil && isOutput && r.child.Template != "":
		return r.child.outputs[output]
	case name == "Arn" && r.kind == "AWS::IAM::InstanceProfile":
		return cfn.Text(compute.IAMARN("instance-profile/" + r.physicalID))
	case name == "Arn" && r.kind == "AWS::IAM::Role":
		return cfn.Text(compute.IAMARN("role/" + r.physicalID))
	case name == "Arn":
		return cfn.Text(sim.ARN("sandbox", r.physicalID))
	}
	return cfn.Text(r.physicalID[strings.LastIndex(r.physicalID, "/")+1:] + "-" + name)
}
