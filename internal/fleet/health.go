package fleet

import "time"

// Balancer is a target group or a classic load balancer that a group registers its instances with.
type Balancer struct {
	// ID is a target group's ARN, or a classic load balancer's name.
	ID      string
	Classic bool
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
	// Instance is empty for a launch that EC2 refused.
	Instance string
	// Ended is zero while it goes on.
	Started, Ended time.Time
	// Failure says why a launch failed, or that a health check caused a termination. It is empty otherwise.
	Failure ActivityFailure
	// Image is the one that a failure's message names, if it names one.
	Image string
	// Message is AWS's account of the failure, for people to read.
	Message string
}

// Launched reports whether it is a launch that ended in service, or in the warm pool.
func (a Activity) Launched() bool { return a.Launch && !a.Ended.IsZero() && a.Failure == "" }

// ActivityFailure is a kind of failure in a group's history.
type ActivityFailure string

// The kinds of failure.
const (
	// LaunchDied is an instance that died before it ran, for want of its snapshot or a volume's key. The key need not be the image's.
	LaunchDied ActivityFailure = "died-at-launch"
	// LaunchImageGone is an image that is deregistered, disabled, not yet available or no longer shared.
	LaunchImageGone ActivityFailure = "image-gone"
	// LaunchImageUnfit is an image that does not go with the instance type or the volumes.
	LaunchImageUnfit ActivityFailure = "image-unfit"
	LaunchNoCapacity ActivityFailure = "no-capacity"
	// LaunchOverQuota is a quota of vCPUs, instances or volumes.
	LaunchOverQuota  ActivityFailure = "quota"
	LaunchSubnetFull ActivityFailure = "subnet-full"
	LaunchDenied     ActivityFailure = "denied"
	// LaunchAbandoned is any launch hook's ABANDON, given or by default.
	LaunchAbandoned ActivityFailure = "abandoned"
	// LaunchFailedOtherwise is a wording that amiroll does not know. It blames nothing.
	LaunchFailedOtherwise ActivityFailure = "unknown"
	// FailedBalancerChecks and FailedInstanceChecks are terminations. The second is also what a person's stopping an instance looks like.
	FailedBalancerChecks ActivityFailure = "failed-balancer-checks"
	FailedInstanceChecks ActivityFailure = "failed-instance-checks"
)
