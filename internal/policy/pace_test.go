package policy

import (
	"testing"

	"github.com/amiroll/amiroll/internal/fleet"
)

func TestTheStrategyOutranksPercentagesWhichOutrankTheGroup(t *testing.T) {
	own := &fleet.HealthyRange{Min: 50, Max: 100}
	pace := func(low, high, endedFirst int, overlaps bool) Pace {
		return Pace{fleet.HealthyRange{Min: low, Max: high}, endedFirst, overlaps}
	}
	for _, c := range []struct {
		refresh     string
		size        int
		maintenance *fleet.HealthyRange
		want        Pace
	}{
		{`{}`, 4, nil, pace(100, 110, 0, true)},
		{`{}`, 4, own, pace(50, 100, 2, false)},
		{`{}`, 1, own, pace(50, 100, 0, true)},
		{`{"max_healthy": 150}`, 4, own, pace(100, 150, 0, true)},
		{`{"min_healthy": 90}`, 4, own, pace(90, 110, 0, true)},
		{`{"min_healthy": 90}`, 20, nil, pace(90, 110, 2, true)},
		{`{"min_healthy": 0, "max_healthy": 100}`, 1, nil, pace(0, 100, 1, false)},
		{`{"strategy": "launch-first"}`, 4, own, pace(100, 110, 0, true)},
		{`{"strategy": "launch-first", "min_healthy": 50, "max_healthy": 150}`, 4, nil, pace(100, 150, 0, true)},
		{`{"strategy": "terminate-first", "max_healthy": 200}`, 3, own, pace(66, 100, 1, false)},
		{`{"strategy": "terminate-first"}`, 0, nil, pace(0, 100, 1, false)},
	} {
		group := fleet.Group{Capacity: fleet.Capacity{Desired: c.size}, Maintenance: c.maintenance}
		if got := mustDecode(t, with(`, "refresh": `+c.refresh)).Refresh.Pace(group); got != c.want {
			t.Errorf("%s for %d instances under %v: got %+v, want %+v", c.refresh, c.size, c.maintenance, got, c.want)
		}
	}
}
