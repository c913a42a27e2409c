package stacks

// Facts that AWS has not confirmed, each named for its true reading; see sim.World.Either. Comments give the false one.
const (
	// Failing user data sends no signal, and the stack times out.
	FailedBootSignals = "failed-boot-signals-failure"
	// An AutoScalingInstanceRefresh update waits for somebody else's refresh.
	ForeignRefreshFailsUpdate = "foreign-refresh-fails-stack-update"
	// An update or rollback to an image that cannot launch succeeds, and launches then fail.
	GroupUpdateChecksLaunch = "group-update-checks-the-launch"
	// An update that states no monitoring time has none, whatever the last one had.
	MonitoringTimeIsKept = "monitoring-time-is-kept"
	// A change set lists only the users of those outputs that may change.
	NestedOutputsAlwaysUnknown = "nested-outputs-are-always-unknown"
	// A change set whose new parameter value changes no resource or output can be executed.
	ParameterOnlyChangeIsEmpty = "parameter-only-change-is-empty"
	// The caller reads SSM-typed parameters, even with a service role.
	RoleResolvesParameters = "stack-role-resolves-ssm-parameters"
	// LastUpdatedTime stays that of the failed update.
	RollbackRenewsUpdateTime = "rollback-renews-update-time"
	// A rollback moves the group to a new version with the old contents, which the old instances do not match.
	RollbackRestoresVersion = "rollback-restores-template-version"
	// The group shows the new version before the stack's refresh has succeeded.
	StackRefreshSavesLast = "stack-refresh-saves-the-group-last"
	// Launch templates have no aws:cloudformation: tags.
	TemplatesCarryStackTags = "launch-templates-carry-stack-tags"
	// A repeated ClientRequestToken gives TokenAlreadyExistsException.
	TokenReplaySucceeds = "token-replay-succeeds"
	// UsePreviousTemplate takes new values under SAM. AWS warns only of AWS::LanguageExtensions, so the seed never picks true.
	SAMMissesValues = "sam-previous-template-misses-values"
)

// Readings lists them all.
var Readings = []string{
	FailedBootSignals, ForeignRefreshFailsUpdate, GroupUpdateChecksLaunch, MonitoringTimeIsKept, NestedOutputsAlwaysUnknown,
	ParameterOnlyChangeIsEmpty, RoleResolvesParameters, RollbackRenewsUpdateTime, RollbackRestoresVersion, StackRefreshSavesLast,
	TemplatesCarryStackTags, TokenReplaySucceeds, SAMMissesValues,
}
