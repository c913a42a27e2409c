package fleet

// Binding is how a launch template gets its AMI.
type Binding string

// The bindings.
const (
	SSMParameter     Binding = "ssm-parameter"
	IDParameter      Binding = "id-parameter"
	LaunchTime       Binding = "launch-time"
	LaunchTemplate   Binding = "launch-template"
	DynamicReference Binding = "dynamic-reference"
	Fixed            Binding = "fixed"
	Unknown          Binding = "unknown"
)

// ThroughStack reports whether moving the image takes a stack update.
func (b Binding) ThroughStack() bool { return b == SSMParameter || b == IDParameter }

// RolledBy is who replaces a group's instances after its launch template has moved.
type RolledBy string

// Those who replace instances.
const (
	ByAmiroll         RolledBy = "amiroll"
	ByRollingUpdate   RolledBy = "rolling-update"
	ByReplacingUpdate RolledBy = "replacing-update"
	ByStackRefresh    RolledBy = "stack-refresh"
)

// InBatches reports whether the stack replaces the instances in place, a batch at a time.
func (by RolledBy) InBatches() bool { return by == ByRollingUpdate || by == ByStackRefresh }

// Workload is what moves as one: a root stack with the groups it feeds, or a lone group.
type Workload struct {
	Name    string
	Locator Locator
	// Policies names each policy that selects it. More than one is among Problems.
	Policies []string
	// Stack is the root stack, or nil for a lone group.
	Stack *Stack
	// Nested are the stacks below the root.
	Nested []Stack
	// Members are the selected groups, less those being deleted. While a stack replaces a
	// group, the old and the new one are both here.
	Members []Member
	// Bystanders name the groups that its stacks hold or feed, and that no policy selects.
	Bystanders []string
	// ResubmitTemplate is set where an update must send the original template again.
	ResubmitTemplate bool
	// MayResubmit is set where sending it again could help, should a change set miss the new value.
	MayResubmit bool
	// Unused names, by stack id, the SSM-typed parameters that nothing reads, whose values may move freely.
	Unused map[string][]string
	// Problems each keep a rollout from starting until a person changes something.
	Problems []Problem
	Warnings []Problem
	// SourceMissing is set, with a problem, where a group launches from something that AWS does not list.
	SourceMissing bool
	// Unread is why the workload could not be read whole. Only Name, Locator and Policies
	// can then be trusted.
	Unread error
}

// Locator finds a workload again without listing the fleet. It is stored.
type Locator struct {
	// Stacks holds the root stack's id, then those of the nested stacks.
	Stacks []string `json:"stacks,omitempty"`
	// Groups are those outside these stacks: the lone group, or any that the stacks feed, selected or not.
	Groups []string `json:"groups,omitempty"`
	// Foreign are groups inside these stacks, or fed by them, that move with another workload.
	Foreign []string `json:"foreign,omitempty"`
	// Conflicts are problems that only a survey of the whole fleet can see, such as a shared pin.
	Conflicts []Problem `json:"conflicts,omitempty"`
	// Templates holds its launch templates by id, where its policy lets amiroll edit them.
	Templates map[string]TemplateUsers `json:"templates,omitempty"`
}

// Member is a group within a workload.
type Member struct {
	Group
	// Path is the logical id from the root stack down, such as "Cluster/Group"; empty outside the stacks.
	Path      string
	RolledBy  RolledBy
	ImageRefs []ImageRef
	// Declared is the size that an update of the stack would give the group.
	Declared Declared
	// Sizing are the parameters through which its live size could be passed, and Scheduled the sizes of its template's scheduled actions.
	Sizing    []SizeParameter
	Scheduled []Declared
	// Updates are the kinds of update in its UpdatePolicy, outranked ones included.
	Updates []string
	// FixedName is set where the template names the group.
	FixedName  bool
	StackKeeps KeptInstances
	// KeptInService is the rolling update's MinInstancesInService, and Batch its MaxBatchSize.
	KeptInService, Batch int
	// AwaitsSignals is its WaitOnResourceSignals; under a replacing update, the CreationPolicy's ResourceSignal.
	AwaitsSignals bool
	// Nodes is "ECS" or "Kubernetes" where the instances are a cluster's nodes.
	Nodes string
	// Provider is its ECS capacity provider, and TerminationHandler is set where it is tagged for Kubernetes's.
	Provider           CapacityProvider
	TerminationHandler bool
	// Fixed is set where it launches onto a network interface or an address that only one instance can have.
	Fixed FixedNetwork
	// StackRefresh is the range that the stack's own refresh states.
	StackRefresh *HealthyRange
	// Boot is what the scripts of all that it launches from show.
	Boot BootScripts
	// UnreadAttributes are those that the stack update which moves it may fail to read, for want of a service role.
	UnreadAttributes []Attribute
}

// Attribute is what a Fn::GetAtt names, such as Cluster/Hook.Arn, and the type of its resource.
type Attribute struct {
	Name string `json:"name"`
	Type string `json:"type"`
}

// FixedNetwork is, in words, what a launch template gives to every instance though only one can have it.
type FixedNetwork string

// The kinds of FixedNetwork.
const (
	FixedInterface FixedNetwork = "a network interface"
	FixedAddress   FixedNetwork = "an IP address"
)

// Declared holds the sizes that a template states; nil where it states none.
type Declared struct {
	Min     *int `json:"min,omitempty"`
	Max     *int `json:"max,omitempty"`
	Desired *int `json:"desired,omitempty"`
	// Unreadable says which stated size could not be evaluated, and why.
	Unreadable string `json:"unreadable,omitempty"`
}

// ImageRef is one way in which an AMI reaches a group.
type ImageRef struct {
	Source SourceRef
	// Path is the logical id of the launch template or configuration, from the root stack down.
	Path    string
	Binding Binding
	// Parameter is the root stack's parameter to drive, for a binding through the stack.
	Parameter string
	// Overrides are the root's plain parameters that a policy could drive, where the image cannot be moved as it is bound.
	Overrides []string
	// Key is the SSM parameter that the stack or launch template reads now.
	Key string
	// HomeKey is the key that the owner chose. It differs from Key while amiroll has borrowed a pin.
	HomeKey string
	// Pin is the pin to write: HomeKey where that is one, else the one to borrow for an
	// ssm-parameter binding. It is empty for id-parameter, and for launch-time straight on an alias.
	// A launch-template binding's need not exist, and is then not written.
	Pin string
	// Alias is the alias to follow; empty where a Problem says why there is none.
	Alias string
	// Image is what a new instance would boot. For launch-time it is Key's value, which a
	// snapshot fills in.
	Image string
	// AllowedValues and AllowedPattern are Parameter's constraints.
	AllowedValues  []string
	AllowedPattern string
	// NamedConfiguration is set for a launch configuration whose name would not change with its image.
	NamedConfiguration bool
	// InstanceTypes are those that it launches; empty where they are chosen by attributes.
	InstanceTypes []string
	// Architectures and BootModes are what all of its instance types support; empty when unknown.
	Architectures, BootModes []string
	// Volumes is the size in GiB of each block device that the source sizes, by device name.
	Volumes map[string]int
	// Windows is set where it follows an image pattern, and is known to launch Windows.
	Windows bool
	// Template is set for a launch-template binding. MovesWith is then the SourceName of the first that must take the same image.
	Template  *Template
	MovesWith string
	// Immovable is the one of the workload's Problems for which amiroll can only judge this image, and not move it.
	Immovable Problem
}

// FollowsOnly reports whether the image reference reads an alias at each launch, so cannot be held or rolled back.
func (ref ImageRef) FollowsOnly() bool { return ref.Binding == LaunchTime && ref.Pin == "" }
