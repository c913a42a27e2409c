package trust

import (
	"maps"
	"slices"
	"time"

	"github.com/amiroll/amiroll/internal/directive"
)

// witnessesToQuarantine is how many workloads must fail on an image before nobody gets it.
const witnessesToQuarantine = 2

// Bar keeps an image from one workload. It is stored.
type Bar struct {
	At     time.Time `json:"at"`
	Reason string    `json:"reason"`
	// Witness is set when the failure also counts towards a quarantine.
	Witness bool `json:"witness,omitempty"`
	// Asked is set where a person rolled the workload back.
	Asked bool `json:"asked,omitempty"`
	// Pending is set until a control boot has shown whether the image is at fault.
	Pending bool `json:"pending,omitempty"`
	// Untested is set where none could be launched, or the two were not given the same time.
	Untested bool `json:"untested,omitempty"`
	// Hurried is set in the second case, where the failure would otherwise be a Witness.
	Hurried bool `json:"hurried,omitempty"`
	// InDeploy is set where it failed in somebody's stack update, whose other changes may have been the cause.
	InDeploy bool `json:"in_deploy,omitempty"`
}

// OnlyWithholds reports whether the image is not tried again unasked, though nothing shows that it is at fault.
func (b Bar) OnlyWithholds() bool { return b.Untested && !b.Asked }

// Testimony is what one workload has to say about images.
type Testimony struct {
	Workload, Policy string
	Bars             map[string]Bar
	// Proved says when each image was.
	Proved map[string]time.Time
	// Runs are those that it has moved to, and Works those of them that have earned their place in service.
	Runs, Works []string
}

// Quarantine keeps an image from every workload.
type Quarantine struct {
	// Witnesses are the workloads that failed on it; none where a person asked.
	Witnesses []string          `json:"witnesses,omitempty"`
	Origin    *directive.Origin `json:"origin,omitempty"`
}

// Ledger adds up the testimony of all workloads. It is derived on every pass and never stored,
// so a crash cannot leave it at odds with the workloads' records.
type Ledger struct {
	overrides directive.Overrides
	heard     map[string]Testimony
	barredBy  map[string]map[string]bool
	proofs    map[proof]int
	// provers, runners and workers count workloads, by image.
	provers, runners, workers map[string]int
}

type proof struct{ image, policy string }

// NewLedger returns an empty ledger that honours people's quarantines and releases.
func NewLedger(overrides directive.Overrides) *Ledger {
	return &Ledger{overrides, map[string]Testimony{}, map[string]map[string]bool{}, map[proof]int{}, map[string]int{}, map[string]int{}, map[string]int{}}
}

// Heed takes in quarantines that people have added since the ledger was made. A later release waits for the next ledger.
func (l *Ledger) Heed(overrides directive.Overrides) {
	l.overrides.Quarantined = maps.Clone(l.overrides.Quarantined)
	for image, origin := range overrides.Quarantined {
		if l.overrides.Quarantined == nil {
			l.overrides.Quarantined = map[string]directive.Origin{}
		}
		l.overrides.Quarantined[image] = origin
	}
}

// Hear replaces a workload's testimony.
func (l *Ledger) Hear(testimony Testimony) {
	l.count(l.heard[testimony.Workload], -1)
	l.heard[testimony.Workload] = testimony
	l.count(testimony, 1)
}

func (l *Ledger) count(testimony Testimony, by int) {
	for image := range testimony.Proved {
		l.proofs[proof{image, testimony.Policy}] += by
		l.provers[image] += by
	}
	for _, image := range testimony.Works {
		l.workers[image] += by
	}
	for _, image := range testimony.Runs {
		l.runners[image] += by
	}
	for image, bar := range testimony.Bars {
		switch {
		case by < 0:
			delete(l.barredBy[image], testimony.Workload)
		case l.Stands(image, bar):
			if l.barredBy[image] == nil {
				l.barredBy[image] = map[string]bool{}
			}
			l.barredBy[image][testimony.Workload] = true
		}
	}
}

// Stands reports whether a bar is newer than the image's last release.
func (l *Ledger) Stands(image string, bar Bar) bool {
	return bar.At.After(l.overrides.Released[image].At)
}

// Quarantine says why the image is quarantined, if it is.
func (l *Ledger) Quarantine(image string) (Quarantine, bool) {
	if origin, asked := l.overrides.Quarantined[image]; asked && !origin.At.Before(l.overrides.Released[image].At) {
		return Quarantine{Origin: &origin}, true
	}
	witnesses := l.failures(image, func(t Testimony) bool { return t.Bars[image].Witness })
	return Quarantine{Witnesses: witnesses}, len(witnesses) >= witnessesToQuarantine
}

// Quarantines lists every quarantine, by image.
func (l *Ledger) Quarantines() map[string]Quarantine {
	all := map[string]Quarantine{}
	for _, image := range slices.AppendSeq(slices.Collect(maps.Keys(l.barredBy)), maps.Keys(l.overrides.Quarantined)) {
		if quarantine, found := l.Quarantine(image); found {
			all[image] = quarantine
		}
	}
	return all
}

// FailedIn names the policy's workloads that have barred the image, less those that fail on every image.
func (l *Ledger) FailedIn(policy, image string) []string {
	return l.failures(image, func(t Testimony) bool { return t.Policy == policy && (t.Bars[image].Witness || t.Bars[image].Asked) })
}

// Proved reports whether a workload has proved the image: one of the policy, if that is given.
func (l *Ledger) Proved(image, policy string) bool {
	return policy == "" && l.provers[image] > 0 || l.proofs[proof{image, policy}] > 0
}

// ProvedIn reports whether a workload of the policy has proved the image and none has failed on it.
func (l *Ledger) ProvedIn(policy, image string) bool {
	return l.proofs[proof{image, policy}] > 0 && len(l.FailedIn(policy, image)) == 0
}

// ToPublish is what a policy's publish_to should hold in place of the published image: the alias's newest that the
// policy has proved. It goes back only from one that has failed or been recalled, never because a proof was forgotten.
func (l *Ledger) ToPublish(policy string, history History, published string) string {
	wanted := func(image string) bool {
		_, quarantined := l.Quarantine(image)
		return !quarantined && !history.Recalled(image) && len(l.FailedIn(policy, image)) == 0
	}
	for _, s := range slices.Backward(history.Sightings) {
		if (s.Image == published || (!s.Withdrawn && l.ProvedIn(policy, s.Image))) && wanted(s.Image) {
			// The first release thinned proved images out of the history.
			forgotten := !history.Knows(published) && wanted(published) && l.provedAt(policy, published).After(l.provedAt(policy, s.Image))
			if forgotten {
				break
			}
			return s.Image
		}
	}
	return published
}

// provedAt is when the policy first proved the image; zero if it has not.
func (l *Ledger) provedAt(policy, image string) time.Time {
	var first time.Time
	for _, testimony := range l.heard {
		if at, proved := testimony.Proved[image]; proved && testimony.Policy == policy && (first.IsZero() || at.Before(first)) {
			first = at
		}
	}
	return first
}

// Running reports whether any workload has moved to the image.
func (l *Ledger) Running(image string) bool { return l.runners[image] > 0 }

// Working is Running, less the workloads that have the image only in a warm pool, or by a waiver.
func (l *Ledger) Working(image string) bool { return l.workers[image] > 0 }

// WorkingElsewhere is Working, but for one workload.
func (l *Ledger) WorkingElsewhere(image, workload string) bool {
	if slices.Contains(l.heard[workload].Works, image) {
		return l.workers[image] > 1
	}
	return l.Working(image)
}

func (l *Ledger) failures(image string, counts func(Testimony) bool) []string {
	var workloads []string
	for workload := range l.barredBy[image] {
		if counts(l.heard[workload]) {
			workloads = append(workloads, workload)
		}
	}
	slices.Sort(workloads)
	return workloads
}

// Failed names the workloads whose failure on the image speaks against it. That of one that fails on every image does so only
// while nobody runs it, and one with no control only until somebody has proved it.
func (l *Ledger) Failed(image string) []string {
	return l.failures(image, func(t Testimony) bool {
		bar := t.Bars[image]
		return !bar.Pending && (bar.Witness || !l.Working(image) && (!bar.OnlyWithholds() || !l.Proved(image, "")))
	})
}

// FailedByItself is Failed, less the failures in deploys.
func (l *Ledger) FailedByItself(image string) []string {
	return slices.DeleteFunc(l.Failed(image), func(workload string) bool { return l.heard[workload].Bars[image].InDeploy })
}

// Outdone names the workloads in which the last good image did better, if they would quarantine the image had each given it its time.
func (l *Ledger) Outdone(image string) []string {
	if workloads := l.failures(image, func(t Testimony) bool { return t.Bars[image].Witness || t.Bars[image].Hurried }); len(workloads) >= witnessesToQuarantine {
		return workloads
	}
	return nil
}
