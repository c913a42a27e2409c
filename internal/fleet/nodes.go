package fleet

// The values of Member.Nodes.
const (
	ECS        = "ECS"
	Kubernetes = "Kubernetes"
)

const (
	// ManagedDrainingHook is the hook by which ECS drains hosts. Anybody can declare one of that name, so it proves nothing.
	ManagedDrainingHook = "ecs-managed-draining-termination-hook"
	// TerminationHandlerTag marks the groups that Kubernetes's node termination handler looks after.
	TerminationHandlerTag = "aws-node-termination-handler/managed"
)

// CapacityProvider is what ECS does for a group's hosts. The zero value stands for none.
type CapacityProvider struct {
	// Name is its logical id where it was read from a template.
	Name string `json:"name"`
	// Drains is managed draining, and Protects managed termination protection.
	Drains   bool `json:"drains,omitempty"`
	Protects bool `json:"protects,omitempty"`
}

// ECSGroup is what ECS shows of one group.
type ECSGroup struct {
	Provider        CapacityProvider
	ProviderCluster string
	// Cluster is one in which some of its instances are registered, and Joined holds those that can take tasks.
	Cluster string
	Joined  map[string]bool
}

// Draining reports whether a termination hook holds the instance.
func (i Instance) Draining() bool { return i.State == "Terminating:Wait" }
