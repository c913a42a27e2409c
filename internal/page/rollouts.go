package page

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/amiroll/amiroll/internal/api"
	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/rollout"
)

// attempt is one rollout, pieced together from the history.
type attempt struct {
	Workload, Policy string
	From, Until      time.Time
	// Old is what it set out from, and New what it aimed at.
	Old, New []string
	// Why is the reason for its start, and End its last entry, if it has one.
	Why     string
	End     *api.Entry
	Outcome string
	Tone    Tone
	Boots   []Boot
	Steps   []Step
	// Standing is what status says of it, while it is under way.
	Standing string
	// Anchor leads to its zoomed view.
	Anchor string
}

var endings = map[string]Tone{
	rollout.EventFinished: Good, rollout.EventStopped: Warn, rollout.EventRolledBack: Bad, rollout.EventFailed: Bad,
}

// events is the history, sorted out. Each list is oldest first.
type events struct {
	rollouts []*attempt
	// otherBoots are the boots that fall in no rollout, and fruitless the requests that led to none.
	otherBoots []Boot
	fruitless  []api.Entry
}

func (r Report) events() (found events) {
	var all []*attempt
	open := map[string]*attempt{}
	for _, entry := range slices.SortedStableFunc(slices.Values(r.History), inOrder) {
		running := open[entry.Workload]
		tone, ends := endings[entry.Kind]
		switch {
		case entry.Kind == rollout.EventStarted:
			if running != nil && running.End == nil {
				running.Until, running.Outcome, running.Tone = entry.At, "superseded", Plain
			}
			running = &attempt{Workload: entry.Workload, Policy: entry.Policy, From: entry.At, Old: entry.From, New: entry.To, Why: entry.Reason}
			open[entry.Workload], all = running, append(all, running)
		case entry.Kind == rollout.EventStopped && entry.Origin != nil && len(entry.To) == 0:
			// A request that was refused or expired: it started nothing, and stops nothing.
			found.fruitless = append(found.fruitless, entry)
		case ends:
			if running == nil {
				running = unstarted(entry)
				all = append(all, running)
			}
			running.Until, running.End, running.Outcome, running.Tone = entry.At, &entry, spaced(entry.Kind), tone
			// A rollback that has failed may still be completed.
			if open[entry.Workload] = running; entry.Kind != rollout.EventFailed {
				delete(open, entry.Workload)
			}
		}
	}
	maps.DeleteFunc(open, func(_ string, running *attempt) bool { return running.End != nil })
	for _, running := range open {
		running.Until, running.Outcome, running.Tone = running.From, "no end recorded", Warn
	}
	for _, workload := range r.Status.Workloads {
		if running := open[workload.Name]; running != nil && api.UrgencyOf(workload) == api.Rolling {
			running.Until, running.Outcome, running.Tone = fleet.Later(r.Status.Now, running.From), spaced(string(workload.Phase)), Busy
			running.Standing = strings.Join(append([]string{r.Words.Text(workload.Reason)}, progressOf(workload)...), "; ")
		}
	}
	found.rollouts, found.otherBoots = all, r.assignBoots(all)
	return found
}

func inOrder(a, b api.Entry) int { return cmp.Or(a.At.Compare(b.At), cmp.Compare(a.ID, b.ID)) }

// unstarted stands in for a rollout of which the history holds only the end.
func unstarted(end api.Entry) *attempt {
	ro := &attempt{Workload: end.Workload, Policy: end.Policy, From: end.At, Old: end.From, New: end.To, Why: "its start is not in the period shown"}
	if end.Kind == rollout.EventRolledBack {
		ro.Old, ro.New = ro.New, ro.Old
	}
	return ro
}

// assignBoots gives each rollout the boots and steps that began during it, and returns the other boots.
func (r Report) assignBoots(all []*attempt) (otherBoots []Boot) {
	byWorkload := map[string][]*attempt{}
	for _, ro := range all {
		byWorkload[ro.Workload] = append(byWorkload[ro.Workload], ro)
	}
	during := func(workload string, at time.Time) *attempt {
		for _, ro := range slices.Backward(byWorkload[workload]) {
			if !at.Before(ro.From) && !at.After(ro.Until) {
				return ro
			}
		}
		return nil
	}
	for _, boot := range slices.SortedStableFunc(slices.Values(r.Boots), func(a, b Boot) int { return a.From.Compare(b.From) }) {
		if ro := during(boot.Workload, boot.From); ro != nil {
			ro.Boots = append(ro.Boots, boot)
		} else {
			otherBoots = append(otherBoots, boot)
		}
	}
	for _, step := range r.Steps {
		if ro := during(step.Workload, step.From); ro != nil {
			ro.Steps = append(ro.Steps, step)
		}
	}
	return otherBoots
}

var toneOrder = []Tone{Bad, Warn, Busy, Plain, Good}

func worseFirst(a, b Tone) int { return slices.Index(toneOrder, a) - slices.Index(toneOrder, b) }

// byInterest puts trouble first, then the newest.
func byInterest(a, b *attempt) int {
	return cmp.Or(worseFirst(a.Tone, b.Tone), b.From.Compare(a.From))
}

func (b Boot) tone() Tone {
	switch {
	case b.Fate == Abandoned, b.Verdict != nil && b.Verdict.Refused():
		return Bad
	case b.Fate == Held:
		return Busy
	case b.Fate == Terminated:
		return Plain
	case b.Verdict == nil, !b.Verdict.Good():
		return Warn
	}
	return Good
}

// result is such as "failed, abandoned".
func (b Boot) result() string {
	if b.Verdict == nil {
		if b.Fate == Admitted || b.Fate == Abandoned {
			return string(b.Fate) + " with no verdict"
		}
		return string(b.Fate)
	}
	return spaced(string(b.Verdict.Outcome)) + ", " + string(b.Fate)
}
