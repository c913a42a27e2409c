package reads_test

import (
	"slices"
	"testing"
	"time"

	"github.com/amiroll/amiroll/internal/sandbox/reads"
	"github.com/amiroll/amiroll/internal/sandbox/sim"
)

func listing(items ...uint64) reads.Listing[uint64] {
	return reads.Listing[uint64]{Items: items, Key: func(n uint64) uint64 { return n }, Size: 3}
}

func TestShortPagesStillListEverythingOnce(t *testing.T) {
	all, sawEmpty := []uint64{1, 2, 3, 5, 8, 13, 21}, false
	for seed := range uint64(20) {
		w := sim.New(time.Time{}, seed)
		w.ShortPages = 1
		l, got := listing(all...), []uint64(nil)
		for more := true; more; more = l.Token != nil {
			page, next, err := l.Page(w)
			if err != nil || len(page) == 3 {
				t.Fatalf("page %v, error %v; want a short page", page, err)
			}
			got, l.Token, sawEmpty = append(got, page...), next, sawEmpty || len(page) == 0
		}
		if !slices.Equal(got, all) {
			t.Errorf("seed %d listed %v", seed, got)
		}
	}
	if !sawEmpty {
		t.Error("no page was empty")
	}
}

func TestPagesByPositionLoseNothingThoughLaterOnesAreEmpty(t *testing.T) {
	w := sim.New(time.Time{}, 1)
	w.ShortPages = 0.9
	l := reads.Listing[rune]{Items: []rune("a listing that takes more than thirty-six positions"), Size: 2, EmptyPages: true}
	var got []rune
	sawEmpty := false
	for more := true; more; more = l.Token != nil {
		page, next, err := l.PageByPosition(w)
		if err != nil {
			t.Fatal(err)
		}
		got, l.Token, sawEmpty = append(got, page...), next, sawEmpty || len(got) > 0 && len(page) == 0
	}
	if !slices.Equal(got, l.Items) || !sawEmpty {
		t.Errorf("listed %q; a later page was empty: %v", string(got), sawEmpty)
	}
}

func TestADeletionBetweenPagesHidesNothingElse(t *testing.T) {
	w := sim.New(time.Time{}, 1)
	_, next, _ := listing(1, 2, 3, 4, 5).Page(w)
	shorter := listing(2, 3, 4, 5)
	shorter.Token = next
	if page, _, _ := shorter.Page(w); !slices.Equal(page, []uint64{4, 5}) {
		t.Errorf("second page is %v", page)
	}
	shorter.Token = new("not a token")
	if _, _, err := shorter.Page(w); err == nil {
		t.Error("a made-up token was taken")
	}
}

func TestAStaleReadLagsOnlyAFewSeconds(t *testing.T) {
	w := sim.New(time.Time{}, 1)
	var past reads.Past[string]
	past.Keep(w, "old")
	if got := past.At(reads.AsOf(w), "new"); got != "new" {
		t.Errorf("a fresh read gave %q", got)
	}
	w.StaleReads = 1
	if got := past.At(reads.AsOf(w), "new"); got != "old" {
		t.Errorf("a stale read gave %q", got)
	}
	w.RunUntil(w.Now().Add(5 * time.Second))
	if got := past.At(reads.AsOf(w), "new"); got != "new" {
		t.Errorf("a later stale read gave %q", got)
	}
}
