// Package scan judges every group of an account in which amiroll need not be installed, and proposes policies.
//
// It only reads, and judges nothing by rules of its own: it shows the roller's inventory and engine the account
// under the policies that it would propose, and asks readiness about other sizes.
package scan

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"

	"github.com/amiroll/amiroll/internal/cloud"
	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/inventory"
	"github.com/amiroll/amiroll/internal/policy"
	"github.com/amiroll/amiroll/internal/readiness"
	"github.com/amiroll/amiroll/internal/settings"
)

// The verdicts beyond those of readiness.
const (
	// Refused is a group that another service manages.
	Refused readiness.Verdict = "refused"
	// Unknown is one that a failed call hides.
	Unknown readiness.Verdict = "unknown"
)

// Rolls reports whether a verdict's groups can roll with no change but a policy.
func Rolls(verdict readiness.Verdict) bool {
	return verdict == readiness.Ready || verdict == readiness.Setting
}

// Options are a scan's. Only Account is required.
type Options struct {
	Account string
	Clock   settings.Clock
	// Progress is told how many of the stacks and groups have been read. It is called from several goroutines.
	Progress func(done, total int)
	// Together runs jobs side by side, and returns once all have ended. The default gives each a goroutine.
	Together func(jobs []func())
}

// Result is what a scan found.
type Result struct {
	Account string `json:"account"`
	Region  string `json:"region"`
	// Groups are the worst first.
	Groups []Group `json:"groups"`
	Proposal
	// Gaps are the calls that failed.
	Gaps []Gap `json:"gaps"`

	Workloads []*Workload `json:"-"`
	Facts     Facts       `json:"-"`
}

// Workload is one with its verdict.
type Workload struct {
	fleet.Workload
	Verdict readiness.Verdict
	// Rules are the settings under which it rolls.
	Rules Rules
	// Length is the roller's estimate for one rollout. Of the workloads that terminate first, one goes at a time.
	Length          time.Duration
	TerminatesFirst bool

	// problem holds for all of its groups, and findings for the one that is named.
	problem  fleet.Problem
	findings map[string][]readiness.Finding
}

type scanner struct {
	Options
	Facts
	snapshot  *snapshot
	config    aws.Config
	cloud     *cloud.Client
	inventory *inventory.Reader

	groups []fleet.Group
	stacks map[string]fleet.Stack
}

// Run scans one account and region. It fails only if the groups cannot be listed; any other failure is among the Gaps.
func Run(ctx context.Context, cfg aws.Config, options Options) (*Result, error) {
	s := newScanner(cfg, options)
	if err := s.list(ctx); err != nil {
		return nil, err
	}
	s.readAhead(ctx)
	workloads, err := s.judge(ctx)
	if err = cmp.Or(err, ctx.Err()); err != nil {
		return nil, err
	}
	result := &Result{Account: s.Account, Region: cfg.Region, Groups: s.rows(workloads, s.readRunning(ctx, workloads)), Workloads: workloads}
	result.Proposal = s.propose(ctx, workloads)
	s.readStackTexts(ctx, workloads)
	result.Facts, result.Gaps = s.Facts, s.snapshot.gapList()
	return result, nil
}

func newScanner(cfg aws.Config, options Options) *scanner {
	options.Clock = cmp.Or[settings.Clock](options.Clock, settings.SystemClock{})
	if options.Progress == nil {
		options.Progress = func(int, int) {}
	}
	if options.Together == nil {
		options.Together = inGoroutines
	}
	s := &scanner{Options: options, Facts: newFacts(options.Clock.Now()), snapshot: newSnapshot(), stacks: map[string]fleet.Stack{}}
	s.config = s.snapshot.behind(cfg)
	s.cloud = cloud.New(s.config)
	s.inventory = inventory.New(s.cloud, nil, options.Clock)
	return s
}

func inGoroutines(jobs []func()) {
	var running sync.WaitGroup
	for _, job := range jobs {
		running.Go(job)
	}
	running.Wait()
}

// list reads the stacks before the groups, as the inventory does.
func (s *scanner) list(ctx context.Context) error {
	stacks, err := s.cloud.AllStacks(ctx)
	if err != nil {
		return fmt.Errorf("listing the stacks: %w", err)
	}
	for _, stack := range stacks {
		s.stacks[stack.ID] = stack
	}
	if s.groups, err = s.cloud.AllGroups(ctx, inventory.MaxGroups); err != nil {
		if fault := cloud.FaultOf(err); fault.Kind == fleet.Denied {
			return fmt.Errorf("%s is denied, so no group can be seen.\n%s", fault.Action, allowRemedy)
		}
		return fmt.Errorf("listing the groups: %w", err)
	}
	s.groups = slices.DeleteFunc(s.groups, func(group fleet.Group) bool { return group.Deleting })
	return nil
}

// rootOf is the root of the stack whose tag the group has; zero if no such stack is listed.
func (s *scanner) rootOf(group fleet.Group) fleet.Stack {
	stack := s.stacks[group.Tags[fleet.StackIDTag]]
	return s.stacks[cmp.Or(stack.RootID, stack.ID)]
}

// surveyAll reads every group's workload: under the rules that are given for it, or else with its launch templates taken as editable.
func (s *scanner) surveyAll(ctx context.Context, given map[string]Workload) ([]fleet.Workload, error) {
	var selection policy.Select
	for _, group := range s.groups {
		selection.Groups = append(selection.Groups, group.Name)
		if root := s.rootOf(group); root.ID != "" {
			selection.Stacks = append(selection.Stacks, root.Name)
		}
	}
	under := func(rules Rules) *policy.Policy {
		made := rules.policy()
		made.Name, made.Select = usualPolicy, selection
		return &made
	}
	all := under(Rules{EditLaunchTemplates: true})
	all.Overrides = map[string]*policy.Policy{}
	for name, w := range given {
		if w.Unread == nil {
			all.Overrides[name] = under(w.Rules)
		}
	}
	found, err := s.inventory.Survey(ctx, policy.Set{Policies: map[string]policy.Policy{usualPolicy: *all}}, time.Time{})
	return found.Workloads, err
}
