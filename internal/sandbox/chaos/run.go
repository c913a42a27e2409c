package chaos

import (
	"bytes"
	"fmt"
	"io"
	"time"

	"github.com/amiroll/amiroll/internal/sandbox"
	"github.com/amiroll/amiroll/internal/sandbox/account"
	"github.com/amiroll/amiroll/internal/sandbox/check"
	"github.com/amiroll/amiroll/internal/sandbox/scenario"
	"github.com/amiroll/amiroll/internal/sandbox/sim"
)

const (
	// inspectEvery is how often status is asked for and judged. It shares no factor with the hour of the windows.
	inspectEvery = 17 * time.Minute
	// settleWithin allows for a refresh that AWS fails only after an hour, a rollback, and three workloads in turn.
	settleWithin = 12 * time.Hour
	// mostFacts ends a long run in which something goes round and round, such as a group that can only launch a broken image.
	mostFacts = 2500
)

// Run plays a scenario with every promise checked. One of under a day then goes on without faults until all has settled.
// It returns the violations, among which is whatever never settled. If story is not nil, it gets the
// timeline and the functions' logs, in order.
func Run(s *scenario.Scenario, story io.Writer) ([]sim.Violation, error) {
	teller := &teller{out: story, layout: "15:04:05.000"}
	options := account.Options{}
	if story != nil {
		options.Logs = teller
	}
	a, watch, err := sandbox.NewWatched(s, options)
	if err != nil {
		return nil, err
	}
	defer a.Close()
	teller.world = a.World
	defer teller.catchUp()

	if s.RunFor >= day {
		teller.layout = "Jan 02 " + teller.layout
		return runLong(a, watch), nil
	}
	return runStorm(a, watch), nil
}

// runLong asks nothing of the end: an alias that keeps moving lets nothing settle, and each forecast has been checked on the way.
func runLong(a *account.Account, watch *check.Watch) []sim.Violation {
	s := a.Scenario
	// The odd minutes take each inspection to another time of day.
	every := max(s.Latencies["idle-tick"], 3*time.Hour) - 23*time.Minute
	for end := s.Start.Add(s.RunFor); a.World.Now().Before(end) && len(a.World.Journal) < mostFacts; {
		a.RunFor(min(every, end.Sub(a.World.Now())))
		if a.Catchup(); len(watch.Violations()) > 0 {
			break
		}
	}
	return a.Report().Violations
}

func runStorm(a *account.Account, watch *check.Watch) []sim.Violation {
	calm := a.Scenario.Start.Add(a.Scenario.RunFor)
	for {
		a.RunFor(inspectEvery)
		report, now := a.Report(), a.World.Now()
		if len(report.Violations) > 0 {
			return report.Violations
		}
		// Whatever the faults have excused must have had its time to come right.
		if now.Before(calm.Add(check.Notice)) {
			continue
		}
		unsettled := unsettled(a, watch, report)
		if len(unsettled) == 0 && !watch.Waiting() || now.Sub(calm) > settleWithin {
			return unsettled
		}
	}
}

// teller writes the journal's timeline, with log lines in their places.
type teller struct {
	out   io.Writer
	world *sim.World
	told  int
	// layout is that of each line's time.
	layout string
}

func (t *teller) catchUp() {
	for ; t.out != nil && t.told < len(t.world.Journal); t.told++ {
		entry := t.world.Journal[t.told]
		switch fact := entry.Fact.(type) {
		case fmt.Stringer:
			t.say(entry.At, fact.String())
		case account.StepTaken:
			t.say(entry.At, "step: "+fact.Step.Actions()[0])
		}
	}
}

func (t *teller) say(at time.Time, text string) {
	_, _ = fmt.Fprintln(t.out, at.Format(t.layout), text) // a story is only read
}

// Write takes one log line.
func (t *teller) Write(line []byte) (int, error) {
	t.catchUp()
	_, fields, _ := bytes.Cut(bytes.TrimSpace(line), []byte(`"msg":`))
	t.say(t.world.Now(), "    log "+string(fields))
	return len(line), nil
}
