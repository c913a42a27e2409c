package engine

import (
	"testing"

	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/rollout"
	"github.com/amiroll/amiroll/internal/trust"
)

func TestANamesakeHasNoBarButItsFailureStillCounts(t *testing.T) {
	for name, remake := range map[string]func(*scene){
		"a stack": func(s *scene) { s.Workload.Stack.ID += "/again" },
		"a lone group": func(s *scene) {
			s.Workload.Stack, s.record.Locator, s.record.GroupCreated = nil, fleet.Locator{Groups: []string{group}}, tuesday
			s.member().Created = sunday
			*s.use() = fleet.ImageRef{Binding: fleet.LaunchTime, Key: ownPin, Pin: ownPin, Alias: alias, Image: imageA}
			s.Values[ownPin] = imageA
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := newScene(t)
			s.pause()
			s.record.Locator.Stacks = []string{s.Workload.Stack.ID}
			s.record.Bars, s.record.ImageRefs[0].Previous = map[string]trust.Bar{imageB: {At: tuesday, Witness: true}}, imageC
			remake(s)
			if s.step(); len(s.record.Bars) > 0 || s.record.ImageRefs[0].Previous != "" || s.record.Phase == rollout.RolledBack {
				t.Errorf("got %s", encoded(t, s.record))
			}
			if s.step(); len(s.Peers.Ledger.FailedIn("prod", imageB)) != 1 {
				t.Error("the failure is forgotten")
			}
		})
	}
}
