package page

import (
	"cmp"
	"slices"

	"github.com/amiroll/amiroll/internal/api"
	"github.com/amiroll/amiroll/internal/rollout"
)

// state is how an urgency is shown.
type state struct {
	Label string
	Tone  Tone
}

var states = [...]state{
	api.Failed:     {"failed", Bad},
	api.Blocked:    {"blocked", Bad},
	api.RolledBack: {"rolled back", Bad},
	api.Overdue:    {"overdue", Warn},
	api.Rolling:    {"rolling", Busy},
	api.Behind:     {"behind", Plain},
	api.Current:    {"current", Good},
}

func stateOf(w rollout.Status) state { return states[api.UrgencyOf(w)] }

func ageOf(w rollout.Status) int {
	if w.ImageAgeDays == nil {
		return -1
	}
	return *w.ImageAgeDays
}

func byUrgency(workloads []rollout.Status) []rollout.Status {
	return slices.SortedStableFunc(slices.Values(workloads), func(a, b rollout.Status) int {
		return cmp.Or(api.ByUrgency(a, b), ageOf(b)-ageOf(a), cmp.Compare(a.Name, b.Name))
	})
}
