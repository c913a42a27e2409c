package compute

// Facts that AWS has not confirmed, each named for its true reading; see sim.World.Either.
const (
	DeregisteredImageIsAnError    = "deregistered-image-is-an-error"
	FailingGroupIsSuspended       = "failing-group-is-suspended"
	HookChangeReachesHeld         = "hook-change-reaches-held-instances"
	HooksRunInTurn                = "hooks-run-in-turn"
	InstanceListingHasWarmPool    = "instance-listing-has-warm-pool"
	KeyFailureIsNamed             = "key-failure-is-named"
	MaxHealthyRoundsUp            = "max-healthy-rounds-up"
	NewVersionDropsAccelerator    = "new-version-drops-accelerator"
	PendingRefreshHasStartTime    = "pending-refresh-has-start-time"
	RefreshChecksPermissions      = "refresh-checks-launch-permissions"
	RefreshEchoesDefaults         = "refresh-echoes-default-preferences"
	RefreshWaitsForDrain          = "refresh-waits-for-drain"
	RetryHourStartsAtFirstFailure = "refresh-retry-hour-starts-at-first-failure"
	SuspensionFailsRefresh        = "suspension-fails-refresh"
)

// Readings lists them all.
var Readings = []string{
	DeregisteredImageIsAnError, FailingGroupIsSuspended, HookChangeReachesHeld, HooksRunInTurn,
	InstanceListingHasWarmPool, KeyFailureIsNamed, MaxHealthyRoundsUp, NewVersionDropsAccelerator,
	PendingRefreshHasStartTime, RefreshChecksPermissions, RefreshEchoesDefaults, RefreshWaitsForDrain, RetryHourStartsAtFirstFailure,
	SuspensionFailsRefresh,
}
