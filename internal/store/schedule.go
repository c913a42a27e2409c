package store

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"

	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/rollout"
)

// ErrLeaseTaken means that another pass is running.
var ErrLeaseTaken = errors.New("another pass holds the lease")

var scheduleKey = Key{SchedulePartition, "roller"}

// Schedule is the roller's lease and its place in its work. One read of it tells a tick that nothing is due.
type Schedule struct {
	// Due is when the next pass is, and Survey when the next look at the whole fleet is.
	Due    time.Time `json:"due,omitzero"`
	Survey time.Time `json:"survey,omitzero"`
	// Surveyed is when the last whole survey began; Surveys counts them.
	Surveyed time.Time `json:"surveyed,omitzero"`
	Surveys  int       `json:"surveys,omitempty"`
	// Unserved is how many workloads the last one read, but had no time to act on or store.
	Unserved int `json:"unserved,omitempty"`
	// CutShort is set where the last one could not read the whole fleet.
	CutShort bool `json:"cut_short,omitempty"`
	// Cursor is the first rollout in flight that the last pass had no time for.
	Cursor string `json:"cursor,omitempty"`
	// Problems belong to no one workload.
	Problems  []fleet.Problem `json:"problems,omitempty"`
	Unmanaged UnmanagedLog    `json:"unmanaged,omitzero"`
	// Roster is nil unless the last pass knew what became of each of its writes. An earlier release's pass drops it.
	Roster *rollout.Roster `json:"roster,omitempty"`

	// LeasedUntil is set while a pass runs, or after one has died.
	LeasedUntil time.Time `json:"-"`
	// Asked is set when a trigger wants a pass that has not yet begun; AskedSurvey, when it must be a survey.
	Asked       bool `json:"-"`
	AskedSurvey bool `json:"-"`
}

// Schedule reads the schedule, which is zero until the roller first runs.
func (t *Table) Schedule(ctx context.Context) (Schedule, error) {
	out, err := t.client.GetItem(ctx, &dynamodb.GetItemInput{TableName: t.name, Key: scheduleKey.item(), ConsistentRead: aws.Bool(true)})
	if err != nil {
		return Schedule{}, err
	}
	return decodeSchedule(out.Item)
}

// Ask asks for a survey, which the running pass or the next tick will make.
func (t *Table) Ask(ctx context.Context) error {
	_, err := t.updateSchedule(ctx, "SET asked = :yes, asked_survey = :yes", "", item{":yes": number(1)})
	return err
}

// AskPass asks for another look at the rollouts in flight.
func (t *Table) AskPass(ctx context.Context) error {
	_, err := t.updateSchedule(ctx, "SET asked = :yes", "", item{":yes": number(1)})
	return err
}

// Lease takes the lease until a time, or renews the holder's own. It returns the schedule as it was,
// and takes over what had been asked. A holder that dies leaves LeasedUntil for the next to find.
func (t *Table) Lease(ctx context.Context, holder string, now, until time.Time) (Schedule, error) {
	schedule, err := t.updateSchedule(ctx,
		"SET holder = :holder, leased_until = :until, asked = :no, asked_survey = :no",
		"attribute_not_exists(leased_until) OR leased_until < :now OR holder = :holder",
		item{":holder": text(holder), ":until": number(until.Unix()), ":now": number(now.Unix()), ":no": number(0)})
	if errors.Is(err, ErrConflict) {
		return Schedule{}, ErrLeaseTaken
	}
	return schedule, err
}

// Release stores the schedule and gives the lease up. It returns the schedule as it was, with what was asked meanwhile.
func (t *Table) Release(ctx context.Context, holder string, schedule Schedule) (Schedule, error) {
	body, err := json.Marshal(schedule)
	if err != nil {
		return Schedule{}, fmt.Errorf("encoding the schedule: %w", err)
	}
	return t.updateSchedule(ctx, "SET leased_until = :none, body = :body, fmt = :fmt", "holder = :holder",
		item{":holder": text(holder), ":none": number(0), ":body": text(string(body)), ":fmt": number(Format)})
}

func (t *Table) updateSchedule(ctx context.Context, update, condition string, values item) (Schedule, error) {
	input := &dynamodb.UpdateItemInput{
		TableName: t.name, Key: scheduleKey.item(), UpdateExpression: &update,
		ExpressionAttributeValues: values, ReturnValues: types.ReturnValueAllOld,
	}
	if condition != "" {
		input.ConditionExpression = &condition
	}
	out, err := t.client.UpdateItem(ctx, input)
	if err != nil {
		return Schedule{}, asConflict(err)
	}
	return decodeSchedule(out.Attributes)
}

func decodeSchedule(found item) (Schedule, error) {
	var schedule Schedule
	if textOf(found["body"]) != "" {
		record, err := decode[Schedule](found)
		if err != nil {
			return Schedule{}, err
		}
		schedule = record.Value
	}
	if until := numberOf(found["leased_until"]); until != 0 {
		schedule.LeasedUntil = time.Unix(until, 0).UTC()
	}
	schedule.Asked, schedule.AskedSurvey = numberOf(found["asked"]) != 0, numberOf(found["asked_survey"]) != 0
	return schedule, nil
}
