package readiness

import (
	"strings"
	"testing"

	"github.com/amiroll/amiroll/internal/binding"
	"github.com/amiroll/amiroll/internal/fleet"
)

func TestGroupsThatTheirStackWouldEndTogetherNeedAnEdit(t *testing.T) {
	node := func(path string) Group {
		return Group{Member: fleet.Member{
			Group: fleet.Group{Capacity: fleet.Capacity{Min: 1, Max: 1, Desired: 1}},
			Path:  path, RolledBy: fleet.ByStackRefresh, StackRefresh: &fleet.HealthyRange{Max: 100},
		}}
	}
	if alone := Assess([]Group{node("One")}, nil, Settings{}); alone.Verdict != Ready {
		t.Errorf("one group: got %+v", alone)
	}
	both := Assess([]Group{node("One"), node("Two")}, nil, Settings{})
	for _, findings := range both.Findings {
		if both.Verdict != Edit || len(findings) != 1 || findings[0].Code != binding.SeveralAtOnce || !strings.Contains(findings[0].Snippet, "AutoScalingInstanceRefresh: "+noValue) {
			t.Errorf("two groups: got %s, %+v", both.Verdict, findings)
		}
	}
}
