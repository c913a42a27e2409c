package engine

import (
	"slices"
	"testing"
	"time"

	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/policy"
	"github.com/amiroll/amiroll/internal/rollout"
)

func TestLaunchesUpToTheReturnOfTheHookAreJudgedInService(t *testing.T) {
	for _, c := range []struct {
		name string
		// launched counts from the look that puts the hook back, and listed is whether that look sees the instance.
		launched       time.Duration
		listed, judged bool
	}{
		{"seen before the hook is back", -time.Second, true, true},
		{"seen only once it is back", -time.Second, false, true},
		{"while the hook may not hold yet", rollout.StaleReads - time.Second, false, true},
		{"but not once it holds", rollout.StaleReads, false, false},
	} {
		t.Run(c.name, func(t *testing.T) {
			s := newScene(t)
			s.Now = tuesday.Add(time.Hour)
			s.Policy.Gate.Hold, s.Detail.Hooks[group] = policy.HoldNever, nil
			s.step()
			s.after(time.Hour)
			s.Policy.Gate.Hold = policy.HoldAuto
			gate := s.record.Groups[group]
			gate.Probation.Passed = true
			s.record.Groups[group] = gate
			s.step()
			s.verdict(fleet.Verdict{Instance: "i-a0", Image: imageA, Outcome: fleet.Passed, Acceptable: true})
			s.after(2 * time.Minute)

			old := slices.Clip(s.member().Instances)
			late := fleet.Instance{ID: "i-late", Image: imageA, State: "Pending", Launched: s.Now.Add(c.launched)}
			if c.listed {
				s.member().Instances = append(old, late)
			}
			if actions := s.step().Actions; len(actions) != 1 || actions[0].Kind != rollout.AttachHook {
				t.Fatalf("the hook is not put back: %v", actions)
			}
			s.hook(fleet.Continue)

			late.State = "InService"
			s.member().Instances = append(old, late)
			s.after(5 * time.Minute)
			check := fleet.BootCheck{Kind: fleet.CheckRunning, Instance: late.ID, Group: group}
			asked := slices.ContainsFunc(s.step().Actions, func(a rollout.Action) bool {
				return a.Kind == rollout.AskGate && slices.Contains(a.Checks, check)
			})
			if asked != c.judged {
				t.Errorf("the gate is asked about it: %v, want %v; %+v", asked, c.judged, s.record.Groups[group])
			}
		})
	}
}
