package store

import (
	"context"
	"time"

	"github.com/amiroll/amiroll/internal/admission"
)

// Boot reads the gate's record of an instance. It has the zero value if the gate has not seen the instance.
func (t *Table) Boot(ctx context.Context, instance string) (*Record[admission.Boot], error) {
	return Get[admission.Boot](ctx, t, Key{BootPartition + instance, "boot"})
}

// BlindNotice is the last notification of a blind admission to a group.
type BlindNotice struct {
	Image string    `json:"image"`
	Sent  time.Time `json:"sent"`
}

// BlindNotice reads a group's last such notification.
func (t *Table) BlindNotice(ctx context.Context, group string) (*Record[BlindNotice], error) {
	return Get[BlindNotice](ctx, t, Key{BootPartition + group, "blind-notice"})
}

// FailedProbation reads a group's.
func (t *Table) FailedProbation(ctx context.Context, group string) (*Record[admission.FailedProbation], error) {
	return Get[admission.FailedProbation](ctx, t, Key{BootPartition + group, "failed-probation"})
}
