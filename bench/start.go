package main

import (
	"errors"
	"fmt"
	"time"

	"github.com/amiroll/amiroll/internal/sandbox/account"
	"github.com/amiroll/amiroll/internal/sandbox/queue"
	"github.com/amiroll/amiroll/internal/sandbox/sim"
)

// starts is how often each program is started. The fastest start counts, and the largest memory.
const starts = 9

// firstJob is a program's first event, and a part of the answer that shows the job done.
type firstJob struct {
	code     program
	event    func() []byte
	answered string
}

func measureStarts(built programs) ([]row, error) {
	a, launches, err := holdingLaunches(2 * starts)
	if err != nil {
		return nil, err
	}
	always := func(event []byte) func() []byte { return func() []byte { return event } }
	nextLaunch := func() (event []byte) {
		event, launches = launches[0], launches[1:]
		return event
	}
	usualSurvey := firstJob{baseline("survey"), always(groupsEvent(a)), `"behind": 0`}
	s, err := serve(a)
	if err != nil {
		return nil, err
	}
	defer s.stop()
	var rows []row
	for _, race := range []struct {
		function    string
		ours, usual firstJob
	}{
		{account.Gate,
			firstJob{built.function(account.Gate), func() []byte { return batchOf(nextLaunch()) }, `"itemIdentifier"`},
			firstJob{baseline("gate"), nextLaunch, "CONTINUE"}},
		{account.Roller, firstJob{built.function(account.Roller), always(windowOpens), "{}"}, usualSurvey},
		{account.Control, firstJob{built.function(account.Control), always([]byte(`{"action":"status"}`)), `"phase":"current"`}, usualSurvey},
	} {
		ours, usual, err := s.race(race.function, race.ours, race.usual)
		if err != nil {
			return rows, err
		}
		rows = append(rows, startRows(race.function, ours, usual)...)
	}
	return rows, nil
}

func startRows(function string, ours, usual cost) []row {
	share := ratio(ours.memory, usual.memory)
	return []row{
		figure("First answer: "+function,
			fmt.Sprintf("%s for %d calls", length(ours.sinceStart), ours.calls), fmt.Sprintf("%s for %d calls", length(usual.sinceStart), usual.calls)),
		goal("Its memory", "a third", fmt.Sprintf("%s: %.2f", size(ours.memory), share), size(usual.memory), share <= 1.0/3),
	}
}

// race starts the two in turn, so that a busy spell of the machine slows both.
func (s *served) race(function string, ours, usual firstJob) (_, _ cost, _ error) {
	var best [2]cost
	for range starts {
		for i, job := range []firstJob{ours, usual} {
			run, err := s.once(function, job.code, job.event())
			if err == nil {
				err = expect(run.answer, job.answered)
			}
			if err != nil {
				return cost{}, cost{}, err
			}
			memory := max(best[i].memory, run.memory)
			if best[i].sinceStart == 0 || run.sinceStart < best[i].sinceStart {
				best[i] = run
			}
			best[i].memory = memory
		}
	}
	return best[0], best[1], nil
}

// holdingLaunches is an account of one stack, at about the real time, whose hook holds booted instances that
// no gate has heard of. It returns their launch events.
func holdingLaunches(count int) (*account.Account, [][]byte, error) {
	const ranFor, bootsWithin = 20 * time.Minute, 2 * time.Minute
	a, err := settled(fleetOf(1, instancesPerGroup, time.Now().Add(-ranFor-bootsWithin-time.Minute)), ranFor)
	if err != nil {
		return nil, nil, err
	}
	var launches [][]byte
	a.World.Bus = func(event sim.Event) {
		if event.DetailType == launchEvent {
			launches = append(launches, eventJSON(event, a.World.Now()))
		}
	}
	err = a.Compute.SetDesired(a.Compute.Groups()[0], instancesPerGroup+count)
	if a.RunFor(bootsWithin); err == nil && len(launches) != count {
		err = errors.New("the group did not launch its instances in time")
	}
	// A command is answered at once, as the baseline's pauses are skipped.
	for _, step := range []string{"command-delivery", "command-listing", "probe"} {
		a.World.Latencies[step] = 0
	}
	return a, launches, err
}

func eventJSON(event sim.Event, at time.Time) []byte {
	return encode(map[string]any{
		"source": event.Source, "detail-type": event.DetailType, "time": at.Format(time.RFC3339),
		"account": sim.Account, "region": sim.Region, "detail": event.Detail,
	})
}

// batchOf wraps an event as the gate's queue would.
func batchOf(event []byte) []byte {
	return encode(map[string]any{"Records": []any{map[string]any{
		"messageId": "launch", "receiptHandle": "launch", "body": string(event),
		"attributes": map[string]string{
			"SenderId": queue.SenderID("events"), "ApproximateReceiveCount": "1", "SentTimestamp": fmt.Sprint(time.Now().UnixMilli()),
		},
	}}})
}
