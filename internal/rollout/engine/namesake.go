package engine

import (
	"maps"
	"slices"
	"time"

	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/rollout"
	"github.com/amiroll/amiroll/internal/rollout/demand"
	"github.com/amiroll/amiroll/internal/rollout/status"
	"github.com/amiroll/amiroll/internal/trust"
)

// forgetNamesake starts afresh where the record is that of an earlier stack or group of the same name.
func forgetNamesake(d *rollout.Draft) {
	if isNamesake(d) {
		const why = "the workload was deleted, and made again under the same name"
		if demand.RefuseAll(d, why); d.Record.Rollout != nil {
			d.Announce(rollout.EventStopped, rollout.Problemf("left", rollout.NoRemedyNeeded, why))
		}
		d.Record.Left, d.Record.Rollout = d.Now, nil
		status.NotePatches(d, d.Record.Patching)
		*d.Record = inheritance(d)
	}
	d.Record.GroupCreated = loneGroupCreated(d.Workload)
}

func isNamesake(d *rollout.Draft) bool {
	r, w := d.Record, d.Workload
	switch {
	case len(r.Locator.Stacks)+len(r.Locator.Groups) == 0:
		return false
	case w.Stack != nil:
		return len(r.Locator.Stacks) == 0 || r.Locator.Stacks[0] != w.Stack.ID
	}
	created := loneGroupCreated(w)
	return len(r.Locator.Stacks) > 0 || (!r.GroupCreated.IsZero() && !created.IsZero() && !created.Equal(r.GroupCreated))
}

func loneGroupCreated(w fleet.Workload) time.Time {
	if w.Stack != nil || len(w.Members) == 0 {
		return time.Time{}
	}
	return w.Members[0].Created
}

// inheritance keeps what is about others: messages to send, answers given, hooks to take back, and what was found of images.
func inheritance(d *rollout.Draft) rollout.Record {
	old := d.Record
	kept := rollout.Record{
		Name: old.Name, Typed: true, Outbox: old.Outbox, Events: old.Events, Receipts: old.Receipts, Groups: old.Groups, GateConfigs: old.GateConfigs,
		Patching: rollout.Patching{Outbox: old.Patching.Outbox},
	}
	maps.DeleteFunc(kept.Groups, func(name string, _ rollout.GroupGate) bool {
		return slices.ContainsFunc(d.Workload.Members, func(member fleet.Member) bool { return member.Name == name })
	})
	if old.Subject.Policy == d.Policy.Name {
		kept.Proofs = old.Proofs
	}
	for _, bars := range []map[string]trust.Bar{old.Hearsay, old.Bars} {
		for image, bar := range bars {
			rollout.Put(&kept.Hearsay, image, bar)
			trust.ForgetBars(kept.Hearsay)
		}
	}
	return kept
}
