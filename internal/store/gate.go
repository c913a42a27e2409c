package store

import (
	"context"
	"errors"
	"time"

	"github.com/amiroll/amiroll/internal/directive"
	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/policy"
)

const verdictLife = 30 * 24 * time.Hour

// GateConfig is what the roller tells the gate about a group, so that the gate needs no SSM to know its rules.
type GateConfig struct {
	Workload string            `json:"workload"`
	Subject  directive.Subject `json:"subject"`
	Gate     policy.Gate       `json:"gate"`
	// Known are images that the group has run before.
	Known []string `json:"known,omitempty"`
	// Probation is zero where the group's hook is on none.
	Probation fleet.Probation `json:"probation,omitzero"`
	fleet.Pacing
}

// GateConfig reads a group's gate config, which exists only once the roller has seen the group in a policy.
func (t *Table) GateConfig(ctx context.Context, group string) (*Record[GateConfig], error) {
	return Get[GateConfig](ctx, t, gateConfigKey(group))
}

func gateConfigKey(group string) Key { return Key{GateConfigPartition, group} }

// Overrides reads the pauses, bypasses and quarantines.
func (t *Table) Overrides(ctx context.Context) (*Record[directive.Overrides], error) {
	return Get[directive.Overrides](ctx, t, overridesKey)
}

var overridesKey = Key{OrdersPartition, "switches"}

// AddVerdict files a verdict under its group. A repeat changes nothing.
func (t *Table) AddVerdict(ctx context.Context, verdict fleet.Verdict) error {
	key := Key{VerdictPartition + verdict.Group, SortableTime(verdict.Decided) + "#" + verdict.Instance}
	expires := verdict.Decided.Add(verdictLife)
	if err := Append(ctx, t, key, verdict, expires); err != nil || verdict.Group == "" || (!verdict.Refused() && verdict.Probation == "") {
		return err
	}
	news, err := Get[string](ctx, t, Key{newsPartition, verdict.Group})
	if IsUnreadable(err) {
		return nil
	} else if err != nil {
		return err
	}
	news.Value, news.Expires = key.Sort, expires
	// Whoever wrote in between did so after this verdict was filed, which does as well.
	if err := Save(ctx, t, news); !errors.Is(err, ErrConflict) {
		return err
	}
	return nil
}

// VerdictNews names, by group, the latest verdict that was a refusal or bore on probation. One query thus tells
// a survey whose verdicts are worth reading.
func (t *Table) VerdictNews(ctx context.Context) (map[string]string, error) {
	records, unreadable, err := List[string](ctx, t, Range{Partition: newsPartition})
	news := map[string]string{}
	for _, record := range records {
		news[record.Key.Sort] = record.Value
	}
	for _, record := range unreadable {
		news[record.Key.Sort] = "unreadable"
	}
	return news, err
}

// Verdicts returns a group's verdicts decided since a time, newest first; all of them if limit is zero.
// With an UnreadableError, as that one may be the failure that matters, it still returns the others.
func (t *Table) Verdicts(ctx context.Context, group string, since time.Time, limit int) ([]fleet.Verdict, error) {
	within := Range{Partition: VerdictPartition + group, From: SortableTime(since), NewestFirst: true, Limit: limit}
	records, unreadable, err := List[fleet.Verdict](ctx, t, within)
	if err != nil {
		return nil, err
	}
	verdicts := make([]fleet.Verdict, len(records))
	for i, record := range records {
		verdicts[i] = record.Value
	}
	if len(unreadable) > 0 {
		return verdicts, unreadable[0].Err
	}
	return verdicts, nil
}
