package scan

import (
	"fmt"
	"time"

	"github.com/amiroll/amiroll/internal/directive"
	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/policy"
	"github.com/amiroll/amiroll/internal/rollout"
	"github.com/amiroll/amiroll/internal/rollout/engine"
	"github.com/amiroll/amiroll/internal/trust"
)

// foresee asks the engine what would block the workload: today, and once each of its aliases has moved to a new image.
func (s *scanner) foresee(w fleet.Workload, rules policy.Policy) (why fleet.Problem, record *rollout.Record) {
	view := s.viewOf(w, rules)
	for _, published := range []bool{false, true} {
		if published {
			publishNext(view)
		}
		record = engine.Decide(&rollout.Record{}, view).Record
		if record.Phase == rollout.Blocked {
			if why = record.Why; published {
				why.Reason = "the next new image would block it: " + why.Reason
			}
			break
		}
	}
	return why, record
}

func (s *scanner) viewOf(w fleet.Workload, rules policy.Policy) *rollout.View {
	// An update that is under way will have ended by then.
	w.Nested = append([]fleet.Stack(nil), w.Nested...)
	for i := range w.Nested {
		w.Nested[i] = atRest(w.Nested[i])
	}
	if w.Stack != nil {
		w.Stack = new(atRest(*w.Stack))
	}
	view := &rollout.View{
		Now: s.Now, Workload: w, Policy: rules, Detail: s.detailOf(w), Peers: rollout.NewPeers(directive.Overrides{}),
		Values: map[string]string{}, Images: map[string]fleet.Image{}, Histories: map[string]trust.History{}, Alarms: map[string]fleet.Alarm{},
	}
	view.Peers.Policies, view.Peers.Histories = map[string]policy.Policy{rules.Name: rules}, view.Histories
	for _, name := range parametersOf(w) {
		if value, exists := s.Values[name]; exists {
			view.Values[name] = value
		}
	}
	ids := imagesOf(w)
	for _, ref := range imageRefs(w) {
		if present := s.Present(ref.Alias); present != "" {
			view.Histories[ref.Alias], ids = trust.History{}.Observe(present, s.Now), append(ids, present)
		}
	}
	for _, id := range ids {
		if image, listed := s.Images[id]; listed {
			view.Images[id] = image
		} else if s.ImagesHidden {
			view.Images[id] = fleet.Image{ID: id, State: "available"}
		}
	}
	return view
}

func atRest(stack fleet.Stack) fleet.Stack {
	if stack.Busy() && !stack.Deleting() {
		stack.Status = "UPDATE_COMPLETE"
	}
	return stack
}

func (s *scanner) detailOf(w fleet.Workload) *rollout.Detail {
	detail := &rollout.Detail{Hooks: map[string][]fleet.Hook{}, ECS: map[string]fleet.ECSGroup{}}
	for _, member := range w.Members {
		read := s.Details[member.Name]
		if detail.Hooks[member.Name] = read.Hooks; read.ECS != nil {
			detail.ECS[member.Name] = *read.ECS
		}
	}
	return detail
}

func publishNext(view *rollout.View) {
	moved := map[string]bool{}
	for _, ref := range imageRefs(view.Workload) {
		if history := view.Histories[ref.Alias]; !moved[ref.Alias] {
			next := NextImage(view.Images[history.Present], ref, len(moved), view.Now)
			view.Images[next.ID], view.Values[ref.Alias], view.Histories[ref.Alias] = next, next.ID, history.Observe(next.ID, view.Now)
			moved[ref.Alias] = true
		}
	}
}

// NextImage makes up a later build of an alias's present image, which is zero if EC2 does not list it. Each number gives another id.
func NextImage(present fleet.Image, ref fleet.ImageRef, number int, created time.Time) fleet.Image {
	next := present
	next.ID, next.State, next.Created, next.Deprecated = fmt.Sprintf("ami-0fade%012x", number+1), "available", created, time.Time{}
	if next.Architecture == "" {
		next.Architecture = ref.Architecture()
	}
	return next
}
