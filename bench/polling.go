package main

import (
	"cmp"
	"context"
	"errors"
	"net/http/httptest"
	"reflect"
	"slices"
	"time"

	"github.com/amiroll/amiroll/internal/sandbox/account"
	"github.com/amiroll/amiroll/internal/sandbox/compute"
	"github.com/amiroll/amiroll/internal/sandbox/scenario"
	"github.com/amiroll/amiroll/internal/sandbox/sim"
	"github.com/amiroll/amiroll/internal/sandbox/transport"
	"github.com/amiroll/amiroll/internal/sandbox/wire"
)

// poller runs the baseline's gate in simulated time. Each invocation is a thread in Python and a task in the
// sandbox, which makes the thread's calls and pauses for it. One task runs at a time, and a thread runs only
// while its task waits for it, so whatever Python asks for next is the running task's to do.
type poller struct {
	*account.Account
	python *process
	asked  chan func()
	done   chan struct{}
	err    error
}

// pollingLaunches is fewer than the gate gets, as each poll takes real time. The baseline's invocations share nothing.
const pollingLaunches = 200

// pollingSurge launches instances at the pace of the gate's surge. Unless boot is given, they take 45 seconds to 5 minutes.
func pollingSurge(launches int, over time.Duration, faults scenario.Faults, boot time.Duration) (surge, error) {
	plan := fleetOf(1, 2, monday)
	plan.Faults = faults
	a, err := account.New(plan, account.Options{})
	if err != nil {
		return surge{}, err
	}
	defer a.Close()
	p := &poller{Account: a, asked: make(chan func()), done: make(chan struct{})}
	services := httptest.NewServer(wire.Handler(p))
	defer services.Close()
	if p.python, err = (host{services.URL, a.Settings, p.sleep}).launch(account.Gate, baseline("gate")); err != nil {
		return surge{}, err
	}
	defer p.python.stop()
	defer close(p.done)
	a.World.Bus = p.hear
	a.Compute.BootOf = func(i *compute.Instance) compute.Boot {
		i.BootTime = cmp.Or(boot, 45*time.Second+time.Duration(a.World.Rand.Int64N(int64(255*time.Second))))
		return compute.BootOK
	}
	group := a.Compute.Groups()[0]
	for range launches {
		p.err = cmp.Or(p.err, a.Compute.SetDesired(group, group.Capacity.Desired+1))
		a.RunFor(over / surgeLaunches)
	}
	a.RunFor(45 * time.Minute)
	return p.tally()
}

func (p *poller) hear(event sim.Event) {
	if event.DetailType != launchEvent || p.World.Chance(p.Scenario.Faults.LoseEvents) {
		return
	}
	payload := eventJSON(event, p.World.Now())
	p.World.Go(500*time.Millisecond, func() {
		// Lambda tries an event again after one minute, then after two.
		for attempt := time.Duration(0); attempt < 3 && p.err == nil; attempt++ {
			if p.World.Sleep(attempt * time.Minute); p.invoke(payload) {
				return
			}
		}
	}, nil)
}

func (p *poller) invoke(payload []byte) (succeeded bool) {
	p.python.events <- payload
	for p.err == nil {
		select {
		case do := <-p.asked:
			do()
		case got := <-p.python.answers:
			if got.body == nil {
				p.err = got.err
			}
			return got.err == nil
		case <-time.After(patience):
			p.err = errors.New("the baseline has gone silent")
		}
	}
	return false
}

// inTask has the running task do something, and reports whether it did so before the surge's end.
func (p *poller) inTask(do func()) bool {
	finished := make(chan struct{})
	select {
	case p.asked <- func() { do(); close(finished) }:
	case <-p.done:
	}
	select {
	case <-finished:
		return true
	case <-p.done:
		return false
	}
}

func (p *poller) sleep(pause time.Duration) { p.inTask(func() { p.World.Sleep(pause) }) }

// InputOf implements wire.Backend.
func (p *poller) InputOf(_, service, name string) (reflect.Type, error) {
	if operation := p.Gateway.Operation(service, name); operation != nil {
		return operation.Input, nil
	}
	return nil, sim.Unmodelled("%s:%s", service, name)
}

// Call implements wire.Backend.
func (p *poller) Call(ctx context.Context, principal string, input any) (output any, err error) {
	if !p.inTask(func() { output, err = p.Gateway.Call(ctx, transport.Caller{Principal: principal}, input) }) {
		return nil, errors.New("the surge has ended")
	}
	return output, err
}

// tally counts the replacement of an abandoned instance as one more launch.
func (p *poller) tally() (surge, error) {
	var found surge
	var delays []time.Duration
	for _, entry := range p.World.Journal {
		if answer, ok := entry.Fact.(compute.HookAnswered); ok && answer.By == account.Gate {
			delays = append(delays, entry.At.Sub(answer.Finished))
		} else if ok {
			found.timedOut++
		}
	}
	if p.err != nil || len(delays) == 0 {
		return found, cmp.Or(p.err, errors.New("the baseline admitted no instance"))
	}
	slices.Sort(delays)
	found.judged, found.launches = len(delays), len(delays)+found.timedOut
	found.median, found.p99 = delays[len(delays)/2], delays[len(delays)*99/100]
	found.callsEach = ratio(totalCalls(p.Account), found.launches)
	return found, nil
}
