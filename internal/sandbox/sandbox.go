// Package sandbox runs amiroll's real functions in a simulated AWS account, on a virtual clock, from a seed.
//
// Package account holds the machinery, scenario the input, and loopback the server; the rest each play one service.
package sandbox

import (
	"github.com/aws/aws-sdk-go-v2/aws"

	"github.com/amiroll/amiroll/internal/cloud"
	"github.com/amiroll/amiroll/internal/control"
	"github.com/amiroll/amiroll/internal/gate"
	"github.com/amiroll/amiroll/internal/roller"
	"github.com/amiroll/amiroll/internal/sandbox/account"
	"github.com/amiroll/amiroll/internal/sandbox/check"
	"github.com/amiroll/amiroll/internal/sandbox/functions"
	"github.com/amiroll/amiroll/internal/sandbox/scenario"
	"github.com/amiroll/amiroll/internal/sandbox/sim"
	"github.com/amiroll/amiroll/internal/settings"
)

// New builds a scenario's account with amiroll installed: the real functions, in place of any in options.
// Its report's violations include the promises that were broken.
func New(s *scenario.Scenario, options account.Options) (*account.Account, error) {
	simulated, _, err := NewWatched(s, options)
	return simulated, err
}

// NewWatched is New, and also returns what checks the promises.
func NewWatched(s *scenario.Scenario, options account.Options) (*account.Account, *check.Watch, error) {
	options.Roller = deployed(roller.New)
	options.Gate = deployed(gate.New)
	options.Control = deployed(control.New)
	var watch *check.Watch
	options.Check = func(*account.Account) []sim.Violation { return watch.Violations() }
	simulated, err := account.New(s, options)
	if err == nil {
		watch = check.Begin(simulated)
	}
	return simulated, watch, err
}

// Simulate runs a scenario to its end.
func Simulate(s *scenario.Scenario, options account.Options) (account.Report, error) {
	simulated, err := New(s, options)
	if err != nil {
		return account.Report{}, err
	}
	defer simulated.Close()
	simulated.Run()
	return simulated.Report(), nil
}

// deployed gives a function the retryer that it has in Lambda.
func deployed[H functions.Handler](constructor func(aws.Config, settings.Settings, settings.Clock) H) account.Factory {
	return func(cfg aws.Config, given settings.Settings, clock settings.Clock) functions.Handler {
		cfg.Retryer = cloud.Retryer
		return constructor(cfg, given, clock)
	}
}
