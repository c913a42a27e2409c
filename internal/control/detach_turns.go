package control

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/amiroll/amiroll/internal/api"
	"github.com/amiroll/amiroll/internal/cloud"
	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/store"
)

// Hooks are read and deleted one group at a time, so a large fleet takes several invocations. Terraform cannot pass
// one's answer to the next as it destroys, so their progress is in the table.
type detachProgress struct {
	Stage string `json:"stage,omitempty"`
	// Next is the first group, by name, that the stage has yet to deal with.
	Next     string    `json:"next,omitempty"`
	Attached int       `json:"attached,omitempty"`
	At       time.Time `json:"at,omitzero"`
}

// The stages, in order.
const (
	stageChecking  = ""
	stageStopping  = "stopping"
	stageDetaching = "detaching"
	// stageDone lets the remaining turns of one destroy return at once.
	stageDone = "done"
)

// progressLasts is how long after a turn its check is still trusted.
const progressLasts = 15 * time.Minute

var (
	progressKey  = store.Key{Partition: store.RequestsPartition, Sort: "detach"}
	errOutOfTime = errors.New("out of time")
)

func (d *detachment) outOfTime() bool { return !d.clock.Now().Before(d.stopBy) }

func (d *detachment) remaining() []string {
	first, _ := slices.BinarySearch(d.groups, d.progress.Next)
	return d.groups[first:]
}

func (d *detachment) reached() string {
	count := fmt.Sprintf("%d of %d groups", len(d.groups)-len(d.remaining()), len(d.groups))
	switch d.progress.Stage {
	case stageChecking:
		return "has checked " + count
	case stageStopping:
		return "waits for the roller to end its pass"
	}
	return "has cleared " + count
}

func (d *detachment) load(ctx context.Context, r api.Request) (err error) {
	if r.DryRun {
		return nil
	}
	if d.record, err = store.Get[detachProgress](ctx, d.table, progressKey); err != nil {
		return fmt.Errorf("reading how far the last detach came: %w", err)
	}
	if last := d.record.Value; d.clock.Now().Sub(last.At) < progressLasts && (last.Stage != stageDone || r.Destroying()) {
		d.progress = last
	}
	return nil
}

// endTurn keeps what the next turn needs. After a refusal that is nothing: all must be checked again.
func (d *detachment) endTurn(ctx context.Context, r api.Request, answer api.Change, failure error) (api.Change, error) {
	_, refused := errors.AsType[*api.RefusedError](failure)
	_, invalid := errors.AsType[*api.InvalidRequestError](failure)
	switch {
	case invalid, failure == nil && d.groups == nil: // The latter repeats a request that is done.
		return answer, failure
	case refused, failure == nil && !r.Destroying():
		d.progress = detachProgress{}
	case failure == nil:
		d.progress = detachProgress{Stage: stageDone, At: d.clock.Now()}
	default:
		d.progress.At = d.clock.Now()
	}
	if d.progress != d.record.Value {
		d.record.Value = d.progress
		if err := store.Save(ctx, d.table, d.record); err != nil && !errors.Is(err, store.ErrConflict) {
			return api.Change{}, errors.Join(failure, fmt.Errorf("noting how far the detach has come; sending it again is safe: %w", err))
		}
	}
	switch {
	case failure == nil || refused:
		return answer, failure
	case r.Partial && cloud.FaultOf(failure).Kind == fleet.Transient:
		answer = d.nothingToDo(r, "")
		answer.Summary, answer.Unfinished, answer.Warnings = "the detach "+d.reached(), true, d.warnings()
		return answer, nil
	case errors.Is(failure, errOutOfTime):
		return answer, notReady("%s: it %s. Repeat terraform destroy or `amiroll detach`, and it goes on from there%s",
			api.DetachUnfinished, d.reached(), strings.Join(append([]string{""}, d.warnings()...), "\n"))
	}
	return answer, failure
}

func (h *Handler) forgetDetachment(ctx context.Context) error {
	record, err := store.Get[detachProgress](ctx, h.table, progressKey)
	if err != nil || !record.Exists() {
		return err
	}
	record.Value = detachProgress{}
	return store.Save(ctx, h.table, record)
}
