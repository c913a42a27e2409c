package page

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/amiroll/amiroll/internal/api"
	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/rollout"
	"github.com/amiroll/amiroll/internal/wording"
)

type timelineView struct {
	Period string
	Chart  chart
	// Outside lists the marks of the first lane, by their numbers; MoreOutside is folded away.
	Outside, MoreOutside []numbered
}

type numbered struct {
	Number     int
	When, Text string
}

// past is what happened to one workload.
type past struct {
	rollouts   []*attempt
	otherBoots []Boot
}

// A fleet larger than mostLanes has one lane for each policy, and lanesInTrouble more for its most urgent workloads.
const mostLanes, lanesInTrouble = 16, 3

func (r Report) timeline(found events) timelineView {
	until := r.horizon()
	view := timelineView{Period: r.Words.Format(r.From, "2 Jan") + " to " + r.Words.Format(until, "2 Jan 2006"), Chart: newChart(r.From, until, r.Words)}
	c := &view.Chart
	c.Now = percent(c.part(r.Status.Now))
	r.addMarks(&view, found.fruitless)

	pasts := map[string]past{}
	for _, ro := range found.rollouts {
		pasts[ro.Workload] = past{rollouts: append(pasts[ro.Workload].rollouts, ro)}
	}
	for _, boot := range found.otherBoots {
		if boot.Fate != NotHeld || boot.tone() != Good {
			pasts[boot.Workload] = past{pasts[boot.Workload].rollouts, append(pasts[boot.Workload].otherBoots, boot)}
		}
	}
	byPolicy, images := map[string][]rollout.Status{}, r.images()
	for _, w := range byUrgency(r.Status.Workloads) {
		byPolicy[w.Policy] = append(byPolicy[w.Policy], w)
	}
	for _, policy := range slices.Sorted(maps.Keys(byPolicy)) {
		workloads := byPolicy[policy]
		c.Lanes = append(c.Lanes, r.policyLane(*c, policy, workloads[0].NextWindow))
		single := len(workloads)
		if len(r.Status.Workloads) > mostLanes && single > lanesInTrouble {
			firstWell := slices.IndexFunc(workloads, func(w rollout.Status) bool { return !api.NeedsAttention(w) })
			if single = lanesInTrouble - 1; firstWell >= 0 {
				single = min(firstWell, lanesInTrouble)
			}
		}
		for _, w := range workloads[:single] {
			shapes := slices.Concat(r.imageStrip(*c, w, pasts[w.Name].rollouts, images), r.eventShapes(*c, []rollout.Status{w}, pasts))
			c.Lanes = append(c.Lanes, lane{Class: "workload", Label: w.Name, Tone: stateOf(w).Tone, Shapes: shapes})
		}
		if rest := workloads[single:]; len(rest) > 0 {
			label := wording.Count(len(rest), "workload")
			if single > 0 {
				label = fmt.Sprintf("%d more", len(rest))
			}
			strip := c.place(shape{Kind: "image"}, r.From, r.Status.Now)
			c.Lanes = append(c.Lanes, lane{Class: "workload rest", Label: label, Shapes: append([]shape{strip}, r.eventShapes(*c, rest, pasts)...)})
		}
	}
	return view
}

// horizon reaches past the next windows and forecasts, unless that would squeeze the past.
func (r Report) horizon() time.Time {
	now := r.Status.Now
	until, behind := now, now.Sub(r.From)
	reach := func(at *time.Time, ahead time.Duration) {
		if at != nil && at.Before(now.Add(ahead)) {
			until = fleet.Later(until, *at)
		}
	}
	for _, w := range r.Status.Workloads {
		reach(w.NextWindow, 3*behind/2)
		reach(w.Forecast, 3*behind/2)
		reach(w.Deadline, behind/2)
	}
	return fleet.Earlier(until.Add(until.Sub(r.From)/25), now.Add(LookAhead))
}

func (r Report) addMarks(view *timelineView, fruitless []api.Entry) {
	const listed = 12
	marks := slices.Clone(r.Marks)
	for _, entry := range r.History {
		switch entry.Kind {
		case api.EventRequest:
			text := "request: " + entry.Reason
			if origin := entry.Origin; origin != nil {
				text = fmt.Sprintf("%s asks to %s (%s)", cmp.Or(origin.By, "somebody"), entry.Reason, origin.Reason)
			}
			marks = append(marks, Mark{entry.At, text})
		case rollout.EventOutsideChange:
			marks = append(marks, Mark{entry.At, entry.Workload + ": " + entry.Reason})
		}
	}
	for _, entry := range fruitless {
		marks = append(marks, Mark{entry.At, entry.Workload + ": " + entry.Reason})
	}
	if len(marks) == 0 {
		return
	}
	slices.SortStableFunc(marks, func(a, b Mark) int { return a.At.Compare(b.At) })
	// Marks too close to tell apart share a number.
	const apart = 0.022
	c, row, last := &view.Chart, lane{Class: "outside", Label: "from outside"}, -1.0
	var all []numbered
	for _, mark := range marks {
		when, text := r.Words.Time(mark.At), r.Words.Text(mark.Text)
		if c.part(mark.At)-last > apart {
			last = c.part(mark.At)
			row.Shapes = append(row.Shapes, c.place(shape{Kind: "number", Text: fmt.Sprint(len(row.Shapes) + 1), Tip: when + ": " + text}, mark.At, mark.At))
		}
		all = append(all, numbered{len(row.Shapes), when, text})
	}
	c.Lanes = append(c.Lanes, row)
	view.Outside, view.MoreOutside = firstOf(all, listed)
}

func (r Report) policyLane(c chart, policy string, next *time.Time) lane {
	row := lane{Class: "policy", Label: cmp.Or(policy, "no policy")}
	schedule, known := r.Schedules[policy]
	if !known && next != nil && c.holds(*next) {
		row.Shapes = append(row.Shapes, c.place(shape{Kind: "window", Tip: "a window opens " + r.Words.Time(*next)}, *next, *next))
	}
	// Windows too close to tell apart are drawn as one.
	const apart = 0.002
	for rest := schedule.Windows; len(rest) > 0 && c.holds(rest[0].Opens); {
		opens, n := rest[0].Opens, 1
		for n < len(rest) && c.holds(rest[n].Opens) && c.part(rest[n].Opens)-c.part(opens) < apart {
			n++
		}
		tip := fmt.Sprintf("%s, %s to %s", wording.Count(n, "window"), r.Words.Time(opens), r.Words.Time(rest[n-1].Closes))
		row.Shapes = append(row.Shapes, c.place(shape{Kind: "window", Tip: tip}, opens, rest[n-1].Closes))
		rest = rest[n:]
	}
	for _, freeze := range schedule.Freezes {
		if c.holds(freeze.From) {
			text := "freeze"
			if freeze.Reason != "" {
				text += ": " + freeze.Reason
			}
			row.Shapes = append(row.Shapes, c.place(shape{Kind: "freeze", Text: text, Tip: text}, freeze.From, freeze.Until))
		}
	}
	return row
}

// imageStrip labels the time up to the end of each rollout with the images that it set out from, and the rest with what runs now.
// No image is drawn before it was made: until then, what the last rollout left stands in, if there was one.
func (r Report) imageStrip(c chart, w rollout.Status, rollouts []*attempt, images map[string]rollout.RunningImage) []shape {
	var changes []Mark
	var left []string
	from := r.From
	change := func(at time.Time, ids []string) {
		changes = append(slices.DeleteFunc(changes, func(m Mark) bool { return !m.At.Before(at) }), Mark{at, r.Words.Names(ids)})
	}
	label := func(ids []string, until time.Time) {
		change(from, left)
		ids = slices.SortedStableFunc(slices.Values(ids), func(a, b string) int { return images[a].Created.Compare(images[b].Created) })
		for i, id := range ids {
			change(fleet.Later(from, fleet.Earlier(images[id].Created, until)), ids[:i+1])
		}
	}
	for _, ro := range rollouts {
		label(ro.Old, ro.From)
		if from, left = ro.Until, ro.Old; ro.Tone == Good {
			left = ro.New
		}
	}
	var running []string
	for _, image := range w.Runs {
		running = append(running, image.ID)
	}
	if len(running) == 0 {
		left = nil
	}
	label(running, r.Status.Now)
	var strip []shape
	until := r.Status.Now
	for _, change := range slices.Backward(slices.CompactFunc(changes, func(a, b Mark) bool { return a.Text == b.Text })) {
		if change.Text != "" {
			strip = append(strip, c.place(shape{Kind: "image", Text: change.Text, Tip: change.Text}, change.At, until))
		}
		until = change.At
	}
	return strip
}

// eventShapes draws the worst last, so that it is on top where several workloads share a lane.
func (r Report) eventShapes(c chart, workloads []rollout.Status, pasts map[string]past) []shape {
	var shapes []shape
	for _, w := range workloads {
		if at := w.Forecast; at != nil && c.holds(*at) {
			shapes = append(shapes, c.place(shape{Kind: "forecast", Tone: Busy, Tip: w.Name + ": should be current by " + r.Words.Time(*at)}, *at, *at))
		}
		for _, boot := range pasts[w.Name].otherBoots {
			tip := fmt.Sprintf("%s: %s, %s", r.Words.Name(boot.Instance), boot.result(), r.Words.Time(boot.From))
			shapes = append(shapes, c.place(shape{Kind: "boot", Tone: boot.tone(), Tip: tip}, boot.From, boot.From))
		}
		for _, ro := range pasts[w.Name].rollouts {
			shapes = append(shapes, c.place(shape{Kind: "rollout", Tone: ro.Tone, Tip: r.summary(ro), Link: ro.Anchor}, ro.From, ro.Until))
		}
		if at := w.Deadline; at != nil && c.holds(*at) {
			tone := Plain
			if w.MissesDeadline {
				tone = Warn
			}
			shapes = append(shapes, c.place(shape{Kind: "deadline", Tone: tone, Tip: w.Name + ": deadline " + r.Words.Time(*at)}, *at, *at))
		}
	}
	slices.SortStableFunc(shapes, func(a, b shape) int { return worseFirst(b.Tone, a.Tone) })
	// Of shapes that would cover each other exactly, one is enough.
	seen := map[shape]bool{}
	return slices.DeleteFunc(shapes, func(s shape) bool {
		s.Tip, s.Link = "", ""
		repeat := seen[s]
		seen[s] = true
		return repeat
	})
}

func (r Report) summary(ro *attempt) string {
	return fmt.Sprintf("%s to %s: %s, %s, %s", ro.Workload, r.Words.Names(ro.New), ro.Outcome, r.Words.Time(ro.From), Length(ro.From, ro.Until))
}
