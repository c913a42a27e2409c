package control

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/amiroll/amiroll/internal/api"
	"github.com/amiroll/amiroll/internal/directive"
	"github.com/amiroll/amiroll/internal/rollout"
	"github.com/amiroll/amiroll/internal/store"
	"github.com/amiroll/amiroll/internal/wording"
)

// preparePauseOrBypass prepares a pause, resume or bypass.
func (h *Handler) preparePauseOrBypass(ctx context.Context, p *proposal) error {
	kept, err := h.readRecords(ctx)
	if err != nil {
		return err
	}
	known, picked, err := h.pickForOverride(ctx, p.Request, kept)
	if err != nil {
		return err
	}
	p.Selector, p.Workloads = picked.selector, picked.names
	if err := checkRoom(kept.overrides, p.entry); err != nil {
		return err
	}
	r, whom := p.Request, wording.Count(len(picked.names), "workload")
	if r.All {
		whom = "everything (now " + whom + ")"
	} else if len(picked.names) == 0 {
		whom = api.Selected(picked.selector)
	}
	switch {
	case r.Action == api.ActionPause && r.For != "":
		p.Summary = fmt.Sprintf("pause %s until %s", whom, wording.Timestamp(p.Origin.At.Add(r.Duration())))
	case r.Action != api.ActionBypass:
		p.Summary = r.Action + " " + whom
	case r.End:
		p.Summary = "end the bypass of the gate for " + whom
	default:
		p.Summary = fmt.Sprintf("bypass the gate for %s until %s", whom, wording.Timestamp(p.Origin.At.Add(r.Duration())))
		p.warnings = append(p.warnings, "until then the gate admits every new instance there, even one whose boot has failed")
	}
	p.effects = known.effects(picked.names, func(name string) string { return p.overrideNote(kept, name, known.subjects[name]) })
	return nil
}

// checkRoom refuses a pause or bypass that the one record of them all could not hold. It always has room for "all".
func checkRoom(overrides directive.Overrides, e entry) error {
	after := overrides
	after.Pauses, after.Bypasses = slices.Clone(after.Pauses), slices.Clone(after.Bypasses)
	applyOverride(&after, e)
	if pruneOverrides(&after, e.Origin.At); sizeOf(after) > store.LargestBody && !e.Selector.All {
		return api.Refused(`the standing pauses and bypasses name too many workloads to add these: select by policy or alias, or "all", which replaces those that it covers`)
	}
	return nil
}

func (p *proposal) overrideNote(kept records, name string, subject directive.Subject) string {
	pause, paused := kept.overrides.Paused(subject)
	_, bypassed := kept.overrides.Bypassed(subject, p.Origin.At)
	record := kept.Workloads[name]
	rolling := record != nil && record.Value.Phase.InFlight()
	switch r := p.Request; {
	case r.Action == api.ActionPause && rolling:
		return "it is " + string(record.Value.Phase) + ", which goes on: " + record.Value.Command("cancel") + " stops it"
	case r.Action == api.ActionPause && paused && r.For != "" && (pause.Until.IsZero() || pause.Until.After(p.Origin.At.Add(r.Duration()))):
		return "it stays paused for longer, " + rollout.Asked(pause.Origin)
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

// pickForOverride reads the account only for a name that the table does not have, so that it works through an outage.
func (h *Handler) pickForOverride(ctx context.Context, r api.Request, kept records) (knownWorkloads, selection, error) {
	attempt := func(known knownWorkloads) (knownWorkloads, selection, error) {
		// A pause or bypass can be ended, even once it has left its policy.
		for _, pause := range kept.overrides.Pauses {
			if r.Action == api.ActionResume {
				known.allow(pause.Selector)
			}
		}
		for _, bypass := range kept.overrides.Bypasses {
			if r.Action == api.ActionBypass {
				known.allow(bypass.Selector)
			}
		}
		picked, err := known.pick(r)
		return known, picked, err
	}
	known, picked, mistake := attempt(recordedWorkloads(kept.State))
	if mistake == nil {
		return known, picked, nil
	}
	if live, err := h.surveyFleet(ctx); err == nil {
		known = live.known
	}
	if r.Action == api.ActionBypass {
		known.allow(h.existingOutsidePolicies(ctx, r))
	}
	return attempt(known)
}

// existingOutsidePolicies finds those of a request's groups and stacks that exist: the gate also answers inline hooks outside any policy.
func (h *Handler) existingOutsidePolicies(ctx context.Context, r api.Request) directive.Selector {
	var existing directive.Selector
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

func (h *Handler) storeOverride(ctx context.Context, accepted entry) error {
	var state *store.State
	if accepted.Request.Action == api.ActionRelease {
		var err error
		if state, err = h.table.State(ctx); err != nil {
			return err
		}
	}
	return h.editOverrides(ctx, func(overrides *directive.Overrides) {
		applyOverride(overrides, accepted)
		pruneOverrides(overrides, h.clock.Now())
		if state != nil && len(state.Unreadable) == 0 {
			forgetReleases(overrides, state.Records(), h.clock.Now())
		}
	})
}

// editOverrides starts again from what another request has stored meanwhile.
func (h *Handler) editOverrides(ctx context.Context, edit func(*directive.Overrides)) error {
	const attempts = 10
	for attempt := 1; ; attempt++ {
		record, err := h.table.Overrides(ctx)
		if err != nil {
			return err
		}
		edit(&record.Value)
		if err = store.Save(ctx, h.table, record); !errors.Is(err, store.ErrConflict) || attempt == attempts {
			return err
		}
	}
}
