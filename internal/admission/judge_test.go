package admission

import (
	"testing"

	"github.com/amiroll/amiroll/internal/cloudinit"
	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/policy"
)

func TestAReportIsJudgedWithThePolicysAllowances(t *testing.T) {
	const id = "i-0123456789abcdef0"
	report := cloudinit.Example(cloudinit.BootOK, id)
	report.Parts, report.Errors, report.Ready = []string{"text/x-not-multipart"}, []string{"('ntp', x)"}, cloudinit.ReadyPassed
	for cause, gate := range map[string]policy.Gate{
		"user-data-ignored": {TolerateModules: []string{"ntp"}},
		"module-failed":     {ReadyOutranksIgnored: true},
		"":                  {TolerateModules: []string{"ntp"}, ReadyOutranksIgnored: true},
	} {
		if f := JudgeReport(report, id, gate); f.Cause != cause || (f.Outcome == fleet.Passed) != (cause == "") {
			t.Errorf("under %+v: %+v", gate, f)
		}
	}
}
