package status

import (
	"cmp"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/amiroll/amiroll/internal/directive"
	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/policy"
	"github.com/amiroll/amiroll/internal/rollout"
	"github.com/amiroll/amiroll/internal/trust"
	"github.com/amiroll/amiroll/internal/wording"
)

const (
	// A forecast is missed by lateBy, or by lateWhileMoving if the workload's rollout or its queue is running.
	lateBy          = time.Hour
	lateWhileMoving = 6 * time.Hour
	// noForecastFor is two more surveys, in which other workloads' records catch up.
	noForecastFor = 9 * time.Minute
	// sameForecast keeps a forecast that wanders by minutes from rewriting the record.
	sameForecast  = 30 * time.Minute
	forecastsKept = 32
)

// Watch holds workloads to their forecasts, so that none waits for ever in silence.
type Watch struct {
	Policies  map[string]policy.Policy
	Overrides directive.Overrides
	History   func(alias string) trust.History
	// Rules gives a digest of a policy and those that it comes after.
	Rules func(policy string) string
	Now   time.Time

	// paused is, by policy, when a person last paused one of its workloads, of the pauses that stand.
	paused map[string]time.Time
}

// Changed returns new records for the workloads whose outlook has changed, first those that have something to announce.
func (w Watch) Changed(records []*rollout.Record) []*rollout.Record {
	records = slices.DeleteFunc(slices.Clone(records), func(r *rollout.Record) bool { return !r.Left.IsZero() })
	w.paused = map[string]time.Time{}
	for i, r := range records {
		records[i] = r.CaughtUp(w.History)
		if pause, found := w.Overrides.Paused(r.Subject); found {
			w.paused[r.Subject.Policy] = fleet.Later(w.paused[r.Subject.Policy], pause.At)
		}
	}
	prospects := forecast(records, w.Policies, w.Overrides, w.Now)
	var news, quiet []*rollout.Record
	for _, r := range records {
		if !behind(r) {
			continue
		}
		d := &rollout.Draft{View: rollout.View{Now: w.Now, Policy: w.Policies[r.Subject.Policy]}, Record: r.Clone()}
		switch w.review(d, prospects[r.Name]); {
		case d.Record.Events > r.Events:
			news = append(news, d.Record)
		case !reflect.DeepEqual(d.Record.Outlook, r.Outlook):
			quiet = append(quiet, d.Record)
		}
	}
	return append(news, quiet...)
}

func (w Watch) review(d *rollout.Draft, p prospect) {
	r, o := d.Record, &d.Record.Outlook
	overdue := d.Now.After(r.BehindSince.Add(d.Policy.Deadline))
	pause, _ := w.Overrides.Paused(r.Subject)
	settled := func(f rollout.Forecast) bool {
		return r.Kept(f) || w.overtaken(r, f) || w.pausedSince(d.Policy.Name, f.Made, map[string]bool{})
	}
	if !r.Stalled() || w.overtaken(r, o.Stall.Missed) || (!pause.Until.IsZero() && o.Stall.Since.Before(pause.At)) {
		o.Stall = nil
	}
	if o.Forecasts = slices.DeleteFunc(slices.Clone(o.Forecasts), settled); len(o.Forecasts) == 0 {
		o.Forecasts = nil
	}
	// A person who edits the policy or cancels the rollout has changed what was forecast, and knows.
	if cancelled := r.Backoff != nil && r.Backoff.Problem.Code == "cancelled" && d.Now.Before(r.Backoff.NotBefore) && !overdue; cancelled ||
		(o.Rules != "" && o.Rules != w.Rules(r.Subject.Policy)) {
		o.Forecasts, o.Rules, o.Stall, o.NoForecastSince = nil, "", nil, time.Time{}
		if cancelled {
			return
		}
	}
	undoing := r.Rollout != nil && r.Rollout.Undo != nil
	switch {
	case r.NeedsPerson(), d.Policy.Observe, p.impasse != nil && p.impasse.Deliberate && !overdue:
		o.Forecasts, o.Rules, o.Stall, o.NoForecastSince = nil, "", nil, time.Time{}
		return
	case p.impasse != nil && !undoing:
		noteImpasse(d, *p.impasse)
	case o.Stall != nil && !o.Stall.Missed.By.IsZero():
	default:
		o.Stall, o.NoForecastSince = nil, time.Time{}
		if missed := slices.IndexFunc(o.Forecasts, func(f rollout.Forecast) bool { return d.Since(f.By) > allowance(r) }); missed >= 0 {
			stall(d, missedProblem(r, o.Forecasts[missed]), o.Forecasts[missed])
		} else if p.impasse == nil && w.upToDate(r) {
			remember(o, rollout.Forecast{Made: d.Now, By: p.by, Images: r.Presents()})
		}
	}
	o.Rules = w.Rules(r.Subject.Policy)
}

// pausedSince reports whether a pause has come in the policy, or one that it waits for.
func (w Watch) pausedSince(name string, since time.Time, asked map[string]bool) bool {
	if len(w.paused) == 0 || asked[name] {
		return false
	}
	asked[name] = true
	return w.paused[name].After(since) || slices.ContainsFunc(w.Policies[name].After, func(earlier string) bool { return w.pausedSince(earlier, since, asked) })
}

// overtaken reports whether a forecast was for an image that its alias has since gone back from, or had only slipped back to.
func (w Watch) overtaken(r *rollout.Record, f rollout.Forecast) bool {
	return slices.ContainsFunc(r.ImageRefs, func(ref rollout.ImageRef) bool {
		history := w.History(ref.Alias)
		return slices.ContainsFunc(strings.Fields(f.Images), func(image string) bool {
			slippedTo := image != ref.Present && history.Precedes(image, ref.Good) && ref.GoodSince.Before(f.Made) && !history.Recalled(ref.Good)
			return history.Withdrawn(image) || slippedTo
		})
	})
}

// upToDate reports whether the record has seen its aliases' last moves.
func (w Watch) upToDate(r *rollout.Record) bool {
	return !slices.ContainsFunc(r.ImageRefs, func(ref rollout.ImageRef) bool {
		return cmp.Or(ref.Offered, ref.Present) != w.History(ref.Alias).Present
	})
}

func allowance(r *rollout.Record) time.Duration {
	if r.Queued || r.Phase.InFlight() {
		return max(lateWhileMoving, r.Estimate)
	}
	return lateBy
}

// remember keeps the earliest forecast for each image. A later one for the same image is only a slip.
func remember(o *rollout.Outlook, made rollout.Forecast) {
	o.Forecasts = slices.DeleteFunc(o.Forecasts, func(f rollout.Forecast) bool { return f.By.Sub(made.By) > sameForecast })
	switch last := len(o.Forecasts) - 1; {
	case last >= 0 && o.Forecasts[last].Images == made.Images:
	case last >= 0 && made.By.Sub(o.Forecasts[last].By) <= sameForecast:
		// To have the newer image by then is the stronger claim.
		made.By = o.Forecasts[last].By
		o.Forecasts[last] = made
	case last+1 < forecastsKept:
		o.Forecasts = append(o.Forecasts, made)
	}
}

// heldTo keeps a workload that waits or bakes from showing an earlier forecast than a survey has stored, as nobody would be told of its miss.
func heldTo(r *rollout.Record, by time.Time) time.Time {
	stored := r.Outlook.Forecasts
	if by.IsZero() || len(stored) == 0 || (r.Rollout != nil && r.Step() != rollout.Baking) || r.Order != nil || stored[len(stored)-1].Images != r.Presents() {
		return by
	}
	return fleet.Later(by, stored[len(stored)-1].By)
}

func noteImpasse(d *rollout.Draft, impasse rollout.Impasse) {
	switch o := &d.Record.Outlook; {
	case o.Stall != nil && o.Stall.Missed.By.IsZero():
		o.Stall = &rollout.Stall{Problem: impasse.Problem, Since: o.Stall.Since}
	case impasse.Deliberate:
		// The overdue event has told of it.
		o.Forecasts, o.Stall = nil, &rollout.Stall{Problem: impasse.Problem, Since: d.Now}
	case o.NoForecastSince.IsZero():
		o.NoForecastSince = d.Now
	case d.Since(o.NoForecastSince) >= noForecastFor:
		stall(d, impasse.Problem, rollout.Forecast{})
	}
}

func stall(d *rollout.Draft, why fleet.Problem, missed rollout.Forecast) {
	o := &d.Record.Outlook
	o.Forecasts, o.Stall = nil, &rollout.Stall{Problem: why, Since: d.Now, Missed: missed}
	d.Announce(rollout.EventStalled, why)
}

const moreRoom = "Lengthen the policy's windows, add one, or raise its max_parallel."

// cures are, by code, for the waits that need no remedy until they outlast a forecast.
var cures = map[string]string{
	"stack-busy":      "See in CloudFormation why the stack is not at rest, or move the policy's window away from its deploys.",
	"refresh-running": "End the refresh that somebody else is running, or move the policy's window away from it.",
	"alarm-firing":    "Clear the alarm, or take it out of the policy's alarms.",
	"gate-pending":    "Run `amiroll doctor`: the gate does not answer.",
	"queued":          moreRoom,
	"first-trial":     moreRoom,
	"one-at-a-time":   "Lengthen the policy's windows or add one: groups that terminate first go one at a time.",
	"does-not-fit":    moreRoom,
	"window-closed":   moreRoom,
	"in-order":        "Lengthen the policy's windows, shorten its bake, or clear what holds up the workload before it.",
	"unproved":        "See why the earlier policy proves nothing. It needs an instance that keeps one image for a whole bake, which a deploy or a launch may change unless it is on a pin.",
	"too-young":       "Lower the policy's min_image_age, or keep each image until a window has come after that.",
	"image-pending":   "Point the alias at an image only once it is available.",
}

func missedProblem(r *rollout.Record, missed rollout.Forecast) fleet.Problem {
	cause := r.Why
	switch closed := cause.Code == "outside-window" || cause.Code == "frozen"; {
	case r.Trouble != nil:
		cause = *r.Trouble
	case closed && r.Outlook.HeldBy.Exists():
		cause = r.Outlook.HeldBy
		cause.Reason = "in its last window, " + cause.Reason
	case closed:
		cause.Reason = "no rollout finished in its window"
	}
	remedy := cause.Remedy
	if strings.HasPrefix(remedy, "None needed") || remedy == "" {
		remedy = cmp.Or(cures[cause.Code], "See "+wording.Command("history", r.Name)+" and `amiroll doctor`.")
		if r.Rollout == nil {
			remedy += " To roll it now, run " + r.Command("refresh") + "."
		}
	}
	return rollout.Problemf("forecast-missed", remedy, "it was forecast to have caught up by %s, and has not: %s", wording.Timestamp(missed.By), cause.Reason)
}
