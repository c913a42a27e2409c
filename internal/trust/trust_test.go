package trust

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/amiroll/amiroll/internal/directive"
)

var start = time.Date(2027, 1, 4, 0, 0, 0, 0, time.UTC)

func seen(images ...string) History {
	var history History
	for hour, image := range images {
		history = history.Observe(image, start.Add(time.Duration(hour)*time.Hour))
	}
	return history
}

func TestGoingBackWithdrawsWhatWasLeft(t *testing.T) {
	for _, c := range []struct{ moves, withdrawn []string }{
		{[]string{"a", "b", "c"}, nil},
		{[]string{"a", "b", "c", "a"}, []string{"b", "c"}},
		{[]string{"a", "b", "a", "c"}, []string{"b"}},
		{[]string{"a", "b", "c", "a", "b"}, []string{"c"}},
	} {
		history := seen(c.moves...)
		withdrawn := slices.DeleteFunc([]string{"a", "b", "c"}, func(image string) bool { return !history.Withdrawn(image) })
		if !slices.Equal(withdrawn, c.withdrawn) {
			t.Errorf("after %v: withdrawn %v, want %v", c.moves, withdrawn, c.withdrawn)
		}
	}
}

func TestAStaleReadWithdrawsNothing(t *testing.T) {
	history := seen("a", "b")
	if after := history.Observe("a", history.Moved.Add(5*time.Second)); after.Present != "b" || after.Withdrawn("b") {
		t.Errorf("got %+v", after)
	}
}

func TestAWithdrawnImageNeverMadeAnyoneLate(t *testing.T) {
	if got := seen("a", "b", "a", "c").Superseded("a"); !got.Equal(start.Add(3 * time.Hour)) {
		t.Errorf("superseded at %s", got)
	}
}

func TestABusyAliasKeepsImagesOfEveryAge(t *testing.T) {
	images := make([]string, 24*60)
	for i := range images {
		images[i] = fmt.Sprint(i)
	}
	sightings := seen(images...).Sightings
	if len(sightings) != historyLimit {
		t.Fatalf("%d sightings", len(sightings))
	}
	for i := 1; i < len(sightings); i++ {
		if gap := sightings[i].Seen.Sub(sightings[i-1].Seen); gap > 24*time.Hour {
			t.Fatalf("a gap of %s at %s", gap, sightings[i].Seen)
		}
	}
}

func failed(workload string, witness bool) Testimony {
	return Testimony{Workload: workload, Policy: "prod", Bars: map[string]Bar{"b": {At: start, Witness: witness}}}
}

func TestQuarantine(t *testing.T) {
	at := func(d time.Duration) map[string]directive.Origin {
		return map[string]directive.Origin{"b": {At: start.Add(d)}}
	}
	two := []Testimony{failed("web", true), failed("api", true)}
	for _, c := range []struct {
		name      string
		heard     []Testimony
		overrides directive.Overrides
		want      bool
	}{
		{"two witnesses", two, directive.Overrides{}, true},
		{"one witness, heard twice", []Testimony{failed("web", true), failed("web", true)}, directive.Overrides{}, false},
		{"one, and one that always fails", []Testimony{failed("web", true), failed("api", false)}, directive.Overrides{}, false},
		{"two, of whom one recants", append(slices.Clone(two), Testimony{Workload: "web"}), directive.Overrides{}, false},
		{"two, then a release", two, directive.Overrides{Released: at(time.Hour)}, false},
		{"a release, then two", two, directive.Overrides{Released: at(-time.Hour)}, true},
		{"a person", nil, directive.Overrides{Quarantined: at(0)}, true},
		{"a person, then a release", nil, directive.Overrides{Quarantined: at(0), Released: at(time.Hour)}, false},
	} {
		ledger := NewLedger(c.overrides)
		for _, testimony := range c.heard {
			ledger.Hear(testimony)
		}
		if _, got := ledger.Quarantines()["b"]; got != c.want {
			t.Errorf("%s: quarantined is %v", c.name, got)
		}
	}
}

func TestTheNewestProvedImageFallsBackWhenItFails(t *testing.T) {
	ledger, history := NewLedger(directive.Overrides{}), seen("a", "b", "c")
	ledger.Hear(Testimony{Workload: "web", Policy: "prod", Proved: []string{"a", "b"}})
	ledger.Hear(Testimony{Workload: "other", Policy: "staging", Proved: []string{"c"}})
	if got := ledger.NewestProved("prod", history); got != "b" {
		t.Errorf("got %q", got)
	}
	if ledger.Hear(failed("api", true)); ledger.NewestProved("prod", history) != "a" {
		t.Errorf("got %q after a failure", ledger.NewestProved("prod", history))
	}
}

func TestDailyProofsStillCoverALongMinimumAge(t *testing.T) {
	proofs, now := map[string]time.Time{}, start
	for day := range 400 {
		now = start.AddDate(0, 0, day)
		proofs[fmt.Sprint(day)] = now
		ForgetProofs(proofs, now)
	}
	eligibleAt := slices.ContainsFunc(inOrderOfTime(proofs, func(at time.Time) time.Time { return at }), func(s Sighting) bool {
		return now.Sub(s.Seen) >= 45*24*time.Hour && now.Sub(s.Seen) < 53*24*time.Hour
	})
	if len(proofs) != proofsKept || !eligibleAt {
		t.Errorf("%d proofs, none about 45 days old", len(proofs))
	}
}
