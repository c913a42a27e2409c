package rollout

import (
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/trust"
)

// Symptom is how an image's instances failed, and so what an instance of the last good image must do better.
type Symptom string

// The symptoms.
const (
	FailsToLaunch Symptom = "launch"
	FailsToBoot   Symptom = "boot"
	FailsToServe  Symptom = "serve"
	FailsToJoin   Symptom = "join"
)

// AfterBoot reports whether it shows only once the boot has ended well.
func (s Symptom) AfterBoot() bool { return s == FailsToServe || s == FailsToJoin }

// Suspicion is a failure that counts against its images only once a control boot of the last good one has passed. It is stored.
type Suspicion struct {
	Symptom Symptom `json:"symptom"`
	// Group is where it showed, and Path that group's place in the stack, which may since have replaced it.
	Group string `json:"group,omitempty"`
	Path  string `json:"path,omitempty"`
	// Since is when the last failing instance was launched. Only a later launch is a control.
	Since time.Time `json:"since"`
	// Instances are those that did not serve, and Allowed is how long they were given.
	Instances []string      `json:"instances,omitempty"`
	Allowed   time.Duration `json:"allowed,omitempty"`
	// Held is set where the gate held them for some of that time.
	Held bool `json:"held,omitempty"`
	// Together is set where they had served for different times, and then failed at much the same one.
	Together bool `json:"together,omitempty"`
	// Hurried is set until one has had the time to serve that a stack which does not wait cut short.
	Hurried bool `json:"hurried,omitempty"`
	// Scripts is the digest of the group's boot scripts when they failed.
	Scripts string `json:"scripts,omitempty"`

	Images []string `json:"images,omitempty"`
	Reason string   `json:"reason,omitempty"`
	// Back is from when on launches are known to have the last good image, where that is before the rollout saw it arrive.
	Back time.Time `json:"back,omitzero"`
	// Awaited is when the launch templates were back, and a control first looked for.
	Awaited time.Time `json:"awaited,omitzero"`
	// Passed is when a control was first seen to have.
	Passed time.Time `json:"passed,omitzero"`
	// Asked is when the gate was last asked about a control that no hook held.
	Asked time.Time `json:"asked,omitzero"`
	// Postponed is set once the rollback has had to wait for a person with no control boot yet.
	Postponed bool `json:"postponed,omitempty"`
	// AfterFailure is then what the record's LastFailed was, for an acquittal to put back.
	AfterFailure bool    `json:"after_failure,omitempty"`
	Finding      Finding `json:"finding,omitempty"`
}

// Finding is what became of a Suspicion. It is empty while that is open.
type Finding string

// The findings.
const (
	// Confirmed and Cleared follow a control boot that passed, or failed too. Untested is where none could be launched.
	Confirmed Finding = "confirmed"
	Cleared   Finding = "cleared"
	Untested  Finding = "untested"
	// Likely is where the control passed, and nothing was left to show that the suspects still failed by then.
	Likely Finding = "likely"
	// Premature is where it passed, and the suspects were ended before they had had their time.
	Premature Finding = "premature"
)

// doubts are the findings that withhold an image without barring it, and why.
var doubts = map[Finding]string{
	Untested:  " (no control boot of the last good image could be launched)",
	Premature: " (its stack does not wait, so it was undone before it had had its time; the policy's refresh.warmup gives it longer)",
}

// Outage is a time in which a workload's last good image failed too. It is stored, as others may have failed for the same cause.
type Outage struct {
	From  time.Time `json:"from"`
	Until time.Time `json:"until"`
}

// WithControl has the failure's suspects barred only if the last good image does better in that group.
func (f *Failure) WithControl(symptom Symptom, member fleet.Member, lastLaunch time.Time) *Failure {
	f.Suspicion = &Suspicion{Symptom: symptom, Group: member.Name, Path: member.Path, Since: lastLaunch}
	return f
}

// BootFailure is a failure that the rollout's bad boots account for.
func (r *Rollout) BootFailure(cause Cause, why fleet.Problem) *Failure {
	failure := cause.Failure(why, r.BlamedByBoots()...)
	failure.Suspicion = &Suspicion{Symptom: FailsToBoot, Since: r.Started}
	for _, boot := range r.BadBoots {
		if boot.Blames && !boot.Launched.Before(failure.Suspicion.Since) {
			failure.Suspicion = &Suspicion{Symptom: FailsToBoot, Group: boot.Group, Path: boot.Path, Since: boot.Launched}
		}
	}
	return failure
}

// OpenSuspicion is the one that awaits its control boot; nil if none does.
func (r *Record) OpenSuspicion() *Suspicion {
	if ro := r.Rollout; ro != nil && ro.Suspicion != nil && ro.Suspicion.Finding == "" {
		return ro.Suspicion
	}
	return nil
}

// TriedInVain notes a failure that can neither bar nor clear the images, and reports whether their last one was the same.
func (r *Record) TriedInVain(images []string) (again bool) {
	listed := strings.Join(images, " ")
	again, r.InVain = r.InVain == listed, listed
	return again
}

// Blame bars the images for a failure. One that takes a control boot bars them here at once, and counts elsewhere only after that.
func (d *Draft) Blame(images []string, f *Failure) {
	if f.Suspicion == nil {
		d.convict(images, trust.Bar{Reason: f.Problem.Reason})
		return
	}
	suspicion := *f.Suspicion
	suspicion.Images, suspicion.Reason = images, f.Problem.Reason
	if at := slices.IndexFunc(d.Workload.Members, func(m fleet.Member) bool { return m.Name == suspicion.Group }); at >= 0 {
		suspicion.Scripts = d.Workload.Members[at].Boot.Digest
	}
	d.Record.Rollout.Suspicion = &suspicion
	d.Bar(slices.DeleteFunc(slices.Clone(images), d.Barred), trust.Bar{Reason: suspicion.Reason, Pending: true})
}

func (d *Draft) convict(images []string, bar trust.Bar) {
	// With no control, the failure keeps the image from this workload and from empty ones, and is too little for more.
	bar.Witness = !d.Record.LastFailed && !bar.Untested
	d.Bar(images, bar)
	d.Record.LastFailed = true
}

// Uphold closes the open suspicion, if there is one, with its images barred or withheld. A release since the failure stands.
func (d *Draft) Uphold(finding Finding) {
	suspicion := d.Record.OpenSuspicion()
	if suspicion == nil {
		return
	}
	if finding != Untested {
		d.Record.FailedControls = 0
	}
	if finding == Confirmed && suspicion.Postponed {
		finding = Likely
	}
	suspicion.Finding = finding
	doubt, inDoubt := doubts[finding]
	reason := suspicion.Reason + doubt
	images := slices.DeleteFunc(slices.Clone(suspicion.Images), func(image string) bool { return !d.Barred(image) })
	if finding == Likely {
		// Trying it again could take the service down again, but that is too little to keep it from everybody.
		d.Bar(images, trust.Bar{Reason: reason})
		return
	}
	d.convict(images, trust.Bar{Reason: reason, Untested: inDoubt, Hurried: finding == Premature && !d.Record.LastFailed})
}

// sameTrouble is how long before a failure of the last good image another's is taken to have had the same cause.
const sameTrouble = 24 * time.Hour

// LiftUntestedBars is for a failure of the last good image at that time, which is the control boot that the bars before it lacked.
func (d *Draft) LiftUntestedBars(failed time.Time) {
	d.LiftUntestedBarsBetween(failed.Add(-sameTrouble), failed)
}

// LiftUntestedBarsBetween is LiftUntestedBars where it is known when the trouble can have begun.
func (d *Draft) LiftUntestedBarsBetween(from, until time.Time) {
	lifted := func(_ string, bar trust.Bar) bool {
		return bar.OnlyWithholds() && !bar.At.Before(from) && !bar.At.After(until)
	}
	before := len(d.Record.Bars)
	maps.DeleteFunc(d.Record.Hearsay, lifted)
	if maps.DeleteFunc(d.Record.Bars, lifted); len(d.Record.Bars) == before {
		return
	}
	if d.Record.FailedControls++; d.Record.FailedControls > AttemptsPerWindow {
		d.BackOff(ControlFailed.Ending(Problemf("control-failed", "Look for a cause outside the image. The image is not barred, and is tried again later.",
			"%d attempts in a row have been undone, and the last good image has failed too", d.Record.FailedControls)))
	}
}

// Clear closes the open suspicion, and takes back the bars that it brought. The rollout is then one to try again.
func (d *Draft) Clear(why fleet.Problem) {
	ro := d.Record.Rollout
	if ro.Suspicion.Finding = Cleared; ro.Suspicion.Postponed {
		d.Record.LastFailed = ro.Suspicion.AfterFailure
	}
	for _, image := range ro.Suspicion.Images {
		if bar := d.Record.Bars[image]; bar.Pending || (ro.Suspicion.Postponed && bar.OnlyWithholds()) {
			delete(d.Record.Bars, image)
		}
	}
	if ro.Undo.Cause.Consequence().Blames {
		d.Record.FailedControls++
		if ro.Origin != nil {
			why.Remedy += d.Record.RequestEnds()
		}
		if ro.Undo.Ending = ControlFailed.Ending(why); d.Record.Backoff != nil {
			// Trouble that has outlasted one attempt may not pass by itself.
			ro.Undo.Retry = RetryOnceFixed
		}
		if d.RollsItself() && slices.ContainsFunc(ro.BadBoots, func(boot BadBoot) bool { return boot.Serving && !boot.Unseen.IsZero() }) {
			// Each attempt fills the group with instances that nobody can vouch for.
			ro.Undo.Retry = Unjudged.Consequence().Retry
		}
	}
}

// Suspecting names a workload whose control boot has yet to show whether the image is at fault; empty if there is none.
func (p *Peers) Suspecting(image, except string) string {
	return p.firstInFlight(func(other *Record) bool {
		suspicion := other.OpenSuspicion()
		return other.Name != except && suspicion != nil && slices.Contains(suspicion.Images, image)
	})
}

// outageSlack is how far an outage may reach beyond the launches that met it.
const outageSlack = 10 * time.Minute

// OutageAt names another workload whose last good image failed too at about that time; empty if there is none.
func (p *Peers) OutageAt(at time.Time, except string) string {
	found := ""
	for name, other := range p.records {
		met := !other.Outage.From.IsZero() && !at.Before(other.Outage.From.Add(-outageSlack)) && !at.After(other.Outage.Until.Add(outageSlack))
		if met && name != except && (found == "" || name < found) {
			found = name
		}
	}
	return found
}

func (p *Peers) firstInFlight(matches func(*Record) bool) string {
	found := ""
	for name, other := range p.inFlight {
		if (found == "" || name < found) && matches(other) {
			found = name
		}
	}
	return found
}
