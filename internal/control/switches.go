package control

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/amiroll/amiroll/internal/api"
	"github.com/amiroll/amiroll/internal/request"
	"github.com/amiroll/amiroll/internal/rollout"
	"github.com/amiroll/amiroll/internal/store"
	"github.com/amiroll/amiroll/internal/wording"
)

// prepareSwitch prepares a pause, resume or bypass.
func (h *Handler) prepareSwitch(ctx context.Context, p *proposal) error {
	kept, err := h.readRecords(ctx)
	if err != nil {
		return err
	}
	known, picked, err := h.pickForSwitch(ctx, p.Request, kept)
	if err != nil {
		return err
	}
	p.Selector, p.Workloads = picked.selector, picked.names
	if err := checkRoom(kept.switches, p.entry); err != nil {
		return err
	}
	r, whom := p.Request, wording.Count(len(picked.names), "workload")
	if r.All {
		whom = "everything (now " + whom + ")"
	} else if len(picked.names) == 0 {
		whom = api.Selected(picked.selector)
	}
	switch {
	case r.Action != api.ActionBypass:
		p.Summary = r.Action + " " + whom
	case r.End:
		p.Summary = "end the bypass of the gate for " + whom
	default:
		p.Summary = fmt.Sprintf("bypass the gate for %s until %s", whom, wording.Timestamp(p.Origin.At.Add(r.Length())))
		p.warnings = append(p.warnings, "until then the gate admits every new instance there, even one whose boot has failed")
	}
	p.effects = known.effects(picked.names, func(name string) string { return p.switchNote(kept, name, known.subjects[name]) })
	return nil
}

// checkRoom refuses a pause or bypass that the one record of them all could not hold. It always has room for "all".
func checkRoom(switches request.Switches, e entry) error {
	after := switches
	after.Pauses, after.Bypasses = slices.Clone(after.Pauses), slices.Clone(after.Bypasses)
	flip(&after, e)
	if tidy(&after, e.Origin.At); sizeOf(after) > store.LargestBody && !e.Selector.All {
		return api.Refused(`the standing pauses and bypasses name too many workloads to add these: select by policy or alias, or "all", which replaces those that it covers`)
	}
	return nil
}

func (p *proposal) switchNote(kept records, name string, subject request.Subject) string {
	_, paused := kept.switches.Paused(subject)
	_, bypassed := kept.switches.Bypassed(subject, p.Origin.At)
	record := kept.Workloads[name]
	rolling := record != nil && record.Value.Phase.InFlight()
	switch r := p.Request; {
	case r.Action == api.ActionPause && rolling:
		return "it is " + string(record.Value.Phase) + ", which goes on: a cancel request stops a rollout"
	case r.Action == api.ActionPause && paused:
		return "it was paused already"
	case r.Action == api.ActionResume && !paused:
		return "it was not paused"
	case r.End && !bypassed:
		return "it was not bypassed"
	case r.Action == api.ActionBypass && !r.End && rolling:
		return "it is " + string(record.Value.Phase) + ", and goes on with its boots unchecked"
	}
	return ""
}

// pickForSwitch reads the account only for a name that the table does not have, so that it works through an outage.
func (h *Handler) pickForSwitch(ctx context.Context, r api.Request, kept records) (roster, selection, error) {
	attempt := func(known roster) (roster, selection, error) {
		// What has been switched can be switched back, even once it has left its policy.
		for _, pause := range kept.switches.Pauses {
			if r.Action == api.ActionResume {
				known.allow(pause.Selector)
			}
		}
		for _, bypass := range kept.switches.Bypasses {
			if r.Action == api.ActionBypass {
				known.allow(bypass.Selector)
			}
		}
		picked, err := known.pick(r)
		return known, picked, err
	}
	known, picked, mistake := attempt(recordedRoster(kept.State))
	if mistake == nil {
		return known, picked, nil
	}
	if live, err := h.readAccount(ctx); err == nil {
		known = live.roster
	}
	if r.Action == api.ActionBypass {
		known.allow(h.unselected(ctx, r))
	}
	return attempt(known)
}

// unselected finds those of a request's groups and stacks that exist: the gate also answers inline hooks outside any policy.
func (h *Handler) unselected(ctx context.Context, r api.Request) request.Selector {
	var existing request.Selector
	groups, _ := h.cloud.GroupsNamed(ctx, r.Groups)
	for _, group := range groups {
		existing.Groups = append(existing.Groups, group.Name)
	}
	for _, name := range r.Stacks {
		if stack, _ := h.cloud.Stack(ctx, name); stack != nil && stack.RootID == "" {
			existing.Stacks = append(existing.Stacks, stack.Name)
		}
	}
	return existing
}

// prepareImageSwitch prepares a quarantine or a release.
func (h *Handler) prepareImageSwitch(ctx context.Context, p *proposal) error {
	kept, err := h.readRecords(ctx)
	if err != nil {
		return err
	}
	image, ledger, releasing := p.Request.Image, kept.ledger(), p.Request.Action == api.ActionRelease
	p.Summary = p.Request.Action + " " + image
	_, quarantined := ledger.Quarantine(image)
	held, barredAnywhere := []string{}, false
	for other := range ledger.Quarantines() {
		held = append(held, other)
	}
	for _, record := range kept.Records() {
		note := ""
		for other, bar := range record.Bars {
			if ledger.Stands(other, bar) {
				held, barredAnywhere = append(held, other), barredAnywhere || other == image
			}
		}
		switch bar, barred := record.Bars[image]; {
		case !record.Left.IsZero():
		case releasing && barred && ledger.Stands(image, bar):
			note = "its bar is lifted (" + bar.Reason + ")"
			if slices.ContainsFunc(record.Tracks, func(t rollout.Track) bool { return t.Hold.Image != "" && t.Hold.While == image }) {
				note += "; it stays where a person put it until the alias moves, or a refresh request"
			}
		case releasing:
		case runs(record, image):
			note = "it runs the image: a rollback request takes it off now"
		case record.Rollout != nil && slices.Contains(record.Rollout.To.List(), image):
			note = "it is rolling to the image"
		}
		if note != "" {
			p.Workloads = append(p.Workloads, record.Name)
			p.effects = append(p.effects, api.Effect{Name: record.Name, Policy: record.Subject.Policy, Note: note})
		}
	}
	if releasing && !quarantined && !barredAnywhere {
		return api.Invalid("%s is neither quarantined nor barred%s", image, api.Hint(image, held))
	}
	if !releasing && len(p.effects) == 0 && !everNamed(kept.State, image) {
		p.warnings = append(p.warnings, "no alias has named "+image+" and no workload runs it: check the id")
	}
	return nil
}

func everNamed(state *store.State, image string) bool {
	for _, history := range state.Aliases {
		if history == nil {
			continue
		}
		for _, sighting := range history.Value.Sightings {
			if sighting.Image == image {
				return true
			}
		}
	}
	return false
}

func (h *Handler) storeSwitch(ctx context.Context, accepted entry) error {
	var state *store.State
	if accepted.Request.Action == api.ActionRelease {
		var err error
		if state, err = h.table.State(ctx); err != nil {
			return err
		}
	}
	return h.editSwitches(ctx, func(switches *request.Switches) {
		flip(switches, accepted)
		tidy(switches, h.clock.Now())
		if state != nil && len(state.Unreadable) == 0 {
			forgetReleases(switches, state.Records(), h.clock.Now())
		}
	})
}

// editSwitches starts again from what another request has stored meanwhile.
func (h *Handler) editSwitches(ctx context.Context, edit func(*request.Switches)) error {
	const attempts = 10
	for attempt := 1; ; attempt++ {
		record, err := h.table.Switches(ctx)
		if err != nil {
			return err
		}
		edit(&record.Value)
		if err = store.Save(ctx, h.table, record); !errors.Is(err, store.ErrConflict) || attempt == attempts {
			return err
		}
	}
}
