package scenarios

import (
	"encoding/json"
	"slices"

	"github.com/amiroll/amiroll/internal/api"
	"github.com/amiroll/amiroll/internal/rollout"
)

// wantReportToAgreeWithStatus holds every story to the report: at rest, a workload has an open patch exactly when it is behind.
func (w *world) wantReportToAgreeWithStatus() {
	var status api.Status
	var report api.Report
	for request, into := range map[string]any{`{"action":"status"}`: &status, `{"action":"report"}`: &report} {
		if answer, err := w.Peek([]byte(request)); err != nil || json.Unmarshal(answer, into) != nil {
			w.t.Errorf("%s: %v", request, err)
		}
	}
	for _, said := range status.Workloads {
		open := slices.ContainsFunc(report.Patches, func(p api.Patch) bool {
			return p.Workload == said.Name && p.Kind != rollout.TooOld && (p.State == api.PatchOpen || p.State == api.PatchOverdue)
		})
		if atRest := !said.Phase.InFlight() && said.Phase != rollout.Baking && said.Phase != rollout.Failed; atRest && open != (said.BehindSince != nil) {
			w.t.Errorf("%s is %s (%s) and behind since %v, but the report has %+v", said.Name, said.Phase, said.Code, said.BehindSince, report.Patches)
		}
	}
}
