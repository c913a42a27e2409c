package fleet

import (
	"cmp"
	"strings"
	"time"
)

// Balancer is a target group or a classic load balancer that a group registers its instances with.
type Balancer struct {
	// ID is a target group's ARN, or a classic load balancer's name.
	ID      string `json:"id"`
	Classic bool   `json:"classic,omitempty"`
}

// Pacing has the gate keep a stack that rolls itself from going on before a load balancer has called its new image healthy. It is stored.
type Pacing struct {
	// Images are those whose instances are held.
	Images []string `json:"paced,omitempty"`
	// RegisterWith are the balancers with which the gate registers them meanwhile. With none, it must let the first batch in.
	RegisterWith []Balancer `json:"register_with,omitempty"`
}

// Name is what people call it.
func (b Balancer) Name() string {
	if b.Classic {
		return "the load balancer " + b.ID
	}
	_, rest, _ := strings.Cut(b.ID, ":targetgroup/")
	name, _, _ := strings.Cut(rest, "/")
	return "the target group " + cmp.Or(name, b.ID)
}

// TargetState is a load balancer's verdict on an instance.
type TargetState string

// The states of a target. Only TargetHealthy and TargetUnhealthy are verdicts.
const (
	TargetHealthy TargetState = "healthy"
	// TargetUnhealthy has failed the balancer's checks.
	TargetUnhealthy TargetState = "unhealthy"
	// TargetInitial is being registered, or has yet to pass or fail enough checks.
	TargetInitial  TargetState = "initial"
	TargetDraining TargetState = "draining"
	// TargetUnchecked is one that the balancer does not use, does not check, or could not check through a fault of its own.
	TargetUnchecked TargetState = "unchecked"
)

// TargetHealth is what one balancer makes of one instance.
type TargetHealth struct {
	State TargetState
	// Reason is AWS's, for people to read.
	Reason string
}

// Activity is a launch or a termination in a group's history.
type Activity struct {
	ID string
	// Launch is false for a termination, and for anything else that a group does.
	Launch bool
	// FromPool is set for the launch of an instance that has waited in the warm pool.
	FromPool bool
	// ByRefresh is set where an instance refresh was its cause.
	ByRefresh bool
	// Instance is empty for a launch that EC2 refused.
	Instance string
	// Ended is zero while it goes on.
	Started, Ended time.Time
	// Fault says why a launch failed, or that a health check caused a termination. It is empty otherwise.
	Fault ActivityFault
	// Image is the one that a failure's message names, if it names one.
	Image string
	// Message is AWS's account of the failure, for people to read.
	Message string
}

// Launched reports whether it is a launch that ended in service, or in the warm pool.
func (a Activity) Launched() bool { return a.Launch && !a.Ended.IsZero() && a.Fault == "" }

// ActivityFault is a kind of failure in a group's history.
type ActivityFault string

// The kinds of failure.
const (
	// LaunchDied is an instance that died before it ran, for want of its snapshot or a volume's key. The key need not be the image's.
	LaunchDied ActivityFault = "died-at-launch"
	// LaunchImageGone is an image that is deregistered, disabled, not yet available or no longer shared.
	LaunchImageGone ActivityFault = "image-gone"
	// LaunchImageUnfit is an image that does not go with the instance type or the volumes.
	LaunchImageUnfit ActivityFault = "image-unfit"
	LaunchNoCapacity ActivityFault = "no-capacity"
	// LaunchOverQuota is a quota of vCPUs, instances or volumes.
	LaunchOverQuota  ActivityFault = "quota"
	LaunchSubnetFull ActivityFault = "subnet-full"
	LaunchDenied     ActivityFault = "denied"
	// LaunchAbandoned is any launch hook's ABANDON, given or by default.
	LaunchAbandoned ActivityFault = "abandoned"
	// LaunchFailedOtherwise is a wording that amiroll does not know. It blames nothing.
	LaunchFailedOtherwise ActivityFault = "unknown"
	// FailedBalancerChecks and FailedInstanceChecks are terminations. The second is also what a person's stopping an instance looks like.
	FailedBalancerChecks ActivityFault = "failed-balancer-checks"
	FailedInstanceChecks ActivityFault = "failed-instance-checks"
)
