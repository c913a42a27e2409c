package page

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/amiroll/amiroll/internal/api"
	"github.com/amiroll/amiroll/internal/directive"
	"github.com/amiroll/amiroll/internal/rollout"
)

func TestTheOverdueTileCountsEveryOverdueRow(t *testing.T) {
	stuck, rolling := workload("stuck", rollout.Blocked, 40), workload("rolling", rollout.Refreshing, 30)
	stuck.Overdue, rolling.Overdue = true, true
	reads(t, draw(t, live(stuck, rolling)), "2 of 2 workloads need attention", "1 blocked", "2 overdue", "1 rolling")
}

func TestABypassThatHasEndedIsNotShownAsActive(t *testing.T) {
	l := live(workload("web", rollout.Current, 1))
	l.Status.Bypasses = []directive.Bypass{
		{Selector: directive.Selector{All: true}, Until: now.Add(time.Hour)},
		{Selector: directive.Selector{Stacks: []string{"web"}}, Until: now.Add(-time.Minute)},
	}
	var got []string
	for _, notice := range (Report{Status: l.Status}).notices() {
		got = append(got, notice.Label+" "+notice.Reason)
	}
	if want := []string{"bypass the gate admits unchecked for everything, until Wed 13 Jan 13:00: ", "bypass ended for web: "}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestNoImageIsDrawnBeforeItWasMade(t *testing.T) {
	made := func(id string, daysAgo int) rollout.RunningImage {
		return rollout.RunningImage{ID: id, Created: now.Add(-time.Duration(daysAgo) * day)}
	}
	rolled := &attempt{From: now.Add(-8 * day), Until: now.Add(-8 * day), Old: []string{"a"}, New: []string{"b"}, Tone: Good}
	for name, c := range map[string]struct {
		runs     []rollout.RunningImage
		rollouts []*attempt
		want     string
	}{
		"an old image":             {[]rollout.RunningImage{made("a", 30)}, nil, "[a 0.00%]"},
		"one that came by itself":  {[]rollout.RunningImage{made("c", 2)}, nil, "[c 80.00%]"},
		"two at once":              {[]rollout.RunningImage{made("a", 30), made("c", 2)}, nil, "[a 0.00% a, c 80.00%]"},
		"a rollout":                {[]rollout.RunningImage{made("b", 9)}, []*attempt{rolled}, "[a 0.00% b 20.00%]"},
		"a deploy after a rollout": {[]rollout.RunningImage{made("c", 2)}, []*attempt{rolled}, "[a 0.00% b 20.00% c 80.00%]"},
	} {
		w := rollout.Status{Runs: c.runs}
		r := Report{From: now.Add(-10 * day), Status: api.Status{Now: now, Workloads: []rollout.Status{w}}}
		var got []string
		for _, drawn := range slices.Backward(r.imageStrip(newChart(r.From, now, r.Words), w, c.rollouts, r.images())) {
			got = append(got, drawn.Text+" "+drawn.X)
		}
		if fmt.Sprint(got) != c.want {
			t.Errorf("%s: got %v", name, got)
		}
	}
}
