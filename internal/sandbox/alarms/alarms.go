// Package alarms plays CloudWatch's alarms and their history.
package alarms

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/cloudwatch"
	"github.com/aws/aws-sdk-go-v2/service/cloudwatch/types"

	"github.com/amiroll/amiroll/internal/sandbox/reads"
	"github.com/amiroll/amiroll/internal/sandbox/sim"
)

const (
	largestPage = 100
	usualPage   = 50
	historyLife = 30 * 24 * time.Hour
)

// Alarms holds the account's alarms.
type Alarms struct {
	world   *sim.World
	byName  map[string]*alarm
	history []types.AlarmHistoryItem
}

type alarm struct {
	kind    types.AlarmType
	state   types.StateValue
	changed time.Time
}

// Changed is the journal's fact for an alarm's new state; the state is empty if the alarm was deleted.
type Changed struct{ Name, State string }

func (c Changed) String() string { return "alarm " + c.Name + " is " + cmp.Or(c.State, "deleted") }

// New returns an account with no alarms.
func New(world *sim.World) *Alarms { return &Alarms{world: world, byName: map[string]*alarm{}} }

// Ensure creates an alarm that has long been OK, unless there is one of that name.
func (a *Alarms) Ensure(name string, composite bool) {
	if a.byName[name] != nil {
		return
	}
	kind := types.AlarmTypeMetricAlarm
	if composite {
		kind = types.AlarmTypeCompositeAlarm
	}
	a.byName[name] = &alarm{kind, types.StateValueOk, a.world.Now().Add(-historyLife)}
}

// Set puts an alarm into the state OK, ALARM or INSUFFICIENT_DATA, creating it if need be.
func (a *Alarms) Set(name, state string) {
	a.Ensure(name, false)
	target := a.byName[name]
	if string(target.state) == state {
		return
	}
	a.history = append(a.history, types.AlarmHistoryItem{
		AlarmName: &name, AlarmType: target.kind, HistoryItemType: types.HistoryItemTypeStateUpdate, Timestamp: new(a.world.Now()),
		HistorySummary: new(fmt.Sprintf("Alarm updated from %s to %s", target.state, state)),
		HistoryData:    new(fmt.Sprintf(`{"version":"1.0","oldState":{"stateValue":%q},"newState":{"stateValue":%q}}`, target.state, state)),
	})
	target.state, target.changed = types.StateValue(state), a.world.Now()
	a.world.Note(Changed{name, state})
}

// Delete removes an alarm. Its history stays, as in CloudWatch.
func (a *Alarms) Delete(name string) {
	delete(a.byName, name)
	a.world.Note(Changed{Name: name})
}

// asked reports whether a call wants this kind of alarm: composite ones only if it says so.
func asked(kinds []types.AlarmType, kind types.AlarmType) bool {
	return slices.Contains(kinds, kind) || len(kinds) == 0 && kind == types.AlarmTypeMetricAlarm
}

func page[T any](world *sim.World, items []T, token *string, records *int32) ([]T, *string, error) {
	size := int(cmp.Or(aws.ToInt32(records), usualPage))
	if size < 1 || size > largestPage {
		return nil, nil, sim.Refuse("ValidationError", "Value at 'maxRecords' failed to satisfy constraint: Member must be between 1 and 100")
	}
	found, next, err := reads.Listing[T]{Items: items, Token: token, Size: size, EmptyPages: true}.PageByPosition(world)
	if err != nil {
		return nil, nil, &types.InvalidNextToken{Message: new("The next token specified is invalid.")}
	}
	return found, next, nil
}

// DescribeAlarms lists alarms by name. Unknown names are left out.
func (a *Alarms) DescribeAlarms(_ context.Context, in *cloudwatch.DescribeAlarmsInput) (*cloudwatch.DescribeAlarmsOutput, error) {
	if len(in.AlarmNames) > largestPage {
		return nil, sim.Refuse("ValidationError", "The collection AlarmNames must not have a size greater than 100.")
	}
	names := slices.Compact(slices.Sorted(slices.Values(in.AlarmNames)))
	if len(names) == 0 {
		names = slices.Sorted(maps.Keys(a.byName))
	}
	names = slices.DeleteFunc(names, func(name string) bool {
		found := a.byName[name]
		return found == nil || !asked(in.AlarmTypes, found.kind) || !strings.HasPrefix(name, aws.ToString(in.AlarmNamePrefix)) ||
			in.StateValue != "" && in.StateValue != found.state
	})
	names, next, err := page(a.world, names, in.NextToken, in.MaxRecords)
	if err != nil {
		return nil, err
	}
	out := &cloudwatch.DescribeAlarmsOutput{NextToken: next, MetricAlarms: []types.MetricAlarm{}, CompositeAlarms: []types.CompositeAlarm{}}
	for _, name := range names {
		found, arn := *a.byName[name], sim.ARN("cloudwatch", "alarm:"+name)
		if found.kind == types.AlarmTypeCompositeAlarm {
			out.CompositeAlarms = append(out.CompositeAlarms, types.CompositeAlarm{
				AlarmName: &name, AlarmArn: &arn, StateValue: found.state,
				StateUpdatedTimestamp: &found.changed, StateTransitionedTimestamp: &found.changed,
			})
			continue
		}
		out.MetricAlarms = append(out.MetricAlarms, types.MetricAlarm{
			AlarmName: &name, AlarmArn: &arn, StateValue: found.state,
			StateUpdatedTimestamp: &found.changed, StateTransitionedTimestamp: &found.changed,
		})
	}
	return out, nil
}

// DescribeAlarmHistory lists the state changes of the last 30 days, newest first unless asked otherwise.
func (a *Alarms) DescribeAlarmHistory(_ context.Context, in *cloudwatch.DescribeAlarmHistoryInput) (*cloudwatch.DescribeAlarmHistoryOutput, error) {
	items := []types.AlarmHistoryItem{}
	for _, item := range a.history {
		if (in.AlarmName == nil || *in.AlarmName == *item.AlarmName) && asked(in.AlarmTypes, item.AlarmType) &&
			(in.HistoryItemType == "" || in.HistoryItemType == item.HistoryItemType) &&
			!item.Timestamp.Before(aws.ToTime(in.StartDate)) && (in.EndDate == nil || !item.Timestamp.After(*in.EndDate)) &&
			a.world.Now().Sub(*item.Timestamp) <= historyLife {
			items = append(items, item)
		}
	}
	if in.ScanBy != types.ScanByTimestampAscending {
		slices.Reverse(items)
	}
	items, next, err := page(a.world, items, in.NextToken, in.MaxRecords)
	if err != nil {
		return nil, err
	}
	return &cloudwatch.DescribeAlarmHistoryOutput{AlarmHistoryItems: items, NextToken: next}, nil
}

// SetAlarmState lets a client on loopback trip an alarm.
func (a *Alarms) SetAlarmState(_ context.Context, in *cloudwatch.SetAlarmStateInput) (*cloudwatch.SetAlarmStateOutput, error) {
	if a.byName[aws.ToString(in.AlarmName)] == nil {
		return nil, &types.ResourceNotFound{Message: new("No alarm has that name.")}
	}
	if !slices.Contains(in.StateValue.Values(), in.StateValue) {
		return nil, sim.Refuse("ValidationError", "Value at 'stateValue' must be one of OK, ALARM, INSUFFICIENT_DATA")
	}
	a.Set(*in.AlarmName, string(in.StateValue))
	return &cloudwatch.SetAlarmStateOutput{}, nil
}
