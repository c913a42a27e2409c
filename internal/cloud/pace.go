package cloud

import (
	"context"
	"time"

	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/settings"
)

// Parameter Store allows 40 reads a second for the whole account. These take a quarter of that, after a short burst.
const (
	parameterReadGap   = time.Second / 10
	parameterReadBurst = 5
)

// pacer spaces calls out. The zero value lets them all through.
type pacer struct {
	clock settings.Clock
	// paidUntil is when the calls so far would have ended, had they been evenly spaced.
	paidUntil time.Time
}

// PaceParameterReads has the client leave most of Parameter Store's quota to the account's other users.
func (c *Client) PaceParameterReads(clock settings.Clock) { c.parameterReads.clock = clock }

func (p *pacer) wait(ctx context.Context) error {
	if p.clock == nil {
		return nil
	}
	now := p.clock.Now()
	p.paidUntil = fleet.Later(p.paidUntil, now).Add(parameterReadGap)
	if early := p.paidUntil.Sub(now) - parameterReadBurst*parameterReadGap; early > 0 {
		return p.clock.Sleep(ctx, early)
	}
	return nil
}
