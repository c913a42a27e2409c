//go:build integration

package upgrade

import (
	"context"
	"encoding/json"
	"maps"
	"slices"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"

	"github.com/amiroll/amiroll/internal/api"
	"github.com/amiroll/amiroll/internal/control"
	"github.com/amiroll/amiroll/internal/gate"
	"github.com/amiroll/amiroll/internal/roller"
	"github.com/amiroll/amiroll/internal/rollout"
	"github.com/amiroll/amiroll/internal/sandbox"
	"github.com/amiroll/amiroll/internal/sandbox/account"
	"github.com/amiroll/amiroll/internal/sandbox/compute"
	"github.com/amiroll/amiroll/internal/sandbox/functions"
	"github.com/amiroll/amiroll/internal/sandbox/scenario"
	"github.com/amiroll/amiroll/internal/sandbox/sim"
	"github.com/amiroll/amiroll/internal/settings"
)

const (
	oldImage = "ami-0aaaaaaaaaaaaaaaa"
	newImage = "ami-0bbbbbbbbbbbbbbbb"
	size     = 3
)

type handlerFunc func(context.Context, []byte) ([]byte, error)

func (f handlerFunc) Invoke(ctx context.Context, payload []byte) ([]byte, error) {
	return f(ctx, payload)
}

// install runs the release until it is upgraded. As in Lambda, an invocation that has begun ends on the code that it began with.
type install struct {
	*account.Account
	upgraded bool
	// served counts invocations, by function: the release's and today's.
	served map[bool]map[string]int
}

func newInstall(t *testing.T, program, file string) *install {
	given, err := scenario.Load(file)
	check(t, err)
	i := &install{served: map[bool]map[string]int{false: {}, true: {}}}
	remote := map[string]account.Factory{}
	for name, today := range map[string]account.Factory{account.Roller: account.Of(roller.New), account.Gate: account.Of(gate.New), account.Control: account.Of(control.New)} {
		remote[name] = func(cfg aws.Config, given settings.Settings, clock settings.Clock) functions.Handler {
			var release *environment
			upgraded := today(cfg, given, clock)
			return handlerFunc(func(ctx context.Context, payload []byte) (_ []byte, err error) {
				if i.served[i.upgraded][name]++; i.upgraded {
					return upgraded.Invoke(ctx, payload)
				}
				if release == nil {
					if release, err = startEnvironment(t, program, name, i.Account); err != nil {
						return nil, err
					}
				}
				return release.Invoke(ctx, payload)
			})
		}
	}
	i.Account, err = sandbox.New(given, account.Options{Remote: remote})
	check(t, err)
	t.Cleanup(i.Close)
	return i
}

func (i *install) group() *compute.Group { return i.Compute.GroupAt("web", "Group") }

func (i *install) status(t *testing.T) rollout.Status {
	answer, err := i.Request(`{"action": "status"}`)
	check(t, err)
	var status api.Status
	if check(t, json.Unmarshal(answer, &status)); len(status.Workloads) != 1 || len(status.Problems) > 0 {
		t.Fatalf("status says %s", answer)
	}
	return status.Workloads[0]
}

// moment tells when to upgrade.
type moment func(*install) bool

// called is just after the nth call of an action.
func called(action string, nth int) moment {
	return func(i *install) bool { return i.Gateway.Counts()[action] >= nth }
}

// held is while the gate holds an instance of the nth refresh.
func held(nth int) moment {
	return func(i *install) bool {
		return len(i.group().Refreshes) == nth && slices.ContainsFunc(i.group().Instances, func(each *compute.Instance) bool { return each.Lifecycle == "Pending:Wait" })
	}
}

// halfReplaced is once the nth refresh has ended an instance.
func halfReplaced(nth int) moment {
	return func(i *install) bool {
		return len(i.group().Refreshes) == nth && i.group().Refreshes[nth-1].Replaced > 0
	}
}

func TestTodaysFunctionsFinishWhatTheReleaseBegan(t *testing.T) {
	const create, execute = "cloudformation:CreateChangeSet", "cloudformation:ExecuteChangeSet"
	program := buildRelease(t)
	type outcome struct {
		file, image string
		phase       rollout.Phase
		updates     int
	}
	rolled := outcome{"rollout.yaml", newImage, rollout.Current, 1}
	undone, asked := outcome{"bad-image.yaml", oldImage, rollout.RolledBack, 2}, outcome{"rollback.yaml", oldImage, rollout.RolledBack, 2}
	for name, c := range map[string]struct {
		outcome
		at moment
		// during is what the release calls it then.
		during rollout.Phase
	}{
		"a rollout, with its change set made":       {rolled, called(create, 1), rollout.Updating},
		"a rollout, in its stack update":            {rolled, called(execute, 1), rollout.Updating},
		"a rollout, with a launch held":             {rolled, held(1), rollout.Refreshing},
		"a rollout, half replaced":                  {rolled, halfReplaced(1), rollout.Refreshing},
		"a bad image, with its refresh cancelled":   {undone, called("autoscaling:CancelInstanceRefresh", 1), rollout.RollingBack},
		"a bad image, in the update that goes back": {undone, called(execute, 2), rollout.RollingBack},
		"a rollback, with its change set made":      {asked, called(create, 2), rollout.RollingBack},
		"a rollback, with a launch held":            {asked, held(2), rollout.RollingBack},
		"a rollback, half replaced":                 {asked, halfReplaced(2), rollout.RollingBack},
	} {
		t.Run(name, func(t *testing.T) {
			i := newInstall(t, program, "testdata/"+c.file)
			for end := i.Scenario.Start.Add(i.Scenario.RunFor); !c.at(i); i.RunFor(time.Second) {
				if i.World.Now().After(end) {
					t.Fatalf("the release never got there: %+v", i.status(t))
				}
			}
			if said := i.status(t); said.Phase != c.during {
				t.Errorf("the release says %s (%s), want %s", said.Phase, said.Reason, c.during)
			}
			i.upgraded = true
			i.Run()

			said, report := i.status(t), i.Report()
			group := report.Groups[0]
			if said.Phase != c.phase || !maps.Equal(group.InService, map[string]int{c.image: size}) || group.LaunchImage != c.image || group.MinInService < size {
				t.Errorf("it ends %s (%s), with %+v", said.Phase, said.Reason, group)
			}
			if updates := i.Stacks.Summaries()[0].Updates; updates != c.updates || c.outcome == rolled && group.Launched != size {
				t.Errorf("it took %d stack updates and %d launches", updates, group.Launched)
			}
			if failed := sim.Facts[functions.Failed](i.World.Journal); len(failed)+len(report.Violations) > 0 {
				t.Errorf("failed invocations: %v; broken promises: %v", failed, report.Violations)
			}
			if len(i.served[false]) != 3 || i.served[true][account.Roller] == 0 {
				t.Errorf("the release served %v, and today's functions %v", i.served[false], i.served[true])
			}
		})
	}
}
