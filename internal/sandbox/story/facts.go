package story

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/page"
	"github.com/amiroll/amiroll/internal/policy"
	"github.com/amiroll/amiroll/internal/sandbox/account"
	"github.com/amiroll/amiroll/internal/sandbox/alarms"
	"github.com/amiroll/amiroll/internal/sandbox/compute"
	"github.com/amiroll/amiroll/internal/sandbox/functions"
	"github.com/amiroll/amiroll/internal/sandbox/params"
	"github.com/amiroll/amiroll/internal/sandbox/sim"
	"github.com/amiroll/amiroll/internal/sandbox/stacks"
	"github.com/amiroll/amiroll/internal/sandbox/transport"
	"github.com/amiroll/amiroll/internal/window"
)

// tell lets a fact that it has no words for speak for itself, so that a quiet stretch really was one.
func (t *teller) tell(entry sim.Entry) {
	at, fact := entry.At, entry.Fact
	if t.tellInstance(at, fact) || t.tellGroup(at, fact) || t.tellStack(at, fact) || t.tellAmiroll(at, fact) || t.tellOutside(at, fact) {
		return
	}
	if spoken, ok := fact.(fmt.Stringer); ok {
		line := Line{At: at, Text: spoken.String()}
		if f, ok := fact.(placed); ok {
			line.Who, line.Text = t.label(f.Place()), ownWords(spoken, f.Place().Label())
		}
		t.say(line)
	}
}

func (t *teller) tellGroup(at time.Time, fact any) bool {
	say := func(where compute.Where, line Line) {
		line.At, line.Who = at, t.label(where)
		t.say(line)
	}
	switch f := fact.(type) {
	case compute.RefreshStarted:
		t.beginStep(f.ID, t.workload(f.Where), "instance refresh", at)
		who := actor(f.By)
		if f.Update != "" {
			who = "the stack"
		}
		text := fmt.Sprintf("%s starts an instance refresh, keeping %d%% healthy", who, f.Preferences.MinHealthy)
		if f.By != sim.Outsider && slices.Equal(f.Preferences.Checkpoints, []int{1}) {
			text = who + " starts an instance refresh for a control boot: does the last good image still work?"
		}
		say(f.Where, Line{Text: text, detail: f.By != sim.Outsider})
	case compute.RefreshCancelAsked:
		say(f.Where, Line{Text: actor(f.By) + " cancels the instance refresh", Tone: page.Warn})
	case compute.RefreshEnded:
		outcome := fmt.Sprintf("%s, %d replaced", strings.ToLower(f.Status), f.Replaced)
		t.endStep(f.ID, outcome, at)
		if f.Status == "Failed" {
			say(f.Where, Line{Text: "the instance refresh fails: " + f.Reason, Tone: page.Bad})
		} else {
			say(f.Where, Line{Text: "the instance refresh ends: " + outcome, detail: true})
		}
	case compute.LaunchImageChanged:
		say(f.Where, Line{Text: ownWords(f, f.Label()), detail: true})
	case compute.LaunchFailed:
		say(f.Where, Line{Text: ownWords(f, f.Label()), Tone: page.Warn})
	case compute.TargetChanged:
		// A target that comes and goes as it should is no news.
		switch f.Is {
		case compute.TargetUnhealthy:
			say(f.Where, Line{Text: ownWords(f, f.Label()), Tone: page.Warn})
		case compute.TargetHealthy:
			say(f.Where, Line{Text: ownWords(f, f.Label()), detail: f.Was == compute.TargetInitial})
		}
	case compute.BootEnded:
		// The timeline tells what came of a boot instead.
	case compute.NeedUnmet:
		say(f.Where, Line{Text: ownWords(f, f.Label()), Tone: page.Warn})
	case compute.HookPut:
		// amiroll switches its hook's default result around every rollout, which only matters if the hook times out.
		if f.Before == nil || f.By == sim.Outsider {
			say(f.Where, Line{Text: actor(f.By) + " attaches the lifecycle hook " + f.Hook.Name})
		}
	default:
		return false
	}
	return true
}

func (t *teller) tellStack(at time.Time, fact any) bool {
	switch f := fact.(type) {
	case stacks.ChangeSetCreated:
		if f.By == sim.Outsider {
			t.say(Line{At: at, Who: f.Stack, whole: true, Text: ownWords(f, f.Stack)})
		}
	case stacks.ChangeSetDeleted:
		if f.Owner == sim.Outsider || !f.ByExecution {
			t.say(Line{At: at, Who: f.Stack, whole: true, Text: ownWords(f, f.Stack), detail: f.Owner != sim.Outsider})
		}
	case stacks.UpdateStarted:
		t.beginStep(f.ID, f.Stack, "stack update", at)
		text := ownWords(f, f.Stack)
		if f.ChangeSet != "" {
			text = strings.Replace(text, f.By+" starts a stack update", actor(f.By)+" executes a change set", 1)
		}
		t.say(Line{At: at, Who: f.Stack, whole: true, Text: text, detail: f.By != sim.Outsider})
	case stacks.UpdateCancelled:
		t.say(Line{At: at, Who: f.Stack, whole: true, Text: actor(f.Canceller) + " cancels the stack update", Tone: page.Warn})
	case stacks.UpdateEnded:
		if f.Status == "UPDATE_COMPLETE" {
			t.endStep(f.ID, imageSet(f), at)
			t.say(Line{At: at, Who: f.Stack, whole: true, Text: "the stack update is complete", detail: true})
		} else {
			t.endStep(f.ID, f.Status, at)
			t.say(Line{At: at, Who: f.Stack, whole: true, Text: ownWords(f, f.Stack), Tone: page.Bad})
		}
	default:
		return false
	}
	return true
}

// imageSet says which image an update put in place.
func imageSet(update stacks.UpdateEnded) string {
	for _, resource := range update.Changed {
		for _, difference := range resource.Differences {
			if fleet.IsImageID(difference.After) {
				return "to " + difference.After
			}
		}
	}
	return "complete"
}

func (t *teller) beginStep(id, workload, label string, at time.Time) {
	t.steps[id] = len(t.page.Steps)
	t.page.Steps = append(t.page.Steps, page.Step{Workload: workload, Label: label, Outcome: "in progress", From: at})
}

func (t *teller) endStep(id, outcome string, at time.Time) {
	if i, begun := t.steps[id]; begun {
		t.page.Steps[i].Until, t.page.Steps[i].Outcome = at, outcome
	}
}

// tellOutside covers what the scenario does to amiroll, and the faults that strike it.
func (t *teller) tellOutside(at time.Time, fact any) bool {
	mark := func(tone page.Tone, text string) {
		t.say(Line{At: at, Text: text, Tone: tone})
		t.page.Marks = append(t.page.Marks, page.Mark{At: at, Text: text})
	}
	switch f := fact.(type) {
	case params.Written:
		switch {
		case strings.HasPrefix(f.Name, fleet.PolicyPath), at.Equal(t.page.From) && f.Previous == "":
		case strings.HasPrefix(f.Name, fleet.PinPath):
			t.say(Line{At: at, Text: actor(f.Principal) + " pins " + f.Value + " at " + f.Name, detail: true})
		case f.Principal != sim.Outsider:
			mark(page.Busy, "amiroll publishes "+f.Value+" to "+f.Name)
		default:
			mark(page.Busy, "the alias "+f.Name+" moves to "+f.Value)
		}
	case account.PolicySet:
		if at.After(t.page.From) {
			mark(page.Plain, "policy "+f.Name+" is set: "+t.describePolicy(f, at))
		}
	case account.StepTaken:
		if image := f.Step.SetImage; image != nil {
			mark(page.Warn, image.ID+" is now "+image.State)
		} else if shortage := f.Step.CapacityShortage; shortage != nil {
			mark(page.Warn, "EC2 has no capacity for "+window.FormatDuration(shortage.For))
		} else if hindrance := f.Step.FailLaunches; hindrance != nil {
			mark(page.Warn, "every launch fails for "+window.FormatDuration(hindrance.For)+": "+hindrance.Because)
		} else if spell := f.Step.FailBoots; spell != nil {
			mark(page.Warn, "every boot fails for "+window.FormatDuration(spell.For))
		} else if spell := f.Step.FailJoins; spell != nil {
			mark(page.Warn, "no new host joins its cluster for "+window.FormatDuration(spell.For))
		} else if spell := f.Step.FailTargets; spell != nil {
			mark(page.Warn, "every target fails its load balancer's checks for "+window.FormatDuration(spell.For))
		}
	case alarms.Changed, transport.Outage, transport.Denial, account.PolicyRemoved:
		mark(page.Warn, fmt.Sprint(f))
	case transport.Crashed:
		t.say(Line{At: at, Text: f.String(), several: "crashes of the " + f.Principal, Tone: page.Warn, fault: true})
	case functions.Failed:
		t.say(Line{At: at, Text: f.String(), several: "failed invocations of " + f.Function, Tone: page.Warn, fault: true})
	case sim.Violation:
		t.say(Line{At: at, Text: "violation: " + f.String(), Tone: page.Bad})
	default:
		return false
	}
	return true
}

func (t *teller) describePolicy(set account.PolicySet, now time.Time) string {
	if set.Err != nil {
		return "cannot be read: " + set.Err.Error()
	}
	rules := set.Policy
	var windows []string
	for _, each := range rules.Calendar.Windows {
		windows = append(windows, fmt.Sprintf("cron(%s) %s for %s", each.Cron, each.Zone, window.FormatDuration(each.Duration)))
	}
	text := "windows: " + cmp.Or(strings.Join(windows, ", "), "none")
	if next, found := rules.Calendar.Next(now); found {
		text += ", next on " + t.words.Time(next.Opens)
	}
	if after := rules.After; len(after) > 0 {
		text += "; after " + strings.Join(after, ", ")
	}
	if rules.Observe {
		return text + "; only observes"
	}
	if rules.Gate.Mode == policy.GateOff || !rules.Gate.Enforce {
		text += "; the gate admits every instance"
	}
	if rules.Bake > 0 {
		text += "; a rollout ends after " + window.FormatDuration(rules.Bake) + " of watching"
	}
	return text
}
