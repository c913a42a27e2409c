package page

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/wording"
)

// cardsDrawn is the most rollouts that get a view of their own.
const cardsDrawn = 40

type zoomView struct {
	Bursts []burstView
	// Cards are shown, MoreCards folded away, and Undrawn counts the rollouts that have none.
	Cards, MoreCards []card
	Undrawn          int
	// OtherBoots are boots outside any rollout that did not pass, or are held now.
	OtherBoots     []evidence
	MoreOtherBoots int
}

// burstView is rollouts that followed closely on each other.
type burstView struct {
	Anchor, Title, Tally string
	Chart                chart
}

// card is one rollout, minute by minute.
type card struct {
	*attempt
	Images, When, Started, Ended, Remedy string
	Chart                                chart
	Evidence                             []evidence
}

type evidence struct {
	Tone                           Tone
	Title, Reason, Remedy          string
	Instance, Module, Detail, Tail string
}

// zoom also gives each rollout its Anchor.
func (r Report) zoom(rollouts []*attempt, otherBoots []Boot) zoomView {
	const cardsShown, burstsDrawn, otherBootsShown = 4, 6, 10
	var view zoomView
	drawn, undrawn := firstOf(slices.SortedStableFunc(slices.Values(rollouts), byInterest), cardsDrawn)
	var cards []card
	for i, ro := range drawn {
		ro.Anchor = fmt.Sprintf("rollout-%d", i+1)
		cards = append(cards, r.card(ro))
	}
	view.Cards, view.MoreCards = firstOf(cards, cardsShown)
	view.Undrawn = len(undrawn)
	for _, burst := range slices.Backward(bursts(rollouts)) {
		if len(burst) > cardsShown && len(view.Bursts) < burstsDrawn {
			view.Bursts = append(view.Bursts, r.burst(burst, fmt.Sprintf("burst-%d", len(view.Bursts)+1)))
		}
	}
	for _, boot := range slices.Backward(otherBoots) {
		switch {
		case boot.tone() == Good:
		case len(view.OtherBoots) < otherBootsShown:
			view.OtherBoots = append(view.OtherBoots, r.evidence(boot, boot.Workload+", "+r.Words.Time(boot.From)+": "))
		default:
			view.MoreOtherBoots++
		}
	}
	return view
}

func bursts(rollouts []*attempt) [][]*attempt {
	var all [][]*attempt
	var until time.Time
	for _, ro := range rollouts {
		if len(all) == 0 || ro.From.Sub(until) > time.Hour {
			all = append(all, nil)
		}
		all[len(all)-1], until = append(all[len(all)-1], ro), fleet.Later(until, ro.Until)
	}
	return all
}

// burst names the rollouts that did not finish, and packs the rest into as few lanes as ran at once.
func (r Report) burst(rollouts []*attempt, anchor string) burstView {
	const mostNamed, roomy = 8, 12
	from := rollouts[0].From
	until := slices.MaxFunc(rollouts, func(a, b *attempt) int { return a.Until.Compare(b.Until) }).Until
	c := newChart(from.Truncate(time.Minute), until, r.Words)
	var packed []lane
	var free []time.Time
	var outcomes []string
	counts := map[string]int{}
	for _, ro := range rollouts {
		if counts[ro.Outcome]++; counts[ro.Outcome] == 1 {
			outcomes = append(outcomes, ro.Outcome)
		}
		bar := c.place(shape{Kind: "bar", Tone: ro.Tone, Text: ro.Workload, Tip: r.summary(ro), Link: ro.Anchor}, ro.From, ro.Until)
		ro.Anchor = cmp.Or(ro.Anchor, anchor)
		if (ro.Tone == Bad || ro.Tone == Warn) && len(c.Lanes) < mostNamed {
			bar.Text = ro.Outcome
			c.Lanes = append(c.Lanes, lane{Label: ro.Workload, Shapes: []shape{bar}})
			continue
		}
		at := slices.IndexFunc(free, func(since time.Time) bool { return !since.After(ro.From) })
		if at < 0 {
			at, free, packed = len(free), append(free, ro.Until), append(packed, lane{Class: "packed"})
		}
		free[at], packed[at].Shapes = ro.Until, append(packed[at].Shapes, bar)
	}
	for i := range packed {
		if len(packed) > roomy {
			packed[i].Class = "packed thin"
		}
	}
	if len(packed) > 0 {
		packed[0].Label = wording.Count(len(rollouts)-len(c.Lanes), "rollout")
	}
	c.Lanes = append(c.Lanes, packed...)
	for i, outcome := range outcomes {
		outcomes[i] = fmt.Sprintf("%d %s", counts[outcome], outcome)
	}
	title := fmt.Sprintf("%s: %s in %s", r.Words.Time(from), wording.Count(len(rollouts), "rollout"), Length(from, until))
	return burstView{anchor, title, strings.Join(outcomes, ", "), c}
}

func (r Report) card(ro *attempt) card {
	const mostEvidence = 3
	view := card{
		attempt: ro, Images: cmp.Or(r.Words.Names(ro.Old), "?") + " → " + cmp.Or(r.Words.Names(ro.New), "?"),
		When: r.Words.Time(ro.From) + " · " + Length(ro.From, ro.Until), Started: r.Words.Text(ro.Why), Chart: r.rolloutChart(ro),
	}
	if ro.End != nil {
		view.Ended, view.Remedy = r.Words.Text(ro.End.Reason), ro.End.Remedy
	}
	for _, boot := range ro.Boots {
		if boot.Verdict != nil && boot.tone() != Good && len(view.Evidence) < mostEvidence {
			view.Evidence = append(view.Evidence, r.evidence(boot, ""))
		}
	}
	return view
}

func (r Report) rolloutChart(ro *attempt) chart {
	const mostBootLanes = 12
	c := newChart(ro.From.Truncate(time.Minute), ro.Until, r.Words)
	add := func(label, note string, bar shape, from, until time.Time) {
		until = cmp.Or(until, r.Status.Now)
		bar.Kind, bar.Tip = "bar", fmt.Sprintf("%s: %s, from %s for %s", label, note, r.Words.Format(from, time.TimeOnly), Length(from, until))
		c.Lanes = append(c.Lanes, lane{Label: label, Note: note, Shapes: []shape{c.place(bar, from, until)}, begins: from})
	}
	if len(ro.Steps) == 0 {
		add("rollout", ro.Outcome, shape{Tone: Plain}, ro.From, ro.Until)
	}
	var settled time.Time
	for _, step := range ro.Steps {
		add(step.Label, r.Words.Text(step.Outcome), shape{Tone: Plain}, step.From, step.Until)
		settled = fleet.Later(settled, cmp.Or(step.Until, ro.Until))
	}
	if len(ro.Boots) > mostBootLanes {
		c.Lanes = append(c.Lanes, r.packedBoots(c, ro.Boots)...)
	} else {
		for _, boot := range ro.Boots {
			held := Length(boot.From, cmp.Or(boot.Until, r.Status.Now))
			add(endOf(r.Words.Name(boot.Instance)), boot.result(), shape{Tone: boot.tone(), Text: held}, boot.From, boot.Until)
		}
	}
	if ro.Tone == Good && !settled.IsZero() && ro.Until.Sub(settled) > time.Minute {
		add("verify and bake", ro.Outcome, shape{Tone: Plain, Text: Length(settled, ro.Until)}, settled, ro.Until)
	}
	slices.SortStableFunc(c.Lanes, func(a, b lane) int { return a.begins.Compare(b.begins) })
	return c
}

// endOf cuts a long name at its start, as instances differ at the end.
func endOf(name string) string {
	const fits = 21
	if runes := []rune(name); len(runes) > fits {
		return "…" + string(runes[len(runes)-fits+1:])
	}
	return name
}

// packedBoots gives one lane to all the boots that came out alike.
func (r Report) packedBoots(c chart, boots []Boot) []lane {
	var lanes []lane
	for _, boot := range boots {
		at := slices.IndexFunc(lanes, func(l lane) bool { return l.Note == boot.result() })
		if at < 0 {
			at, lanes = len(lanes), append(lanes, lane{Class: "packed", Note: boot.result(), begins: boot.From})
		}
		bar := shape{Kind: "bar", Tone: boot.tone(), Tip: r.Words.Name(boot.Instance)}
		lanes[at].Shapes = append(lanes[at].Shapes, c.place(bar, boot.From, cmp.Or(boot.Until, r.Status.Now)))
		lanes[at].Label = wording.Count(len(lanes[at].Shapes), "instance")
	}
	return lanes
}

func (r Report) evidence(boot Boot, prefix string) evidence {
	found := evidence{
		Tone: boot.tone(), Instance: boot.Instance,
		Title: fmt.Sprintf("%s%s on %s: %s", prefix, r.Words.Name(boot.Instance), r.Words.Name(boot.Image), boot.result()),
	}
	if v := boot.Verdict; v != nil {
		found.Reason, found.Remedy, found.Module, found.Detail, found.Tail = r.Words.Text(v.Reason), v.Remedy, v.Module, v.Detail, v.Tail
	}
	return found
}
