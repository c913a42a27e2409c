package trust

import (
	"encoding/json"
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
		now := start.Add(time.Duration(hour) * time.Hour)
		history = history.Observe(image, now).Thinned(func(image string) bool { return image == "101" }, now)
	}
	return history
}

func TestGoingBackWithdrawsWhatWasLeft(t *testing.T) {
	for _, c := range []struct{ moves, withdrawn []string }{
		{[]string{"a", "b", "c"}, nil},
		{[]string{"a", "b", "c", "a"}, []string{"b", "c"}},
		{[]string{"a", "b", "a", "c"}, []string{"b"}},
		{[]string{"a", "b", "c", "a", "b"}, []string{"c"}},
		{[]string{"a", "b", "c", "a", "c"}, nil},
		{[]string{"a", "b", "a", "c", "a", "c"}, []string{"b"}},
	} {
		history := seen(c.moves...)
		withdrawn := slices.DeleteFunc([]string{"a", "b", "c"}, func(image string) bool { return !history.Withdrawn(image) })
		if !slices.Equal(withdrawn, c.withdrawn) {
			t.Errorf("after %v: withdrawn %v, want %v", c.moves, withdrawn, c.withdrawn)
		}
	}
}

func TestOnlyGoingBackForLongRecallsAnImage(t *testing.T) {
	back := seen("a", "b", "a")
	soon, later := back.Moved.Add(10*time.Minute), back.Moved.Add(SlipTime)
	if early, late := back.Observe("a", soon).Recalled("b"), back.Observe("a", later).Recalled("b"); early || !late {
		t.Errorf("recalled soon: %t, and later: %t", early, late)
	}
	if slipped := back.Observe("c", soon); slipped.Recalled("b") || !slipped.Withdrawn("b") {
		t.Errorf("after a slip: %+v", slipped)
	}
	if meant := back.Observe("a", later).Observe("c", later); !meant.Recalled("b") {
		t.Errorf("after a long time back: %+v", meant)
	}
}

func TestAnAliasThatWasNotSeenToStayBackRecallsNothing(t *testing.T) {
	back := seen("a", "b", "a")
	if later := back.Moved.Add(SlipTime); back.Observe("c", later).Recalled("b") {
		t.Error("b is recalled")
	}
}

func TestSlippingBackInTwoStepsRecallsNothing(t *testing.T) {
	back := seen("a", "b", "c", "b", "a")
	soon, later := back.Moved.Add(10*time.Minute), back.Moved.Add(SlipTime)
	if corrected := back.Observe("c", soon); corrected.Recalled("b") || corrected.Recalled("c") {
		t.Errorf("after a slip: %+v", corrected)
	}
	if meant := back.Observe("a", later).Observe("c", later); !meant.Recalled("b") {
		t.Errorf("after a long time back: %+v", meant)
	}
}

func TestWhatTheFirstReleaseWithdrewStaysRecalled(t *testing.T) {
	var history History
	stored := `{"sightings":[{"image":"a"},{"image":"b","withdrawn":true},{"image":"c","withdrawn":true}],"present":"a"}`
	if err := json.Unmarshal([]byte(stored), &history); err != nil {
		t.Fatal(err)
	}
	if history = history.Observe("c", start); !history.Recalled("b") || history.Withdrawn("c") {
		t.Errorf("got %+v", history)
	}
}

func TestAStaleReadWithdrawsNothing(t *testing.T) {
	history := seen("a", "b")
	if after := history.Observe("a", history.Moved.Add(5*time.Second)); after.Present != "b" || after.Withdrawn("b") {
		t.Errorf("got %+v", after)
	}
}

func TestAWithdrawnImageNeverMadeAnyoneLate(t *testing.T) {
	if got := seen("a", "b", "a", "a", "c").Superseded("a"); !got.Equal(start.Add(4 * time.Hour)) {
		t.Errorf("superseded at %s", got)
	}
}

func TestASlipToTheRunningImageDoesNotRestartItsClock(t *testing.T) {
	if got := seen("a", "b", "a", "c").Superseded("a"); !got.Equal(start.Add(time.Hour)) {
		t.Errorf("superseded at %s", got)
	}
}

func TestAnImageThatHadSlippedIsRecalledOnceTheAliasStaysBehindIt(t *testing.T) {
	if seen("a", "b", "a", "c", "a").Recalled("b") || !seen("a", "b", "a", "c", "a", "a").Recalled("b") {
		t.Error("b must count as recalled once the alias has stayed on a, and not before")
	}
}

func TestANewImageDoesNotRestartTheClockOfAWithdrawnOne(t *testing.T) {
	if got := seen("a", "b", "a", "c").Superseded("b"); !got.Equal(start.Add(2 * time.Hour)) {
		t.Errorf("superseded at %s", got)
	}
}

func TestASlipPastAnImageDoesNotRestartItsClock(t *testing.T) {
	if got := seen("a", "b", "c", "a").Superseded("b"); !got.Equal(start.Add(2 * time.Hour)) {
		t.Errorf("superseded at %s", got)
	}
	if got := seen("a", "b", "c", "b", "a").Superseded("b"); !got.Equal(start.Add(4 * time.Hour)) {
		t.Errorf("having been named again, it was superseded at %s", got)
	}
}

func TestABusyAliasKeepsImagesOfEveryAge(t *testing.T) {
	images := make([]string, 24*60)
	for i := range images {
		images[i] = fmt.Sprint(i)
	}
	history := seen(images...)
	sightings := history.Sightings
	if len(sightings) != sightingsKept+2 {
		t.Fatalf("%d sightings", len(sightings))
	}
	if got := history.Superseded("101"); !got.Equal(start.Add(102 * time.Hour)) {
		t.Errorf("the image in use was superseded at %s", got)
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

func proved(workload, policy string, images ...string) Testimony {
	testimony := Testimony{Workload: workload, Policy: policy, Proved: map[string]time.Time{}}
	for hour, image := range images {
		testimony.Proved[image] = start.Add(time.Duration(hour) * time.Hour)
	}
	return testimony
}

func TestPublishingGoesBackOnlyFromAnImageThatIsNoLongerWanted(t *testing.T) {
	abc, ab := seen("a", "b", "c"), proved("web", "prod", "a", "b")
	for _, c := range []struct {
		name            string
		history         History
		heard           []Testimony
		published, want string
	}{
		{"the newest proved in the policy", abc, []Testimony{ab, proved("other", "staging", "c")}, "a", "b"},
		{"nothing proved", abc, nil, "x", "x"},
		{"a first value that the alias never named", abc, []Testimony{ab}, "x", "b"},
		{"a failure", abc, []Testimony{ab, failed("api", true)}, "b", "a"},
		{"a proof that has gone with its workload", abc, []Testimony{proved("web", "prod", "a")}, "b", "b"},
		{"an image thinned out of the history", seen("a", "c"), []Testimony{ab}, "b", "b"},
		{"and one proved after it", seen("a", "c"), []Testimony{proved("web", "prod", "a", "b", "c")}, "b", "c"},
		{"an alias that went back an hour ago", seen("a", "b", "a", "a"), []Testimony{ab}, "b", "a"},
		{"an alias that has only just gone back", seen("a", "c", "b", "a"), []Testimony{ab}, "b", "b"},
	} {
		ledger := NewLedger(directive.Overrides{})
		for _, testimony := range c.heard {
			ledger.Hear(testimony)
		}
		if got := ledger.ToPublish("prod", c.history, c.published); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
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
