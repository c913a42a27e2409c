package control_test

import "testing"

func TestAPlanOrDryRunSurveysTheAccountOnce(t *testing.T) {
	r := newRig(t)
	r.Gateway.StartOutage("roller", r.Scenario.RunFor)
	for _, fields := range []string{`"action":"plan"`, `"action":"refresh","dry_run":true`, `"action":"rollback","dry_run":true`} {
		// Each survey begins by reading the policies.
		const action = "ssm:GetParametersByPath"
		before := r.Gateway.Counts()[action]
		ask[any](r, `{%s,"all":true}`, fields)
		same(t, fields+": surveys", r.Gateway.Counts()[action]-before, 1)
	}
}
