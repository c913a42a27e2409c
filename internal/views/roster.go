package views

import (
	"context"
	"fmt"

	"github.com/amiroll/amiroll/internal/rollout"
)

// BeginFrom is Begin with the records of only the workloads that the roster names, and of those that share an order with them.
// It reads them all if they do not bear the roster out.
func (r *Reader) BeginFrom(ctx context.Context, roster rollout.Roster) (*Session, error) {
	state, err := r.table.InstallState(ctx)
	if err == nil {
		err = r.table.ReadWorkloads(ctx, state, roster.Named)
	}
	if err != nil {
		return r.Begin(ctx)
	}
	s, err := r.begin(ctx, state)
	if err != nil {
		return nil, err
	}
	ordered := names{}
	for _, record := range state.Records() {
		ordered.add(s.Rules(record).Order...)
	}
	if r.table.ReadWorkloads(ctx, state, ordered.list()) != nil {
		return r.Begin(ctx)
	}
	unread, agrees := roster.Without(state.Records())
	if !agrees || len(state.Unreadable) > 0 || s.Peers.StandIn(unread) != nil {
		return r.Begin(ctx)
	}
	s.Unread = &unread
	s.tellPeers()
	return s, nil
}

// ReadAll adds the records that BeginFrom left out.
func (s *Session) ReadAll(ctx context.Context) error {
	if s.Unread == nil {
		return nil
	}
	if err := s.reader.table.ReadOtherWorkloads(ctx, s.State); err != nil {
		return fmt.Errorf("reading the roller's records: %w", err)
	}
	s.Unread, s.Peers.Partial = nil, s.Peers.Partial || len(s.State.Unreadable) > 0
	s.Peers.DropStandIns()
	s.tellPeers()
	return nil
}

// tellPeers leaves a workload that they know as it is: a write that failed may have left them a safer record than the state's.
func (s *Session) tellPeers() {
	for _, record := range s.State.Records() {
		if !s.Peers.Knows(record.Name) {
			s.Peers.Set(new(*record))
		}
	}
}
