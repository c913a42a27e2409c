package views

import (
	"context"

	"github.com/amiroll/amiroll/internal/cloud"
	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/policy"
	"github.com/amiroll/amiroll/internal/rollout"
	"github.com/amiroll/amiroll/internal/rollout/engine"
)

// A failure of these reads is the decision's to weigh: a rollback must go on without them.

type targetHealth = map[fleet.Balancer]map[string]fleet.TargetHealth

type surveyedHealth struct {
	health targetHealth
	fault  *fleet.Fault
}

func (s *Session) readHealth(ctx context.Context, rules policy.Policy, reads rollout.Reads) (targetHealth, *fleet.Fault) {
	if !rules.TargetHealth || len(reads.Balancers) == 0 {
		return nil, nil
	}
	health := targetHealth{}
	for _, balancer := range reads.Balancers {
		if _, read := health[balancer]; read {
			continue
		}
		targets, err := s.reader.cloud.TargetHealth(ctx, balancer)
		if err != nil {
			return nil, cloud.FaultOf(err)
		}
		health[balancer] = targets
	}
	return health, nil
}

// readSurveyHealth costs a call for each load balancer of a workload that is baking, has an image yet to work in a group, or is about to prove what it runs.
func (s *Session) readSurveyHealth(ctx context.Context, survey *Survey) {
	survey.health = map[string]surveyedHealth{}
	for _, w := range survey.Workloads {
		record := s.Record(w.Name)
		untried := record.AwaitsHealth(w) && !s.Rules(record).Observe
		if w.Unread == nil && (record.Step() == rollout.Baking || untried || record.AwaitsProof(s.Rules(record), s.reader.clock.Now())) {
			health, fault := s.readHealth(ctx, s.Rules(record), engine.Reads(w, record, false))
			survey.health[w.Name] = surveyedHealth{health, fault}
		}
	}
}

func (s *Session) readActivities(ctx context.Context, reads rollout.Reads, detail *rollout.Detail) {
	since := fleet.Later(reads.Since.Add(-skew), s.reader.clock.Now().Add(-rollout.ActivitiesKept))
	if !reads.Unread.IsZero() {
		// A launch that was under way at the last read has ended since.
		since = fleet.Earlier(since, reads.Unread.Add(-rollout.LostAfter))
	}
	for _, group := range reads.Launching {
		activities, err := s.reader.cloud.Activities(ctx, group, since)
		if err != nil {
			detail.ActivityFault = cloud.FaultOf(err)
			continue
		}
		rollout.Put(&detail.Activities, group, activities)
	}
}
