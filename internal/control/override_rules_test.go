package control

import (
	"fmt"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/amiroll/amiroll/internal/api"
	"github.com/amiroll/amiroll/internal/directive"
)

var start = time.Date(2027, 1, 4, 9, 0, 0, 0, time.UTC)

func someOf(t *rapid.T, names ...string) []string {
	return rapid.SliceOfNDistinct(rapid.SampledFrom(names), 0, len(names), rapid.ID).Draw(t, "names")
}

func TestPruningNeverChangesWhoIsPausedOrBypassed(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var whole, tidied directive.Overrides
		now := start
		for i := range rapid.IntRange(1, 10).Draw(t, "changes") {
			selector := directive.Selector{Stacks: someOf(t, "a", "b"), Groups: someOf(t, "g", "h"), Policies: someOf(t, "p", "q"), Aliases: someOf(t, "x", "y")}
			selector.All = selector.Empty()
			asked := api.Request{
				Action: rapid.SampledFrom([]string{"pause", "resume", "bypass"}).Draw(t, "action"),
				For:    rapid.SampledFrom([]string{"", "1h", "24h"}).Draw(t, "for"),
			}
			e := entry{Origin: directive.Origin{ID: fmt.Sprint(i), At: now}, Request: asked, Selector: selector}
			applyOverride(&whole, e)
			applyOverride(&tidied, e)
			now = now.Add(time.Duration(rapid.IntRange(1, 200).Draw(t, "minutes")) * time.Minute)
			pruneOverrides(&tidied, now)
		}
		for range 30 {
			subject := directive.Subject{
				Stack: rapid.SampledFrom([]string{"", "a", "b"}).Draw(t, "stack"), Groups: someOf(t, "g", "h"),
				Policy: rapid.SampledFrom([]string{"p", "q", "r"}).Draw(t, "policy"), Aliases: someOf(t, "x", "y"),
			}
			decide := func(s directive.Overrides) [2]bool {
				_, paused := s.At(now).Paused(subject)
				_, bypassed := s.Bypassed(subject, now)
				return [2]bool{paused, bypassed}
			}
			if got, want := decide(tidied), decide(whole); got != want {
				t.Fatalf("%+v: got %v, want %v", subject, got, want)
			}
		}
	})
}

func TestAYearOfOverridesLeavesLittleBehind(t *testing.T) {
	var overrides directive.Overrides
	for day := range 365 {
		for hour, action := range []string{"pause", "bypass", "resume"} {
			at := start.Add(time.Duration(24*day+hour) * time.Hour)
			selector := directive.Selector{Stacks: []string{fmt.Sprint("web", day)}}
			applyOverride(&overrides, entry{Origin: directive.Origin{ID: at.String(), At: at}, Request: api.Request{Action: action, For: "1h"}, Selector: selector})
			pruneOverrides(&overrides, at)
		}
	}
	if kept := len(overrides.Pauses) + len(overrides.Bypasses); kept > 2 {
		t.Errorf("%d entries are left: %+v", kept, overrides)
	}
}

func TestALateRepeatNeverOverrulesWhatCameAfterIt(t *testing.T) {
	const image = "ami-0bbbbbbbbbbbbbbbb"
	change := func(action string, minute time.Duration) entry {
		return entry{Origin: directive.Origin{ID: action, At: start.Add(minute * time.Minute)}, Request: api.Request{Action: action, Image: image}}
	}
	for _, order := range [][2]string{{"quarantine", "release"}, {"release", "quarantine"}} {
		var overrides directive.Overrides
		for _, e := range []entry{change(order[0], 0), change(order[1], 1), change(order[0], 0)} {
			applyOverride(&overrides, e)
		}
		if _, quarantined := overrides.Quarantined[image]; quarantined != (order[1] == "quarantine") {
			t.Errorf("after %v: %+v", order, overrides)
		}
	}
}
