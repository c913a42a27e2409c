package control_test

import (
	"testing"
	"time"

	"github.com/amiroll/amiroll/internal/api"
	"github.com/amiroll/amiroll/internal/sandbox/scenario"
)

func TestAPauseWithAnEndRunsOutAndEndsNoOther(t *testing.T) {
	t.Parallel()
	r := newRig(t, func(s *scenario.Scenario) {
		s.Policies = map[string]scenario.JSON{"prod": `{"select":{"stacks":["web","shop"],"groups":["api"]},"windows":[{"cron":"0 9 * * ? *","duration":"8h"}]}`}
	})
	r.change("pause", `"workloads":["shop"]`)
	r.change("pause", `"workloads":["api"],"for":"3h"`)
	taken := r.change("pause", `"all":true,"for":"1h"`)
	says(t, taken.Summary, "until 2027-01-04T10:10")
	for _, effect := range taken.Workloads[:2] {
		says(t, effect.Note, "stays paused for longer")
	}
	r.publish(patched)
	r.RunFor(55 * time.Minute)
	r.runs(old, "api", "shop", "web")
	says(t, r.workload("web").Reason, "paused until 2027-01-04T10:10")
	longer := r.workload("api")
	same(t, "the forecast is after the pause", longer.Forecast.After(taken.At.Add(3*time.Hour)) && longer.Forecast.Before(taken.At.Add(5*time.Hour)), true)

	r.RunFor(time.Hour)
	same(t, "paused after two hours", r.paused(), []string{"api", "shop"})
	r.runs(patched, "web")
	r.runs(old, "api", "shop")

	r.RunFor(2 * time.Hour)
	same(t, "paused after four", []any{r.paused(), len(r.status().Pauses)}, []any{[]string{"shop"}, 1})
	r.runs(patched, "api")
	same(t, "violations", r.Report().Violations, nil)

	r.change("pause", `"all":true,"for":"1h"`)
	r.change("resume", `"workloads":["web"]`)
	same(t, "paused after an early resume", r.paused(), []string{"api", "shop"})
	for _, length := range []string{"0s", "soon", ""} {
		fails[*api.InvalidRequestError](r, `{"action":"pause","all":true,"reason":"x","for":"`+length+`"}`, `"for"`)
	}
}
