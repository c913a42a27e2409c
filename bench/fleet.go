package main

import (
	"context"
	_ "embed"
	"fmt"
	"strconv"
	"time"

	"github.com/amiroll/amiroll/internal/sandbox"
	"github.com/amiroll/amiroll/internal/sandbox/account"
	"github.com/amiroll/amiroll/internal/sandbox/loopback"
	"github.com/amiroll/amiroll/internal/sandbox/scenario"
	"github.com/amiroll/amiroll/internal/sandbox/transport"
)

const (
	alias    = "/golden/web"
	oldImage = "ami-0aaaaaaaaaaaaaaaa"
	newImage = "ami-0bbbbbbbbbbbbbbbb"

	launchEvent = "EC2 Instance-launch Lifecycle Action"
)

// monday is the start of each run that needs no real clock.
var monday = time.Date(2027, 1, 4, 9, 0, 0, 0, time.UTC)

//go:embed stack.yaml
var stackTemplate string

// fleetOf is so many stacks, each of one group on the alias, under a default policy whose window opens at 10:00.
func fleetOf(stacks, instancesEach int, start time.Time) *scenario.Scenario {
	s := &scenario.Scenario{
		Start: start, RunFor: 24 * time.Hour, Seed: 1,
		Images:     map[string]scenario.Image{oldImage: {}, newImage: {}},
		Parameters: map[string]string{alias: oldImage},
		Stacks:     map[string]scenario.Stack{},
		Groups:     map[string]scenario.Group{},
		Policies: map[string]scenario.JSON{
			"prod": `{"select": {"tags": {"patching": "prod"}}, "windows": [{"cron": "0 10 * * ? *", "duration": "12h"}]}`,
		},
	}
	for i := range stacks {
		s.Stacks[fmt.Sprintf("service-%04d", i)] = scenario.Stack{
			Template:   scenario.File{Text: stackTemplate},
			Parameters: map[string]string{"Image": alias, "Size": strconv.Itoa(instancesEach)},
			Tags:       map[string]string{"patching": "prod", "team": "shop", "environment": "production"},
		}
	}
	return s
}

// settled is an account in which amiroll has run for a while and then stopped, so that real processes can take over.
func settled(s *scenario.Scenario, ranFor time.Duration) (*account.Account, error) {
	a, err := sandbox.New(s, account.Options{})
	if err != nil {
		return nil, err
	}
	a.RunFor(ranFor)
	// A pass that is cut off would leave its lease behind.
	awaitLull(a)
	a.Gateway.StartOutage(transport.Everything, s.RunFor)
	return a, nil
}

// awaitLull runs until amiroll has made no call for ten seconds.
func awaitLull(a *account.Account) {
	for calls := -1; calls != totalCalls(a); a.RunFor(10 * time.Second) {
		calls = totalCalls(a)
	}
}

func totalCalls(a *account.Account) int {
	total := 0
	for _, count := range a.Gateway.Counts() {
		total += count
	}
	return total
}

// served is an account on loopback, whose calls take no simulated time.
type served struct {
	host
	*loopback.Server
	stop func()
}

func serve(a *account.Account) (*served, error) {
	listener, err := loopback.Listen("127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	a.World.Latencies["call"] = 0
	a.Gateway.Serve(fullInstances{a.Compute.EC2.DescribeInstances})
	server := loopback.New(a, loopback.Clock{})
	ctx, cancel := context.WithCancel(context.Background())
	ended := make(chan error)
	go func() { ended <- server.Serve(ctx, listener) }()
	stop := func() {
		cancel()
		<-ended
		a.Close()
	}
	return &served{host{url: "http://" + listener.Addr().String(), settings: a.Settings}, server, stop}, nil
}

// cost is that of one invocation. The memory is the process's peak so far.
type cost struct {
	answer []byte
	calls  int
	// took is from the event, and sinceStart from the process's start, to the answer.
	took, sinceStart time.Duration
	memory           int
}

func (s *served) measure(p *process, event []byte) (c cost, err error) {
	s.With(func(a *account.Account) { c.calls = -totalCalls(a) })
	began := time.Now()
	if c.answer, err = p.invoke(event); err != nil {
		return c, err
	}
	c.took, c.sinceStart = time.Since(began), time.Since(p.began)
	s.With(func(a *account.Account) { c.calls += totalCalls(a) })
	c.memory, err = p.peakMemory()
	return c, err
}

// once measures the first invocation of a new process.
func (s *served) once(function string, code program, event []byte) (cost, error) {
	p, err := s.launch(function, code)
	if err != nil {
		return cost{}, err
	}
	defer p.stop()
	return s.measure(p, event)
}
