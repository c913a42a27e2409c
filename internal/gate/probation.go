package gate

import (
	"context"
	"errors"
	"time"

	"github.com/amiroll/amiroll/internal/admission"
	"github.com/amiroll/amiroll/internal/store"
)

// letGo answers the hook before there is a verdict.
func (v *visit) letGo(ctx context.Context, why admission.Release, rules admission.Rules, limit time.Time) error {
	if why == admission.OutOfTime {
		if err := v.failProbation(ctx, rules); err != nil {
			return err
		}
	}
	v.boot.LetGo(why, v.clock.Now())
	if err := v.saveTracked(ctx, limit); err != nil {
		return err
	}
	return v.carryOut(ctx, decidedNow, limit)
}

// failProbation stops the holding at once. The roller takes minutes to learn of it, and cannot remove
// a hook that is never empty, as Auto Scaling would abandon what it holds.
func (v *visit) failProbation(ctx context.Context, rules admission.Rules) error {
	record, err := v.table.FailedProbation(ctx, v.boot.Group)
	if err != nil {
		return err
	}
	record.Value, record.Expires = admission.FailedProbation{Since: rules.Probation.Since, Source: v.boot.Source}, v.clock.Now().Add(recordLife)
	v.rulebook.forget(v.boot.Group)
	if err := store.Save(ctx, v.table, record); !errors.Is(err, store.ErrConflict) {
		return err
	}
	return nil
}
