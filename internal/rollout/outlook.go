package rollout

import (
	"cmp"
	"time"

	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/trust"
)

// Outlook is what is known of whether a workload that is behind will catch up. It moves nothing: it only says when to tell a person.
type Outlook struct {
	// Impasse is set where the alias's present image will not be taken as things stand.
	Impasse *Impasse `json:"impasse,omitempty"`
	// Length is the estimate of a rollout to that image, whether or not one is due.
	Length time.Duration `json:"length,omitempty"`
	// HeldBy is what last kept it waiting while a window was open.
	HeldBy fleet.Problem `json:"held_by,omitzero"`

	// Forecasts are those that have yet to come true, oldest first. Rules is a digest of the policies that they were made under.
	Forecasts []Forecast `json:"forecasts,omitempty"`
	Rules     string     `json:"rules,omitempty"`
	// NoForecastSince is when it was first found to have none.
	NoForecastSince time.Time `json:"no_forecast_since,omitzero"`
	Stall           *Stall    `json:"stall,omitempty"`
}

// Impasse is why there is no forecast.
type Impasse struct {
	Problem fleet.Problem `json:"problem"`
	// Deliberate is set where a person chose it, and so needs no telling before the deadline.
	Deliberate bool `json:"deliberate,omitempty"`
}

// Forecast claims that, By then, a workload runs what its aliases named when it was Made, or something later.
type Forecast struct {
	Made time.Time `json:"made"`
	By   time.Time `json:"by"`
	// Images tells a forecast for a new image from a revision.
	Images string `json:"images"`
}

// Stall is a wait that a person has been told of.
type Stall struct {
	Problem fleet.Problem `json:"problem"`
	Since   time.Time     `json:"since"`
	// Missed is the forecast that did not come true; zero where there is none to be made.
	Missed Forecast `json:"missed,omitzero"`
}

// Kept reports whether the forecast has come true.
func (r *Record) Kept(forecast Forecast) bool {
	return r.BehindSince.IsZero() || r.BehindSince.After(forecast.Made)
}

// Stalled reports whether the workload is behind, and not expected to catch up without a person.
func (r *Record) Stalled() bool {
	stall := r.Outlook.Stall
	if stall == nil || stall.Missed.By.IsZero() {
		return stall != nil && !r.BehindSince.IsZero()
	}
	return !r.Kept(stall.Missed) && (r.Rollout == nil || r.Rollout.Started.Before(stall.Since))
}

// CaughtUp is the record as it stands by what is known of its aliases. It differs only for a
// workload that was current when it was last read, which in a busy or failing account may be long ago.
func (r *Record) CaughtUp(history func(alias string) trust.History) *Record {
	if r.Phase != Current {
		return r
	}
	for _, ref := range r.ImageRefs {
		known := history(ref.Alias)
		// A decision that was in trouble may have noted the move, and no more.
		weighed := known.Present == cmp.Or(ref.Offered, ref.Present) && r.Trouble == nil
		if weighed || known.Present == "" || known.Present == ref.Good || known.Present == ref.Target {
			continue
		}
		behind := r.Clone()
		behind.Phase, behind.Since, behind.BehindSince = Waiting, known.Moved, known.Moved
		if since := known.Superseded(ref.Good); !since.IsZero() {
			behind.BehindSince = since
		}
		behind.Why = Problemf("alias-moved", "None needed: it is looked at in its turn.", "%s has moved to %s since the workload was last read", ref.Alias, known.Present)
		for i, other := range behind.ImageRefs {
			if present := history(other.Alias).Present; present != "" {
				behind.ImageRefs[i].Present, behind.ImageRefs[i].Target = present, ""
			}
		}
		return behind
	}
	return r
}
