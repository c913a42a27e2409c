package story

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/page"
	"github.com/amiroll/amiroll/internal/sandbox/compute"
)

// tellInstance keeps to two lines for a new instance: its launch and hold, and its verdict with what followed.
func (t *teller) tellInstance(at time.Time, fact any) bool {
	switch f := fact.(type) {
	case compute.InstanceLaunched:
		text := "launches on " + f.Image
		if f.Warm {
			text += " into the warm pool"
		}
		if f.Why != compute.Refreshing {
			text += " (" + string(f.Why) + ")"
		}
		t.sayOf(f.Subject, Line{At: at, Text: text, several: "instances launch on " + f.Image, detail: f.Why == compute.Refreshing})
	case compute.InstanceHeld:
		t.tellHeld(at, f)
	case compute.HookAnswered:
		t.tellAnswer(at, f)
	case compute.InstanceInService:
		if !t.complete(f.Instance, at, fmt.Sprintf("; %d in service", f.InService)) {
			text := fmt.Sprintf("enters service; %d in service", f.InService)
			t.sayOf(f.Subject, Line{At: at, Text: text, several: "instances on " + f.Image + " enter service"})
		}
	case compute.InstanceTerminated:
		t.tellTerminated(at, f)
	case compute.InstanceWarmed:
		t.sayOf(f.Subject, Line{At: at, Text: "rests in the warm pool", detail: true})
	default:
		return false
	}
	return true
}

func (t *teller) sayOf(s compute.Subject, line Line) {
	line.Who, line.Text = t.label(s.Where), s.Instance+" "+line.Text
	t.lineOf[s.Instance] = len(t.lines)
	t.say(line)
}

// complete adds to the latest line about an instance, if that is recent and has not been added to.
func (t *teller) complete(instance string, at time.Time, more string) bool {
	const recent = 30 * time.Second
	i, found := t.lineOf[instance]
	if !found || at.Sub(t.lines[i].At) > recent {
		return false
	}
	t.lines[i].Text += more
	delete(t.lineOf, instance)
	return true
}

func (t *teller) tellHeld(at time.Time, f compute.InstanceHeld) {
	if f.Hook.Name != fleet.HookName {
		t.sayOf(f.Subject, Line{At: at, Text: "is held by the hook " + f.Hook.Name, detail: true})
		return
	}
	t.holds[f.Instance] = len(t.page.Boots)
	t.page.Boots = append(t.page.Boots, page.Boot{Workload: t.workload(f.Where), Instance: f.Instance, Image: f.Image, From: at, Fate: page.Held})
	if !t.complete(f.Instance, at, "; the gate holds it") {
		t.sayOf(f.Subject, Line{At: at, Text: "is held by the gate", detail: true})
	}
}

// endHold returns nil if the gate was not holding the instance.
func (t *teller) endHold(instance string, at time.Time, fate page.Fate) *page.Boot {
	i, held := t.holds[instance]
	if !held {
		return nil
	}
	delete(t.holds, instance)
	boot := &t.page.Boots[i]
	boot.Until, boot.Fate = at, fate
	return boot
}

func (t *teller) tellAnswer(at time.Time, f compute.HookAnswered) {
	fate, tone := page.Admitted, page.Good
	if f.Result != "CONTINUE" {
		fate, tone = page.Abandoned, page.Bad
	}
	if f.Hook.Name != fleet.HookName {
		t.sayOf(f.Subject, Line{At: at, Text: fmt.Sprintf("gets %s from the hook %s", f.Result, f.Hook.Name), detail: true})
		return
	}
	boot := t.endHold(f.Instance, at, fate)
	if boot == nil {
		return
	}
	finding, cause := "left the gate", ""
	if f.How == compute.Completed {
		boot.Verdict = t.records.verdictOn(f.Instance, boot.From, at)
	} else {
		finding, cause = "got no answer", " (the hook's default: "+string(f.How)+")"
	}
	if boot.Verdict != nil {
		finding, cause = findingOf(*boot.Verdict)
	}
	if tone == page.Good && cause != "" {
		tone = page.Warn
	}
	t.sayOf(f.Subject, Line{
		At: at, Tone: tone, Text: fmt.Sprintf("%s after %s%s: %s", finding, page.Length(boot.From, at), cause, fate),
		several: fmt.Sprintf("instances on %s are %s; each %s%s", f.Image, fate, finding, cause),
	})
}

// findingOf gives the cause of anything but a plain pass.
func findingOf(verdict fleet.Verdict) (finding, cause string) {
	switch finding = strings.ReplaceAll(string(verdict.Outcome), "-", " "); verdict.Outcome {
	case fleet.Passed:
		return "passed its boot check", ""
	case fleet.Failed:
		finding = "failed its boot check"
	case fleet.Degraded, fleet.Unreachable, fleet.Unsupported:
		finding = "was " + finding
	}
	return finding, " (" + verdict.Reason + ")"
}

func (t *teller) tellTerminated(at time.Time, f compute.InstanceTerminated) {
	t.endHold(f.Instance, at, page.Terminated)
	left := fmt.Sprintf("; %d in service", f.InService)
	if f.Why == compute.Abandoned && t.complete(f.Instance, at, "") {
		return
	}
	text := "on " + f.Image + " is terminated"
	if f.Why == compute.ByHand && f.By != "" {
		text += " by " + actor(f.By)
	} else if f.Why != compute.Refreshing {
		text += " (" + string(f.Why) + ")"
	}
	t.sayOf(f.Subject, Line{At: at, Text: text + left, several: fmt.Sprintf("instances on %s are terminated (%s)", f.Image, f.Why)})
}

// tellProbes adds the verdicts on instances that no hook held, of which the journal knows nothing.
func (t *teller) tellProbes() {
	for _, instance := range slices.Sorted(maps.Keys(t.records.verdicts)) {
		where := t.places[instance]
		for _, verdict := range t.records.verdicts[instance] {
			if verdict.Held {
				continue
			}
			finding, cause := findingOf(verdict)
			line := Line{At: verdict.Decided, Text: "is running, and " + finding + cause, several: "running instances are checked; each " + finding + cause, detail: verdict.Good()}
			if !verdict.Acceptable {
				line.Tone = page.Warn
			}
			t.sayOf(compute.Subject{Where: where, Instance: instance}, line)
			t.page.Boots = append(t.page.Boots, page.Boot{
				Workload: t.workload(where), Instance: instance, Image: verdict.Image,
				From: verdict.Decided, Until: verdict.Decided, Fate: page.NotHeld, Verdict: &verdict,
			})
		}
	}
}
