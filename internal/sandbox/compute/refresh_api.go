package compute

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"

	"github.com/amiroll/amiroll/internal/sandbox/reads"
	"github.com/amiroll/amiroll/internal/sandbox/sim"
)

const refreshHistory = 6 * 7 * 24 * time.Hour

// refreshRecord is what a refresh keeps only to be described.
type refreshRecord struct {
	asked   types.RefreshPreferences
	desired *Launch
	past    reads.Past[refreshState]
}

type refreshState struct {
	status, reason string
	started, ended time.Time
}

func (r *Refresh) state() refreshState { return refreshState{r.Status, r.Reason, r.Started, r.Ended} }

// StartInstanceRefresh starts a refresh, unless one is active. It has no idempotency token.
func (s *AutoScaling) StartInstanceRefresh(ctx context.Context, in *autoscaling.StartInstanceRefreshInput) (*autoscaling.StartInstanceRefreshOutput, error) {
	c, principal := s.cloud, sim.Principal(ctx)
	g, err := s.changeable(in.AutoScalingGroupName)
	if err != nil {
		return nil, err
	}
	if in.Strategy == types.RefreshStrategyReplaceRootVolume {
		return nil, sim.Unmodelled("root volume replacement")
	}
	if err := checkEnum("strategy", in.Strategy, in.Strategy.Values(), false); err != nil {
		return nil, err
	}
	asked := cmp.Or(in.Preferences, &types.RefreshPreferences{})
	// Some SDKs send an unset choice as "", which AWS refuses. In Go's types the two look alike,
	// so amiroll is held to stating both choices, while outsiders may leave them out.
	stated := in.Preferences != nil && principal != sim.Outsider
	err = cmp.Or(
		checkEnum("preferences.scaleInProtectedInstances", asked.ScaleInProtectedInstances, asked.ScaleInProtectedInstances.Values(), stated),
		checkEnum("preferences.standbyInstances", asked.StandbyInstances, asked.StandbyInstances.Values(), stated))
	if err != nil {
		return nil, err
	}
	var desired *Launch
	if in.DesiredConfiguration != nil {
		desired = c.launchOf(in.DesiredConfiguration.LaunchTemplate, in.DesiredConfiguration.MixedInstancesPolicy)
	}
	if desired != nil || c.world.Either(RefreshChecksPermissions) {
		if err := c.AuthorizeLaunch(principal, *cmp.Or(desired, &g.Launch)); err != nil {
			return nil, err
		}
	}
	r, err := g.StartRefresh(Cause{By: principal}, *asked, desired)
	if err != nil {
		return nil, err
	}
	return &autoscaling.StartInstanceRefreshOutput{InstanceRefreshId: new(r.ID)}, nil
}

func checkEnum[T ~string](name string, value T, known []T, required bool) error {
	if slices.Contains(known, value) || value == "" && !required {
		return nil
	}
	return invalid("1 validation error detected: Value '%s' at '%s' failed to satisfy constraint: Member must satisfy enum value set: %v", value, name, known)
}

// StartRefresh checks the preferences and starts a refresh, toward a desired configuration if there is one.
func (g *Group) StartRefresh(cause Cause, asked types.RefreshPreferences, desired *Launch) (*Refresh, error) {
	c := g.cloud
	if err := cmp.Or(checkPreferences(asked), g.checkSupport(asked, desired)); err != nil {
		return nil, err
	}
	if g.Deleting {
		return nil, invalid("AutoScalingGroup %s is pending delete.", g.Name)
	}
	if g.ActiveRefresh() != nil {
		return nil, &types.InstanceRefreshInProgressFault{Message: new("An Instance Refresh is already in progress and blocks the execution of this Instance Refresh.")}
	}
	r := &Refresh{
		serial: c.next(), ID: c.world.UUID(), By: cause.By, Update: cause.Update, Status: "Pending",
		Preferences: g.withDefaults(asked), Requested: c.world.Now(),
		group: g, target: desired, shown: refreshRecord{asked: asked, desired: desired},
	}
	g.Refreshes = append(g.Refreshes, r)
	c.world.Note(RefreshStarted{g.Where(), r.ID, r.By, r.Update, r.Preferences, desired != nil, g.LaunchImages(), g.Capacity})
	g.noteLaunchImages(r.By)
	c.world.After(c.world.Latency("refresh-pending", 5*time.Second), r.begin)
	return r, nil
}

func (s *AutoScaling) activeRefresh(group *string) (*Refresh, error) {
	g, err := s.changeable(group)
	if err != nil {
		return nil, err
	}
	if r := g.ActiveRefresh(); r != nil && r.Status != "Cancelling" {
		return r, nil
	}
	return nil, &types.ActiveInstanceRefreshNotFoundFault{Message: new("No in progress or pending Instance Refresh found for Auto Scaling group " + g.Name)}
}

// CancelInstanceRefresh cancels whichever refresh is active: it takes no id.
func (s *AutoScaling) CancelInstanceRefresh(ctx context.Context, in *autoscaling.CancelInstanceRefreshInput) (*autoscaling.CancelInstanceRefreshOutput, error) {
	r, err := s.activeRefresh(in.AutoScalingGroupName)
	if err != nil {
		return nil, err
	}
	r.Cancel(sim.Principal(ctx), *cmp.Or(in.WaitForTransitioningInstances, new(true)))
	return &autoscaling.CancelInstanceRefreshOutput{InstanceRefreshId: new(r.ID)}, nil
}

// RollbackInstanceRefresh returns to the configuration saved on the group.
func (s *AutoScaling) RollbackInstanceRefresh(ctx context.Context, in *autoscaling.RollbackInstanceRefreshInput) (*autoscaling.RollbackInstanceRefreshOutput, error) {
	r, err := s.activeRefresh(in.AutoScalingGroupName)
	if err != nil {
		return nil, err
	}
	if r.Update != "" || !r.group.reversible(r.target) {
		return nil, &types.IrreversibleInstanceRefreshFault{Message: new("The instance refresh " + r.ID + " cannot be rolled back.")}
	}
	s.cloud.world.Note(RefreshCancelAsked{r.group.Where(), r.ID, sim.Principal(ctx), r.By})
	r.begin()
	r.rollBack("Rolled back due to user request.")
	return &autoscaling.RollbackInstanceRefreshOutput{InstanceRefreshId: new(r.ID)}, nil
}

// DescribeInstanceRefreshes lists six weeks of refreshes, newest first.
func (s *AutoScaling) DescribeInstanceRefreshes(_ context.Context, in *autoscaling.DescribeInstanceRefreshesInput) (*autoscaling.DescribeInstanceRefreshesOutput, error) {
	world := s.cloud.world
	g, err := s.group(in.AutoScalingGroupName)
	if err != nil {
		return nil, err
	}
	size, err := scalingPageSize(in.MaxRecords, 100)
	if err != nil {
		return nil, err
	}
	newestFirst, then := slices.Clone(g.Refreshes), reads.AsOf(world)
	slices.Reverse(newestFirst)
	page, next, err := reads.Listing[*Refresh]{
		Items: newestFirst, Key: func(r *Refresh) uint64 { return ^r.place() }, Token: in.NextToken, Size: size,
		Keep: func(r *Refresh) bool {
			return !r.Requested.After(then) && then.Sub(r.Requested) <= refreshHistory &&
				(len(in.InstanceRefreshIds) == 0 || slices.Contains(in.InstanceRefreshIds, r.ID))
		},
	}.Page(world)
	if err != nil {
		return nil, err
	}
	out := &autoscaling.DescribeInstanceRefreshesOutput{NextToken: next}
	for _, r := range page {
		out.InstanceRefreshes = append(out.InstanceRefreshes, r.describe(then))
	}
	return out, nil
}

func (r *Refresh) describe(then time.Time) types.InstanceRefresh {
	c, was := r.group.cloud, r.shown.past.At(then, r.state())
	described := types.InstanceRefresh{
		AutoScalingGroupName: new(r.group.Name),
		InstanceRefreshId:    new(r.ID),
		Status:               types.InstanceRefreshStatus(was.status),
		StatusReason:         optional(was.reason),
		Strategy:             types.RefreshStrategyRolling,
		Preferences:          r.describePreferences(),
	}
	// Auto Scaling gives these times in whole seconds, and a pending refresh none.
	if !was.started.IsZero() {
		described.StartTime = new(was.started.Truncate(time.Second))
	}
	if !was.ended.IsZero() {
		described.EndTime = new(was.ended.Truncate(time.Second))
	}
	if total := r.Replaced + r.left; total > 0 || strings.HasSuffix(was.status, "Successful") {
		described.InstancesToUpdate = new(int32(r.left))
		described.PercentageComplete = new(int32(100 - 100*r.left/max(total, 1)))
	}
	if r.shown.desired != nil {
		template, mixed := c.describeLaunch(*r.shown.desired)
		described.DesiredConfiguration = &types.DesiredConfiguration{LaunchTemplate: template, MixedInstancesPolicy: mixed}
	}
	return described
}
