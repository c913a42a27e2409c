package control_test

import (
	"testing"
	"time"

	"github.com/amiroll/amiroll/internal/api"
	"github.com/amiroll/amiroll/internal/sandbox/scenario"
)

// withFixedImages adds groups whose launch templates name an image outright.
func withFixedImages(s *scenario.Scenario) {
	for name, image := range map[string]string{"fixed": old, "ahead": patched, "outside": old, "unrelated": slow} {
		group := s.Groups["api"]
		group.Image = image
		s.Groups[name] = group
	}
	s.Policies["legacy"] = `{"select":{"groups":["fixed","ahead","unrelated"]}}`
}

func strandedNames(stranded []api.Stranded) (names []string) {
	for _, found := range stranded {
		names = append(names, found.Name+" "+found.Policy)
	}
	return names
}

func TestAskingByAliasNamesWhatItLeavesOnTheOldImage(t *testing.T) {
	t.Parallel()
	r := newRig(t, withFixedImages)
	r.publish(patched)
	r.RunFor(10 * time.Minute)
	status := ask[api.Status](r, `{"action":"status","aliases":["/golden/web"]}`)
	same(t, "in status", strandedNames(status.Stranded), []string{"fixed legacy"})
	same(t, "why", []string{status.Stranded[0].Image, status.Stranded[0].Remedy}, []string{old, r.workload("fixed").Remedy})
	same(t, "within another policy", ask[api.Status](r, `{"action":"status","aliases":["/golden/web"],"policies":["prod"]}`).Stranded, nil)
	taken := r.change("refresh", `"aliases":["/golden/web"]`)
	same(t, "in a refresh", strandedNames(taken.Stranded), []string{"fixed legacy", "outside "})
	same(t, "refreshed", effectNames(taken), []string{"api", "shop", "web"})
}

func TestARequestShowsABlockedWorkloadAtOnceAndCountsNoSurplusInstance(t *testing.T) {
	t.Parallel()
	r := newRig(t, withFixedImages)
	r.publish(patched)
	r.do(scenario.Step{Outage: &scenario.Outage{Service: "roller", For: 2 * time.Minute}})
	r.change("refresh", `"workloads":["api","fixed"],"id":"fix"`)
	outcomes := func() []api.Outcome { return ask[api.Status](r, `{"action":"status","id":"fix"}`).Request.Outcomes }
	first := outcomes()
	same(t, "before the roller has seen it", []any{first[0].Blocked, first[1].Blocked, first[1].Reason}, []any{false, true, r.workload("fixed").Reason})

	surplus := false
	r.until("only the bake is left", func() bool {
		if progress := r.workload("api").Progress; progress != nil && progress.Total > 0 {
			same(t, "instances in all", progress.Total, 2)
			surplus = surplus || r.tally("api").InService[old]+r.tally("api").InService[patched] > 2
		}
		return outcomes()[0].Replaced
	})
	same(t, "three were in service at once", surplus, true)
	same(t, "phase", r.workload("api").Phase, "baking")
	r.runs(patched, "api")
}
