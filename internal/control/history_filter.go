package control

import (
	"slices"
	"strings"

	"github.com/amiroll/amiroll/internal/api"
	"github.com/amiroll/amiroll/internal/store"
)

// historyFilter goes by the names in an entry, as the history outlasts a workload's record.
type historyFilter struct {
	r api.Request
	// workloads are those that the selector picks today, or names outright.
	workloads []string
}

func newHistoryFilter(r api.Request, state *store.State) (historyFilter, error) {
	known := recordedWorkloads(state)
	for _, record := range state.Records() {
		known.subjects[record.Name] = identified(record.Subject, record.Name, record.Locator)
	}
	picked, mistake := known.pick(r)
	filter := historyFilter{r, picked.names}
	if mistake != nil && len(r.Aliases) == 0 {
		filter.workloads = slices.Concat(r.Workloads, r.Stacks, r.Groups)
	}
	return filter, mistake
}

func (f historyFilter) names(d historyItem) bool {
	named := func(name string) bool { return slices.Contains(f.workloads, name) }
	byPolicy := len(f.r.Policies) > 0 && len(f.r.Workloads)+len(f.r.Stacks)+len(f.r.Groups)+len(f.r.Aliases) == 0
	if byPolicy && d.asked == nil {
		return slices.Contains(f.r.Policies, d.Policy)
	}
	return named(d.Workload) || slices.ContainsFunc(d.Workloads, named)
}

func (f historyFilter) keeps(d historyItem) bool {
	image := f.r.Image
	switch {
	case f.r.ID != "" && (d.Origin == nil || d.Origin.ID != f.r.ID):
		return false
	case image != "" && !slices.Contains(d.From, image) && !slices.Contains(d.To, image) && !strings.Contains(d.Reason, image):
		return false
	}
	return f.r.All || !f.r.Selects() || f.names(d)
}
