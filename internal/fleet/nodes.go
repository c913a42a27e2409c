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
