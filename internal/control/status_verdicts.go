package control

import (
	"context"
	"slices"
	"time"

	"github.com/amiroll/amiroll/internal/api"
	"github.com/amiroll/amiroll/internal/cloud"
	"github.com/amiroll/amiroll/internal/fleet"
)

const verdictsShown = 5

// addVerdicts lets the rest of the status through where verdicts cannot be read.
func (h *Handler) addVerdicts(ctx context.Context, answer *api.Status, since time.Time) {
	answer.Verdicts = map[string][]fleet.Verdict{}
	for _, workload := range answer.Workloads {
		var verdicts []fleet.Verdict
		for _, group := range workload.Groups {
			const searched = 100
			found, err := h.table.Verdicts(ctx, group.Name, since, searched)
			if err != nil {
				problem := cloud.FaultOf(err).Problem()
				problem.Reason = "the verdicts on " + group.Name + " cannot be read: " + err.Error()
				answer.Problems = append(answer.Problems, problem)
			}
			verdicts = append(verdicts, found...)
		}
		slices.SortStableFunc(verdicts, func(a, b fleet.Verdict) int { return b.Decided.Compare(a.Decided) })
		if since.IsZero() {
			verdicts = latestAndLastBad(verdicts)
		}
		answer.Verdicts[workload.Name] = withinSize(verdicts)
	}
}

// withinSize drops the log tails of all but the latest few, and the oldest verdicts of very many, as these are not paged.
func withinSize(verdicts []fleet.Verdict) []fleet.Verdict {
	const most = 200
	verdicts = append([]fleet.Verdict{}, verdicts[:min(len(verdicts), most)]...)
	tails := 0
	for i := range verdicts {
		if verdicts[i].Tail == "" {
			continue
		}
		if tails++; tails > verdictsShown+1 {
			verdicts[i].Tail = ""
		}
	}
	return verdicts
}

// latestAndLastBad keeps the latest verdicts, and the latest bad one, which the good boots of a rollback would push out.
func latestAndLastBad(verdicts []fleet.Verdict) []fleet.Verdict {
	shown := append([]fleet.Verdict{}, verdicts[:min(len(verdicts), verdictsShown)]...)
	if bad := slices.IndexFunc(verdicts, func(v fleet.Verdict) bool { return !v.Acceptable }); bad >= verdictsShown {
		shown = append(shown, verdicts[bad])
	}
	return shown
}
