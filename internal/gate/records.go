package gate

import (
	"cmp"
	"context"
	"time"

	"github.com/amiroll/amiroll/internal/admission"
	"github.com/amiroll/amiroll/internal/store"
)

// seenAge is how long this process goes by a record as it last saw it. No tracker is taken for lost in less.
const seenAge = admission.LateAllowance

// repeats reports whether the record, as this process last saw it, leaves the message nothing to do, which spares reading it.
func (h *Handler) repeats(m message, now time.Time) bool {
	last := h.seen[m.instance]
	boot := last.value
	if boot.Hold == nil || now.Sub(last.at) >= seenAge || boot.Tracker == m.id || (boot.Unfinished() && !tracked(boot, now)) {
		return false
	}
	switch m.kind {
	case launchAction:
		return m.token != "" && m.token == boot.Hold.Token && !boot.Unfinished()
	case stateChange:
		// On its way into a warm pool, an instance has another hook to come.
		return (boot.Held() && !boot.Hold.Warm) || answeredSince(boot, m.sent)
	}
	return false
}

// readAhead reads the batch's records and rules in one call. If that fails, each visit reads its own.
func (h *Handler) readAhead(ctx context.Context, b *batch) {
	var instances, groups []string
	now := h.clock.Now()
	for _, m := range b.messages {
		if m.kind < launchAction || h.repeats(m, now) || standInPause(m, now) > 0 {
			continue
		}
		instances = append(instances, m.instance)
		if group := cmp.Or(m.group, h.seen[m.instance].value.Group); group != "" {
			groups = append(groups, group)
		}
	}
	if len(instances) == 0 {
		return
	}
	read, err := h.table.GateRecords(ctx, instances, groups)
	if err != nil {
		b.noteFault(err)
		h.log.WarnContext(ctx, "cannot read the batch's records together", "error", err)
	}
	b.boots = read.Boots
	h.rulebook.learn(read)
}

// readRecord uses what was read ahead only once, as a visit changes it.
func (v *visit) readRecord(ctx context.Context) (*store.Record[admission.Boot], error) {
	if record := v.batch.boots[v.msg.instance]; record != nil {
		delete(v.batch.boots, v.msg.instance)
		return record, nil
	}
	return v.table.Boot(ctx, v.msg.instance)
}
