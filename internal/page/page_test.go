package page

import (
	"fmt"
	"html"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/amiroll/amiroll/internal/api"
	"github.com/amiroll/amiroll/internal/directive"
	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/rollout"
	"github.com/amiroll/amiroll/internal/window"
)

const oldImage, newImage = "ami-0aaaaaaaaaaaaaaaa", "ami-0bbbbbbbbbbbbbbbb"

var (
	now    = time.Date(2027, 1, 13, 12, 0, 0, 0, time.UTC)
	sunday = time.Date(2027, 1, 10, 1, 0, 0, 0, time.UTC)
)

func workload(name string, phase rollout.Phase, days int) rollout.Status {
	image := rollout.RunningImage{ID: fmt.Sprintf("ami-%017x", days), Name: fmt.Sprintf("aged-%d", days), Created: now.Add(-time.Duration(days) * day)}
	return rollout.Status{
		Name: name, Policy: "weekly", Phase: phase, Runs: []rollout.RunningImage{image}, ImageAgeDays: &days, NextWindow: new(sunday.Add(7 * day)),
	}
}

func event(name, kind string, minute int) api.Entry {
	return api.Entry{Event: rollout.Event{
		At: sunday.Add(time.Duration(minute) * time.Minute), Kind: kind, Workload: name, Policy: "weekly", From: []string{oldImage}, To: []string{newImage},
	}}
}

func live(workloads ...rollout.Status) Live {
	return Live{Source: Source{Install: "amiroll"}, Status: api.Status{Now: now, Workloads: workloads, Calendars: map[string]api.Calendar{
		"weekly": {Windows: []api.Window{{Cron: "0 2 ? * SUN *", Duration: "4h", Timezone: "Europe/Berlin"}}},
	}}}
}

func draw(t *testing.T, l Live) string {
	t.Helper()
	var out strings.Builder
	if err := Status(&out, l); err != nil {
		t.Fatal(err)
	}
	if broken := regexp.MustCompile(`ZgotmplZ|NaN|Inf%|"-[\d.]+%`).FindString(out.String()); broken != "" {
		t.Errorf("the page holds %q", broken)
	}
	return out.String()
}

var tag = regexp.MustCompile(`<[^>]*>`)

// reads wants the phrases in the page's text, in that order.
func reads(t *testing.T, drawn string, phrases ...string) {
	t.Helper()
	_, body, _ := strings.Cut(drawn, "<body>")
	text := strings.Join(strings.Fields(html.UnescapeString(tag.ReplaceAllString(body, " "))), " ")
	rest := text
	for _, phrase := range phrases {
		var found bool
		if _, rest, found = strings.Cut(rest, phrase); !found {
			t.Fatalf("no %q in its place in:\n%s", phrase, text)
		}
	}
}

func TestWhatNeedsAPersonComesFirstThenTheOldestImage(t *testing.T) {
	late, stuck := workload("late", rollout.Waiting, 20), workload("stuck", rollout.Blocked, 1)
	late.Overdue, late.Deadline = true, new(now.Add(-day))
	stuck.Reason, stuck.Remedy = "its image is a literal", "Use `a parameter`."
	drawn := draw(t, live(workload("fine", rollout.Current, 90), workload("young", rollout.Waiting, 5), workload("elder", rollout.Waiting, 9), late, stuck))
	reads(t, drawn, "2 of 5 workloads need attention",
		"blocked stuck", "its image is a literal Use a parameter", "overdue late", "missed deadline Tue 12 Jan", "behind elder", "behind young", "current fine",
		"Oldest image running", "90 days", "20 days", "9 days", "5 days", "1 day")
}

func TestAStaleStatusNeverReadsAsAllCurrent(t *testing.T) {
	l := live(workload("web", rollout.Current, 1))
	l.Status.Stale, l.Status.Problems = true, []fleet.Problem{{Reason: "the roller is silent"}}
	reads(t, draw(t, l), "This may be out of date", "the roller is silent", "Fleet")
}

func TestAnEmptyInstallSaysSo(t *testing.T) {
	reads(t, draw(t, live()), "No workloads", "No rollout in this period")
}

func TestWindowsAndForecastsAreDrawnInThePolicysZone(t *testing.T) {
	web := workload("web", rollout.Waiting, 9)
	web.Forecast = new(sunday.Add(7*day + 25*time.Minute))
	reads(t, draw(t, live(web)), "times are Europe/Berlin", "current by Sun 17 Jan",
		"Sun 3 Jan 02:00 to Sun 3 Jan 06:00", "Sun 10 Jan 02:00 to", "Sun 17 Jan 02:00 to", "web: should be current by Sun 17 Jan 02:25")
}

func TestACalendarThatCannotBeReadStillShowsTheNextWindow(t *testing.T) {
	l := live(workload("web", rollout.Waiting, 9))
	l.Status.Calendars["weekly"].Windows[0].Timezone = "Mars/Olympus"
	reads(t, draw(t, l), "times are UTC", "only the next window is drawn", "a window opens Sun 17 Jan 01:00")
}

func TestATenMinuteRolloutFillsItsOwnView(t *testing.T) {
	l := live(workload("web", rollout.RolledBack, 9))
	l.History = []api.Entry{event("web", rollout.EventRolledBack, 10), event("web", rollout.EventStarted, 0)}
	l.Status.Verdicts = map[string][]fleet.Verdict{"web": {{
		Instance: "i-0123456789abcdef0", Image: newImage, Launched: sunday.Add(time.Minute), Decided: sunday.Add(3 * time.Minute),
		Outcome: fleet.Failed, Held: true, Reason: "a script failed", Tail: "disk full",
	}}}
	drawn := draw(t, l)
	for _, want := range []string{`<a href="#rollout-1">`, `id="rollout-1"`, `<rect x="0.00%" width="100.00%"`, `<rect x="10.00%" width="20.00%"`} {
		if !strings.Contains(drawn, want) {
			t.Errorf("no %s", want)
		}
	}
	reads(t, drawn, "rolled back web "+oldImage+" → "+newImage, "Sun 10 Jan 02:00 · 10m", "failed, abandoned", "a script failed", "disk full")
}

func TestRolloutsArePiecedTogetherFromTheHistory(t *testing.T) {
	refused := event("web", rollout.EventStopped, 2)
	refused.From, refused.To, refused.Origin = nil, nil, &directive.Origin{ID: "a"}
	started, finished := event("web", rollout.EventStarted, 0), event("web", rollout.EventFinished, 9)
	failure, again := event("web", rollout.EventFailed, 4), event("web", rollout.EventStarted, 5)
	for name, c := range map[string]struct {
		phase   rollout.Phase
		history []api.Entry
		want    string
	}{
		"a refused request stops nothing": {rollout.Current, []api.Entry{started, refused, finished}, "finished 9m"},
		"a start supersedes":              {rollout.Current, []api.Entry{started, again, finished}, "superseded 5m, finished 4m"},
		"a failure stays one":             {rollout.Current, []api.Entry{started, failure, again, finished}, "failed 4m, finished 4m"},
		"a stuck rollback completes":      {rollout.RolledBack, []api.Entry{started, failure, event("web", rollout.EventRolledBack, 8)}, "rolled back 8m"},
		"the start is too long ago":       {rollout.Current, []api.Entry{finished}, "finished 0s"},
		"under way":                       {rollout.Baking, []api.Entry{started}, "baking 3d11h"},
		"the end was never written":       {rollout.Current, []api.Entry{started}, "no end recorded 0s"},
	} {
		var got []string
		for _, ro := range (Report{Status: live(workload("web", c.phase, 1)).Status, History: c.history}).events().rollouts {
			got = append(got, ro.Outcome+" "+Length(ro.From, ro.Until))
		}
		if strings.Join(got, ", ") != c.want {
			t.Errorf("%s: got %q", name, got)
		}
	}
}

func largeFleet(size int) Live {
	l := live()
	for i := range size {
		name, phase, end := fmt.Sprintf("s%04d", i), rollout.Current, rollout.EventFinished
		if i == 137 {
			phase, end = rollout.RolledBack, rollout.EventRolledBack
		}
		l.Status.Workloads = append(l.Status.Workloads, workload(name, phase, 3))
		l.History = append(l.History, event(name, rollout.EventStarted, i/5*4), event(name, end, i/5*4+4))
	}
	return l
}

func TestTwoHundredWorkloadsShareRowsAndTheOddOneStandsOut(t *testing.T) {
	drawn := draw(t, largeFleet(200))
	reads(t, drawn, "1 of 200 workloads needs attention", "rolled back s0137", "current 199 workloads", "s0000, s0001", "s0199",
		"Timeline", "s0137", "199 more", "200 rollouts in 2h40m 199 finished, 1 rolled back", "rolled back s0137", "160 further rollouts")
	if rows, lanes := strings.Count(drawn, "<tr>"), strings.Count(drawn, `class="lane workload`); rows != 3 || lanes != 2 {
		t.Errorf("%d rows and %d lanes", rows, lanes)
	}
	for _, link := range regexp.MustCompile(`href="#([^"]*)"`).FindAllStringSubmatch(drawn, -1) {
		if !strings.Contains(drawn, `id="`+link[1]+`"`) {
			t.Errorf("%s leads nowhere", link[0])
		}
	}
	if drawn != draw(t, largeFleet(200)) {
		t.Error("the same answers gave two pages")
	}
}

func TestVerdictsAreWantedForTroubleFirstAndOnlyOfWorkloadsThatExist(t *testing.T) {
	l := largeFleet(200)
	l.History = append(l.History, event("gone", rollout.EventFailed, 1))
	if wanted := WantsVerdicts(l); len(wanted) != cardsDrawn || wanted[0] != "s0137" || slices.Contains(wanted, "gone") {
		t.Errorf("got %v", wanted)
	}
}

func hostileInstall(text string) Live {
	w := workload(text, rollout.Blocked, 3)
	w.Policy, w.Reason, w.Remedy, w.Runs[0].Name = text, text, "`"+text+"`", text
	w.Warnings, w.Forecast, w.Deadline = []fleet.Problem{{Reason: text, Remedy: text}}, new(now.Add(day)), new(now.Add(day))
	origin := directive.Origin{ID: text, By: text, Reason: text}
	l := live(w)
	l.Install, l.Status.Version, l.Status.Problems = text, text, w.Warnings
	l.Status.Quarantines = []api.Quarantine{{Image: text, Reason: text, Remedy: text}}
	l.Status.Pauses, l.Status.Bypasses = []directive.Pause{{Origin: origin}}, []directive.Bypass{{Origin: origin}}
	l.Status.Calendars = map[string]api.Calendar{text: {Freezes: []window.Freeze{{From: sunday, Until: now, Reason: text}}}}
	for minute, kind := range []string{rollout.EventStarted, api.EventRequest, rollout.EventOutsideChange, rollout.EventFailed} {
		entry := event(text, kind, 3*minute)
		entry.Policy, entry.Reason, entry.Remedy, entry.From, entry.To, entry.Origin = text, text, text, []string{text}, []string{text}, &origin
		l.History = append(l.History, entry)
	}
	l.Status.Verdicts = map[string][]fleet.Verdict{}
	for _, at := range []time.Time{sunday.Add(time.Minute), now} {
		l.Status.Verdicts[text] = append(l.Status.Verdicts[text], fleet.Verdict{
			Instance: text, Image: text, Launched: at, Decided: at, Outcome: fleet.Outcome(text), Held: true,
			Reason: text, Remedy: text, Module: text, Detail: text, Tail: text,
		})
	}
	return l
}

func TestHostileTextAddsNoMarkupAndSteersNothing(t *testing.T) {
	const hostile = `"'></title></style></svg></pre><script>alert(1)</script><img src=//x onerror=y>{{.}}&amp;` + "\x1b[2J\u202e\r\x00\xff!"
	drawn := draw(t, hostileInstall(hostile))
	markup := func(drawn string) []string {
		return tag.FindAllString(regexp.MustCompile(`title="[^"]*"`).ReplaceAllString(drawn, "title"), -1)
	}
	if !slices.Equal(markup(drawn), markup(draw(t, hostileInstall("tame")))) {
		t.Error("the text changed the markup")
	}
	if strings.ContainsAny(drawn, "\x1b\u202e\r\x00") || strings.Contains(drawn, "\xff") {
		t.Error("a control character got through")
	}
	reads(t, drawn, `<script>alert(1)</script><img src=//x onerror=y>{{.}}&amp;\x1b[2J\u202e\r`)
}

func TestThePageLoadsNothing(t *testing.T) {
	drawn := draw(t, hostileInstall("tame"))
	if found := regexp.MustCompile(`https?:|src=|url\(|@import|<script|<link|href="[^#]`).FindString(drawn); found != "" {
		t.Errorf("found %q", found)
	}
}

func TestWordsKeepIDsApartAndUseAZoneOnlyIfAllShareIt(t *testing.T) {
	calendar := func(zone string) window.Calendar {
		read, err := calendarOf(api.Calendar{Windows: []api.Window{{Cron: "0 2 * * ? *", Duration: "1h", Timezone: zone}}})
		if err != nil {
			t.Fatal(err)
		}
		return read
	}
	const text = oldImage + " to " + newImage + " at 2027-01-10T01:00:00Z"
	tokyo, lima := calendar("Asia/Tokyo"), calendar("America/Lima")
	if got := NewWords([]window.Calendar{tokyo, tokyo}, map[string]string{oldImage: "a"}).Text(text); got != "a to "+newImage+" at Sun 10 Jan 10:00" {
		t.Errorf("got %q", got)
	}
	if got := NewWords([]window.Calendar{tokyo, lima}, map[string]string{oldImage: "a", newImage: "a"}).Text(text); got != oldImage+" to "+newImage+" at Sun 10 Jan 01:00" {
		t.Errorf("got %q", got)
	}
}

func TestWindowsThatTouchAreOneOpening(t *testing.T) {
	always, err := calendarOf(api.Calendar{Windows: []api.Window{{Cron: "0 * * * ? *", Duration: "1h"}}})
	if err != nil {
		t.Fatal(err)
	}
	from := sunday.Add(time.Minute)
	if got := (Schedule{}).With(always, from, now).Windows; !slices.Equal(got, []window.Opening{{Opens: from, Closes: now}}) {
		t.Errorf("got %v", got)
	}
}
