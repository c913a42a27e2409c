package engine

import (
	"testing"
	"time"

	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/rollout"
	"github.com/amiroll/amiroll/internal/trust"
)

func (s *scene) choose(image string) {
	s.use().Key, s.Values["/mine"] = "/mine", image
	s.launch(image)
}

func (s *scene) runOnly(image string, verdict fleet.Verdict) {
	s.member().Capacity.Desired = 1
	s.member().Instances = []fleet.Instance{{ID: "i-only", Image: image, State: "InService", Launched: s.Now}}
	verdict.Instance, verdict.Image = "i-only", image
	s.verdict(verdict)
}

func TestABarredImageThatAPersonChoseIsNotOnTrial(t *testing.T) {
	s := newScene(t)
	s.Histories[alias] = trust.History{}.Observe(imageC, tuesday.AddDate(0, 0, -40)).Observe(imageA, tuesday.Add(-time.Hour)).Observe(imageB, tuesday)
	s.record.Bars = map[string]trust.Bar{imageC: {At: tuesday.AddDate(0, 0, -39)}}
	s.Policy.Bake = 48 * time.Hour
	s.toBaking()
	s.after(10 * time.Hour)
	s.choose(imageC)
	for range 2 {
		s.after(2 * time.Minute)
		s.step()
	}
	if s.record.Rollout != nil || s.record.OnTrial != nil {
		t.Errorf("rollout %+v, trial %+v", s.record.Rollout, s.record.OnTrial)
	}
}

func TestASurveyDoesNotMakeAFailedBootTheLastGoodImage(t *testing.T) {
	s := newScene(t)
	s.Now = tuesday.Add(time.Hour)
	s.choose(imageC)
	s.step()
	s.runOnly(imageC, fleet.Verdict{Outcome: fleet.Failed, Blames: true})
	s.after(5 * time.Minute)
	s.step()
	s.Detail = nil
	s.after(5 * time.Minute)
	if d := s.step(); d.NeedsDetail || s.record.ImageRefs[0].Good != imageA {
		t.Errorf("needs detail: %t; the last good image is %s", d.NeedsDetail, s.record.ImageRefs[0].Good)
	}
}

func TestATrialThatTheGateCannotSee(t *testing.T) {
	unseenFor := func(length time.Duration) func(*scene) {
		return func(s *scene) {
			s.Now, s.Policy.Gate.Hold, s.Detail.Hooks[group] = tuesday.Add(time.Hour), "never", nil
			s.launch(imageB)
			s.step()
			s.runOnly(imageB, fleet.Verdict{Outcome: fleet.Unreachable})
			s.after(length)
			s.Detail.Verdicts[group][0].Decided = s.Now
			s.after(10 * time.Minute)
		}
	}
	runTable(t, asIs, []row{
		{name: "is looked at again", arrange: unseenFor(10 * time.Minute), phase: rollout.Current, actions: do(rollout.AskGate)},
		{name: "is undone after an hour of that", arrange: unseenFor(2 * time.Hour), phase: rollout.RollingBack, code: "writing-pin",
			actions: do(rollout.WritePin), events: started},
	})
}

func TestASecondBarIsToldToo(t *testing.T) {
	s := newScene(t)
	s.toMovedBack()
	s.step()
	s.hook(fleet.Continue)
	s.after(30 * 24 * time.Hour)
	s.step()
	s.publish(imageC)
	s.after(time.Minute)
	s.step()
	s.after(20 * time.Minute)
	s.record.Bars[imageC] = trust.Bar{At: s.Now}
	if d := s.step(); d.Record.Phase != rollout.RolledBack || len(d.Record.Outbox) != 1 || d.Record.Outbox[0].Kind != rollout.EventBlocked {
		t.Errorf("%s, with %+v", d.Record.Phase, d.Record.Outbox)
	}
}

func TestAnAliasThatIsLostDuringABakeIsTheReasonGiven(t *testing.T) {
	s := newScene(t)
	s.toBaking()
	delete(s.Values, alias)
	s.after(time.Minute)
	s.step()
	if impasse := s.record.Outlook.Impasse; !s.record.BehindSince.Equal(s.Now) || impasse == nil || impasse.Problem.Code != "alias-missing" {
		t.Errorf("behind since %s, for %+v", s.record.BehindSince, impasse)
	}
}
