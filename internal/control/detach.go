package control

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/amiroll/amiroll/internal/api"
	"github.com/amiroll/amiroll/internal/cloud"
	"github.com/amiroll/amiroll/internal/directive"
	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/inventory"
	"github.com/amiroll/amiroll/internal/store"
	"github.com/amiroll/amiroll/internal/wording"
)

const (
	pollEvery = 5 * time.Second
	// releaseMargin is the time kept, before the deadline, for letting held instances go and detaching.
	releaseMargin = time.Minute
)

// detach takes amiroll's hooks off every group, so that the install can be destroyed.
func (h *Handler) detach(ctx context.Context, r api.Request) (api.Change, error) {
	if r.Undo || (r.Terraform != nil && !r.Destroying()) {
		return h.reinstate(ctx, r)
	}
	d := &detachment{Handler: h, stopBy: h.deadline()}
	return h.change(ctx, r, d.prepare, d.apply)
}

// reinstate is also a new install's first request, as the table may have outlived a destroyed one.
func (h *Handler) reinstate(ctx context.Context, r api.Request) (api.Change, error) {
	overrides, err := h.table.Overrides(ctx)
	if err != nil {
		return api.Change{}, fmt.Errorf("reading whether amiroll is detached: %w", err)
	}
	if !overrides.Value.Retired {
		return h.nothingToDo(r, "amiroll is not detached"), nil
	}
	if r.Terraform != nil {
		r.ID, r.Undo, r.Reason = "", true, "terraform "+r.Terraform.Action
	}
	prepare := func(_ context.Context, p *proposal) error {
		p.Summary = "put amiroll back in service: it attaches its hooks and starts rollouts again"
		return nil
	}
	return h.change(ctx, r, prepare, func(ctx context.Context, _ entry) error { return h.setDetached(ctx, false) })
}

func (h *Handler) setDetached(ctx context.Context, detached bool) error {
	return h.editOverrides(ctx, func(overrides *directive.Overrides) { overrides.Retired = detached })
}

type detachment struct {
	*Handler
	stopBy time.Time
	// attached are the groups with a hook of amiroll's, once checked is set.
	attached []string
	checked  bool
}

func (d *detachment) prepare(ctx context.Context, p *proposal) error {
	continuing, err := d.check(ctx)
	if err != nil {
		return err
	}
	p.Summary, p.groups = fmt.Sprintf("take the gate's hook off %s, and start no more rollouts", wording.Count(len(d.attached), "group")), d.attached
	if len(continuing) > 0 {
		p.warnings = append(p.warnings, "once amiroll is gone, each launch waits out the hook that these groups declare themselves: "+listed(continuing))
	}
	return nil
}

// check looks at every group, as an inline hook needs no policy. It returns those whose own hook only delays a launch.
func (d *detachment) check(ctx context.Context) (continuing []string, _ error) {
	state, err := d.table.State(ctx)
	if err != nil {
		return nil, fmt.Errorf("reading the roller's records: %w", err)
	}
	groups, err := d.cloud.AllGroups(ctx, inventory.MaxGroups)
	if err != nil {
		return nil, fmt.Errorf("listing the groups: %w", err)
	}
	obstacles := rolloutsInFlight(state)
	for _, group := range groups {
		hook, err := d.gateHook(ctx, group.Name)
		switch {
		case err != nil:
			return nil, err
		case group.Deleting || !hook.IsGate():
		case hook.Attached():
			d.attached = append(d.attached, group.Name)
		case hook.DefaultResult == fleet.Continue:
			continuing = append(continuing, group.Name)
		default:
			obstacles = append(obstacles, fmt.Sprintf("the group %s declares the hook %s with the default result ABANDON, so could launch nothing without the gate: remove the hook from its template",
				group.Name, fleet.HookName))
		}
	}
	d.checked = true
	return continuing, refuseRemoval(obstacles)
}

func (h *Handler) gateHook(ctx context.Context, group string) (fleet.Hook, error) {
	hooks, err := h.cloud.Hooks(ctx, group)
	if err != nil {
		return fleet.Hook{}, fmt.Errorf("reading the hooks of %s: %w", group, err)
	}
	if found := slices.IndexFunc(hooks, fleet.Hook.IsGate); found >= 0 {
		return hooks[found], nil
	}
	return fleet.Hook{}, nil
}

func rolloutsInFlight(state *store.State) []string {
	var obstacles []string
	for _, record := range state.Records() {
		if record.Phase.InFlight() {
			obstacles = append(obstacles, fmt.Sprintf("the workload %s is %s: let it finish, or run %s", record.Name, record.Phase, record.Command("cancel")))
		}
	}
	return obstacles
}

func refuseRemoval(obstacles []string) error {
	if len(obstacles) == 0 {
		return nil
	}
	return api.Refused("amiroll cannot be removed yet, and stays in service:%s", bullets(obstacles))
}

func (d *detachment) apply(ctx context.Context, _ entry) error {
	if !d.checked {
		if _, err := d.check(ctx); err != nil {
			return err
		}
	}
	if err := d.setDetached(ctx, true); err != nil {
		return err
	}
	if err := d.waitForPassToEnd(ctx); err != nil {
		return err
	}
	state, err := d.table.State(ctx)
	if err != nil {
		return err
	}
	if refusal := refuseRemoval(rolloutsInFlight(state)); refusal != nil {
		if err := d.setDetached(ctx, false); err != nil {
			return err
		}
		return refusal
	}
	// That pass may also have attached a hook.
	groups := slices.Clone(d.attached)
	for _, record := range state.Records() {
		groups = slices.AppendSeq(groups, maps.Keys(record.Groups))
	}
	return d.detachAll(ctx, slices.Compact(slices.Sorted(slices.Values(groups))))
}

// waitForPassToEnd waits for the end of a pass of the roller's that began before amiroll was detached.
func (d *detachment) waitForPassToEnd(ctx context.Context) error {
	var lease time.Time
	for {
		schedule, err := d.table.Schedule(ctx)
		if err != nil {
			return err
		}
		now := d.clock.Now()
		if !now.Before(schedule.LeasedUntil) || (!lease.IsZero() && !schedule.LeasedUntil.Equal(lease)) {
			return nil
		}
		if lease = schedule.LeasedUntil; !now.Before(d.stopBy) {
			return fmt.Errorf("the roller is still in a pass, which ends by %s", wording.Timestamp(lease))
		}
		if err := d.clock.Sleep(ctx, time.Second); err != nil {
			return err
		}
	}
}

// detachAll leaves a hook on while it holds an instance, which deleting it would abandon. The gate has most of
// the time to answer; then the instance gets what any launch gets from now on, which is no check.
func (d *detachment) detachAll(ctx context.Context, groups []string) error {
	for {
		late := d.clock.Now().After(d.stopBy.Add(-releaseMargin))
		var holding []string
		for _, group := range groups {
			detached, err := d.detachOne(ctx, group, late)
			if err != nil {
				return err
			}
			if !detached {
				holding = append(holding, group)
			}
		}
		if groups = holding; len(groups) == 0 {
			return nil
		}
		if err := d.clock.Sleep(ctx, pollEvery); err != nil {
			return err
		}
	}
}

func (d *detachment) detachOne(ctx context.Context, group string, late bool) (detached bool, _ error) {
	hook, err := d.gateHook(ctx, group)
	if err != nil || !hook.Attached() {
		return true, err
	}
	held, err := d.heldIn(ctx, group)
	if err != nil || (len(held) > 0 && !late) {
		return false, err
	}
	for _, instance := range held {
		boot, err := d.table.Boot(ctx, instance)
		if err != nil {
			return false, err
		}
		result := fleet.Continue
		if boot.Value.Held() && boot.Value.Hold.Answer == fleet.Abandon {
			result = fleet.Abandon
		}
		if _, err := d.cloud.Complete(ctx, cloud.LifecycleAction{Group: group, Instance: instance}, result); err != nil {
			return false, fmt.Errorf("letting %s go: %w", instance, err)
		}
	}
	if err := d.cloud.DetachHook(ctx, group); err != nil {
		return false, fmt.Errorf("taking the hook off %s: %w", group, err)
	}
	return true, nil
}

// heldIn includes the instances that are about to be held.
func (d *detachment) heldIn(ctx context.Context, name string) ([]string, error) {
	groups, err := d.cloud.GroupsNamed(ctx, []string{name})
	if err != nil || len(groups) == 0 {
		return nil, err
	}
	instances := groups[0].Instances
	if groups[0].HasWarmPool {
		pooled, err := d.cloud.WarmPool(ctx, name)
		if err != nil {
			return nil, err
		}
		instances = append(instances, pooled...)
	}
	var held []string
	for _, instance := range instances {
		if instance.Starting() {
			held = append(held, instance.ID)
		}
	}
	return held, nil
}
