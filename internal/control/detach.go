package control

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/amiroll/amiroll/internal/api"
	"github.com/amiroll/amiroll/internal/directive"
	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/inventory"
	"github.com/amiroll/amiroll/internal/store"
	"github.com/amiroll/amiroll/internal/wording"
)

const pollEvery = 5 * time.Second

// detach takes amiroll's hooks off every group, so that the install can be destroyed.
func (h *Handler) detach(ctx context.Context, r api.Request) (api.Change, error) {
	if r.Undo || (r.Terraform != nil && !r.Destroying()) {
		return h.reinstate(ctx, r)
	}
	d := &detachment{Handler: h, stopBy: h.deadline(), unhooked: map[string]bool{}}
	if err := d.load(ctx, r); err != nil {
		return api.Change{}, err
	}
	if d.progress.Stage == stageDone {
		return h.nothingToDo(r, "an earlier turn has taken the hooks off"), nil
	}
	answer, err := h.change(ctx, r, d.prepare, d.apply)
	if r.DryRun {
		return answer, err
	}
	return d.endTurn(ctx, r, answer, err)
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
	if r.Terraform != nil && r.Partial {
		// An apply makes the turns after a destroy that was cut short, but also in an upgrade, which must not undo a person's detach.
		record, err := store.Get[detachProgress](ctx, h.table, progressKey)
		if err != nil {
			return api.Change{}, fmt.Errorf("reading how far the last detach came: %w", err)
		}
		if record.Value.Stage == stageChecking {
			return h.nothingToDo(r, "no destroy has detached amiroll, so it stays detached"), nil
		}
	}
	if r.Terraform != nil {
		r.ID, r.Undo, r.Reason = "", true, "terraform "+r.Terraform.Action
	}
	prepare := func(_ context.Context, p *proposal) error {
		p.Summary = "put amiroll back in service: it attaches its hooks and starts rollouts again"
		return nil
	}
	return h.change(ctx, r, prepare, func(ctx context.Context, _ entry) error {
		if err := h.forgetDetachment(ctx); err != nil {
			return err
		}
		return h.setDetached(ctx, false)
	})
}

func (h *Handler) setDetached(ctx context.Context, detached bool) error {
	return h.editOverrides(ctx, func(overrides *directive.Overrides) { overrides.Retired = detached })
}

// detachment is one turn of a detach.
type detachment struct {
	*Handler
	stopBy   time.Time
	record   *store.Record[detachProgress]
	progress detachProgress
	// groups are all of the account's, sorted by name.
	groups []string
	// What this turn's check has seen: groups with a hook of amiroll's, with an own one that only delays a launch,
	// and with none of amiroll's.
	attached, continuing []string
	unhooked             map[string]bool
}

func (d *detachment) prepare(ctx context.Context, p *proposal) error {
	err := d.check(ctx)
	if errors.Is(err, errOutOfTime) && p.Request.DryRun {
		p.warnings = append(p.warnings, "a dry run has one turn, and "+d.reached()+": the detach itself checks the rest before it changes anything")
	} else if err != nil {
		return err
	}
	p.Summary, p.groups = fmt.Sprintf("take the gate's hook off %s, and start no more rollouts", wording.Count(d.progress.Attached, "group")), d.attached
	p.warnings = append(p.warnings, d.warnings()...)
	return nil
}

func (d *detachment) warnings() []string {
	if len(d.continuing) == 0 {
		return nil
	}
	return []string{"once amiroll is gone, each launch waits out the hook that these groups declare themselves: " + listed(d.continuing)}
}

// check looks at every group, as an inline hook needs no policy.
func (d *detachment) check(ctx context.Context) error {
	groups, err := d.cloud.AllGroups(ctx, inventory.MaxGroups)
	if err != nil {
		return fmt.Errorf("listing the groups: %w", err)
	}
	groups = slices.DeleteFunc(groups, func(group fleet.Group) bool { return group.Deleting })
	d.groups = make([]string, len(groups))
	for i, group := range groups {
		d.groups[i] = group.Name
	}
	slices.Sort(d.groups)
	if d.progress.Stage != stageChecking {
		return nil
	}
	state, err := d.table.State(ctx)
	if err != nil {
		return fmt.Errorf("reading the roller's records: %w", err)
	}
	obstacles := rolloutsInFlight(state)
	for _, group := range d.remaining() {
		if d.progress.Next = group; d.outOfTime() {
			return cmp.Or(refuseRemoval(obstacles), errOutOfTime)
		}
		hook, err := d.gateHook(ctx, group)
		d.unhooked[group] = !hook.Attached()
		switch {
		case err != nil:
			return cmp.Or(refuseRemoval(obstacles), err)
		case !hook.IsGate():
		case hook.Attached():
			d.attached = append(d.attached, group)
			d.progress.Attached++
		case hook.DefaultResult == fleet.Continue:
			d.continuing = append(d.continuing, group)
		default:
			obstacles = append(obstacles, fmt.Sprintf("the group %s declares the hook %s with the default result ABANDON, so could launch nothing without the gate: remove the hook from its template",
				group, fleet.HookName))
		}
	}
	d.progress.Stage, d.progress.Next = stageStopping, ""
	return refuseRemoval(obstacles)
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
	if d.groups == nil {
		if err := d.check(ctx); err != nil {
			return err
		}
	}
	if d.progress.Stage == stageStopping {
		if err := d.stopRoller(ctx); err != nil {
			return err
		}
		d.progress.Stage = stageDetaching
	}
	return d.detachAll(ctx, slices.DeleteFunc(slices.Clone(d.remaining()), func(group string) bool { return d.unhooked[group] }))
}

func (d *detachment) stopRoller(ctx context.Context) error {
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
		return cmp.Or(d.setDetached(ctx, false), refusal)
	}
	// That pass may also have attached a hook, even to a group that is newer than the listing.
	for _, record := range state.Records() {
		for group := range record.Groups {
			d.groups = append(d.groups, group)
			delete(d.unhooked, group)
		}
	}
	d.groups = slices.Compact(slices.Sorted(slices.Values(d.groups)))
	return nil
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
		if lease = schedule.LeasedUntil; d.outOfTime() {
			return errOutOfTime
		}
		if err := d.clock.Sleep(ctx, time.Second); err != nil {
			return err
		}
	}
}
