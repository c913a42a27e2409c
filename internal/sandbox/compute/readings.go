package compute

// Facts that AWS has not confirmed, each named for its true reading; see sim.World.Either. Comments give the false one.
const (
	// DescribeImages by id answers with an empty list, not InvalidAMIID.Unavailable.
	DeregisteredImageIsAnError = "deregistered-image-is-an-error"
	// A group with nothing in service keeps trying after 24 hours of failed launches.
	FailingGroupIsSuspended = "failing-group-is-suspended"
	// An action that times out takes the default result from when it began.
	HookChangeReachesHeld = "hook-change-reaches-held-instances"
	// Several hooks on one transition hold an instance at once.
	HooksRunInTurn = "hooks-run-in-turn"
	// DescribeAutoScalingInstances leaves out warm pools.
	InstanceListingHasWarmPool = "instance-listing-has-warm-pool"
	// An instance that cannot use a volume's key dies with Client.InternalError, not Client.InvalidKMSKey.InvalidState.
	KeyFailureIsNamed = "key-failure-is-named"
	// 110% of 15 instances allows 16, not 17.
	MaxHealthyRoundsUp = "max-healthy-rounds-up"
	// A launch template version inherits its source's Elastic Inference accelerator.
	NewVersionDropsAccelerator = "new-version-drops-accelerator"
	// StartInstanceRefresh dry-runs RunInstances only with a desired configuration.
	RefreshChecksPermissions = "refresh-checks-launch-permissions"
	// A refresh goes on while termination hooks hold what it ended.
	RefreshWaitsForDrain = "refresh-waits-for-drain"
	// The hour after which a refresh fails counts from its last progress.
	RetryHourStartsAtFirstFailure = "refresh-retry-hour-starts-at-first-failure"
	// With Launch, Terminate or InstanceRefresh suspended, a refresh waits for up to 14 days, not an hour.
	SuspensionFailsRefresh = "suspension-fails-refresh"
)

// Readings lists them all.
var Readings = []string{
	DeregisteredImageIsAnError, FailingGroupIsSuspended, HookChangeReachesHeld, HooksRunInTurn,
	InstanceListingHasWarmPool, KeyFailureIsNamed, MaxHealthyRoundsUp, NewVersionDropsAccelerator,
	RefreshChecksPermissions, RefreshWaitsForDrain, RetryHourStartsAtFirstFailure, SuspensionFailsRefresh,
}
