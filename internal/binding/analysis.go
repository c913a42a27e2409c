// Package binding traces how an AMI reaches each group, and checks that a stack update changes nothing else.
//
// Analyze reduces one stack's template to an Analysis. Compose follows a family of those through
// nested stacks to the root's parameters, and Fill applies the result to live groups.
package binding

import (
	"time"

	"github.com/amiroll/amiroll/internal/cloudinit/userdata/calls"
	"github.com/amiroll/amiroll/internal/fleet"
)

// Version changes whenever Analyze would give another result, so that cached ones are dropped.
const Version = 10

// Resource types that this package tells apart.
const (
	groupType         = "AWS::AutoScaling::AutoScalingGroup"
	templateType      = "AWS::EC2::LaunchTemplate"
	configurationType = "AWS::AutoScaling::LaunchConfiguration"
	stackType         = "AWS::CloudFormation::Stack"
	applicationType   = "AWS::Serverless::Application"
)

// Analysis is what matters in one stack's template under its parameter values. It is stored, so it
// holds names, sizes, AMI ids and SSM keys, and no other value from the template or the stack.
type Analysis struct {
	// Unreadable is why the template could not be read; nothing else is then set.
	Unreadable string   `json:"unreadable,omitempty"`
	Size       int      `json:"size,omitempty"`
	Transforms []string `json:"transforms,omitempty"`
	// Gaps are the parts of Resources that could not be expanded.
	Gaps []string `json:"gaps,omitempty"`
	// Parameters holds those that read SSM, or may carry an image or a size.
	Parameters map[string]Parameter `json:"parameters,omitempty"`
	Sources    []Source             `json:"sources,omitempty"`
	Groups     []Group              `json:"groups,omitempty"`
	Children   []Child              `json:"children,omitempty"`
	Outputs    map[string]Reference `json:"outputs,omitempty"`
	// UnreadAttributes are those of its Fn::GetAtt that the roller may not read.
	UnreadAttributes []fleet.Attribute `json:"unread_attributes,omitempty"`
	// Inits are by the logical id of the resource that has the AWS::CloudFormation::Init.
	Inits map[string]calls.Init `json:"inits,omitempty"`
	// Effects says what changes with a parameter ("Image"), or with a resource's
	// Ref or attribute ("Template.LatestVersionNumber", "Child.Outputs.Image").
	Effects map[string]Effect `json:"effects,omitempty"`
}

// Parameter is what an Analysis keeps of a parameter's declaration.
type Parameter struct {
	SSM    bool `json:"ssm,omitempty"`
	NoEcho bool `json:"no_echo,omitempty"`
	// ImageType is set when its type is AWS::EC2::Image::Id, directly or through SSM.
	ImageType bool `json:"image_type,omitempty"`
	// Unused is set when no resource, output or condition reads it.
	Unused bool `json:"unused,omitempty"`
	// Tested is set when a condition reads it.
	Tested bool `json:"tested,omitempty"`
	fleet.Constraint
	// Frees are the SSM-typed parameters that fall out of use once this one holds an AMI id.
	Frees []string `json:"frees,omitempty"`
}

// Via is the way by which a value arrives.
type Via string

// The ways.
const (
	ViaParameter  Via = "parameter"
	ViaResource   Via = "resource"
	ViaImport     Via = "import"
	ViaMapping    Via = "mapping"
	ViaLiteral    Via = "literal"
	ViaDynamic    Via = "dynamic-reference"
	ViaLaunchTime Via = "launch-time"
	ViaUnknown    Via = "unknown"
)

// Reference is where a value comes from, within one stack.
type Reference struct {
	Via Via `json:"via"`
	// Name is the parameter, resource or mapping.
	Name      string `json:"name,omitempty"`
	Attribute string `json:"attribute,omitempty"`
	// Key is the SSM key of a dynamic or launch-time reference; Image is the AMI id, where known.
	Key   string `json:"key,omitempty"`
	Image string `json:"image,omitempty"`
	Why   string `json:"why,omitempty"`
	// Remedy is set where a slip in the template is why it is unknown.
	Remedy string `json:"remedy,omitempty"`
	// Overrides are the plain parameters that would become the value if they were set to an AMI id.
	Overrides []string `json:"overrides,omitempty"`
}

// Source is a launch template or launch configuration.
type Source struct {
	LogicalID     string    `json:"logical_id"`
	Line          int       `json:"line"`
	Configuration bool      `json:"configuration,omitempty"`
	Image         Reference `json:"image"`
	// FixedName is set for a launch configuration whose name would not change with its image.
	FixedName bool `json:"fixed_name,omitempty"`
	// Nodes is "ECS" or "Kubernetes" where its user data joins a cluster.
	Nodes string `json:"nodes,omitempty"`
	// Fixed is set where it names a network interface or an address.
	Fixed fleet.FixedNetwork `json:"fixed,omitempty"`
	// Floating are the keys of unversioned dynamic references beside the AMI, which an update reads again.
	Floating []string `json:"floating,omitempty"`
}

// Group is an Auto Scaling group as its template declares it.
type Group struct {
	LogicalID string         `json:"logical_id"`
	Line      int            `json:"line"`
	Uses      []Use          `json:"uses,omitempty"`
	RolledBy  fleet.RolledBy `json:"rolled_by"`
	// Undecided is why its UpdatePolicy could not be evaluated.
	Undecided string         `json:"undecided,omitempty"`
	Declared  fleet.Declared `json:"declared"`
	// Unvalued are the sizes that cannot be read, if they lack only the values of parameters, which a deployed stack has.
	Unvalued []string `json:"unvalued,omitempty"`
	// Sizing holds, by parameter, the sizes that take it whole. Scheduled are those of its scheduled actions.
	Sizing      map[string][]string `json:"sizing,omitempty"`
	Scheduled   []fleet.Declared    `json:"scheduled,omitempty"`
	FixedName   bool                `json:"fixed_name,omitempty"`
	ProtectsNew bool                `json:"protects_new,omitempty"`
	Operator    string              `json:"operator,omitempty"`
	StackKeeps  fleet.KeptInstances `json:"stack_keeps,omitzero"`
	// Balanced is set where it names a load balancer, and HeedsBalancers where its health check type is ELB.
	Balanced       bool `json:"balanced,omitempty"`
	HeedsBalancers bool `json:"heeds_balancers,omitempty"`
	// NoGrace is set where a load balancer's checks can end an instance from the moment that it is in service.
	NoGrace bool `json:"no_grace,omitempty"`
	// Grace and Warmup are its HealthCheckGracePeriod and DefaultInstanceWarmup; zero where they are not known.
	Grace  time.Duration `json:"grace,omitempty"`
	Warmup time.Duration `json:"warmup,omitempty"`
	// Updates names those of the three kinds of update that its UpdatePolicy has, whether or not another outranks them.
	Updates []string `json:"updates,omitempty"`
	// AwaitsSignals is the rolling update's WaitOnResourceSignals, or a replacing update's ResourceSignal.
	AwaitsSignals bool `json:"awaits_signals,omitempty"`
	// KeptInService and Batch are the rolling update's; -1 where they could not be evaluated.
	KeptInService int `json:"kept_in_service,omitempty"`
	Batch         int `json:"batch,omitempty"`
	// InlineGate is set when amiroll's hook is in LifecycleHookSpecificationList.
	InlineGate bool `json:"inline_gate,omitempty"`
	// SharesLaunch is set when the template gives it another launch hook.
	SharesLaunch bool `json:"shares_launch,omitempty"`
	// WarmPool is set when the template gives it one.
	WarmPool bool `json:"warm_pool,omitempty"`
	// Drains is set when the template gives it a termination hook other than ECS's.
	Drains   bool     `json:"drains,omitempty"`
	Nodes    string   `json:"nodes,omitempty"`
	Floating []string `json:"floating,omitempty"`
	// Provider is the ECS capacity provider that the template gives it.
	Provider           fleet.CapacityProvider `json:"provider,omitzero"`
	TerminationHandler bool                   `json:"termination_handler,omitempty"`
	// Maintenance is its instance maintenance policy, and StackRefresh the range of its AutoScalingInstanceRefresh.
	Maintenance  *fleet.HealthyRange `json:"maintenance,omitempty"`
	StackRefresh *fleet.HealthyRange `json:"stack_refresh,omitempty"`
}

// Use is one thing that a group launches from.
type Use struct {
	// Source is the launch template or configuration. Version is unset for a configuration.
	Source  Reference `json:"source"`
	Version Reference `json:"version,omitzero"`
	// Image is a mixed-instances override's own ImageId, which takes the place of the template's.
	Image         Reference `json:"image,omitzero"`
	InstanceTypes []string  `json:"instance_types,omitempty"`
}

// Child is a nested stack resource.
type Child struct {
	LogicalID string `json:"logical_id"`
	// Passes holds each parameter that the parent sets.
	Passes map[string]Reference `json:"passes,omitempty"`
}

// Effect is what reads a value.
type Effect struct {
	Resources []string `json:"resources,omitempty"`
	// Passes are nested stacks' parameters, as "Child.Parameter".
	Passes  []string `json:"passes,omitempty"`
	Outputs []string `json:"outputs,omitempty"`
	// Exports are those Outputs that are exported.
	Exports []string `json:"exports,omitempty"`
}
