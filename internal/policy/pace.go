package policy

import "github.com/amiroll/amiroll/internal/fleet"

// The values of refresh.strategy.
const (
	LaunchFirst    = "launch-first"
	TerminateFirst = "terminate-first"
)

// Pace is how amiroll replaces one group's instances, at the group's present size.
type Pace struct {
	// HealthyRange holds the percentages for an instance refresh.
	fleet.HealthyRange
	// EndedFirst is how many instances may be gone before their replacements are ready.
	EndedFirst int
	// Overlaps is set where a replacement may run beside the instance that it replaces.
	Overlaps bool
}

// Pace goes by the strategy, then by stated percentages, then by the group's own maintenance policy.
func (r Refresh) Pace(group fleet.Group) Pace {
	size := max(group.Capacity.Desired, 1)
	bounds := fleet.HealthyRange{Min: r.MinHealthy, Max: r.MaxHealthy}
	switch {
	case r.Strategy == TerminateFirst:
		return Pace{HealthyRange: fleet.HealthyRange{Min: 100 * (size - 1) / size, Max: 100}, EndedFirst: 1}
	case r.Strategy == LaunchFirst:
		bounds.Min = 100
	case !r.StatesPercentages && group.Maintenance != nil:
		bounds = *group.Maintenance
	}
	// Auto Scaling rounds the minimum up, and launches first where neither bound leaves room.
	endedFirst := size - (size*bounds.Min+99)/100
	return Pace{HealthyRange: bounds, EndedFirst: endedFirst, Overlaps: endedFirst == 0 || bounds.Max > 100}
}

// TerminatesFirst reports whether amiroll would end an instance of the group before its replacement is ready.
func (r Refresh) TerminatesFirst(group fleet.Group) bool { return r.Pace(group).EndedFirst > 0 }

// ForProtected is what a refresh does with protected instances. Where ECS drains the hosts that it protects, they
// are replaced unless the policy says otherwise: ECS lifts the protection only of a host with no tasks.
func (r Refresh) ForProtected(provider fleet.CapacityProvider) string {
	if !r.StatesProtected && provider.Protects && provider.Drains {
		return "refresh"
	}
	return r.Protected
}
