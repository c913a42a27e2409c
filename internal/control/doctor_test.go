package control_test

import (
	"slices"
	"testing"
	"time"

	"github.com/amiroll/amiroll/internal/api"
	"github.com/amiroll/amiroll/internal/cloud"
	"github.com/amiroll/amiroll/internal/sandbox/scenario"
	"github.com/amiroll/amiroll/internal/sandbox/sim"
	"github.com/amiroll/amiroll/internal/sandbox/transport"
)

func (r rig) setAlarm(name, state string) {
	r.do(scenario.Step{SetAlarm: &scenario.Alarm{Name: "amiroll-" + name, State: state}})
}

func (r rig) setPolicy(text scenario.JSON) {
	r.do(scenario.Step{SetPolicy: &scenario.Policy{Name: "retail", Policy: text}})
}

func TestDoctorFindsEachAilment(t *testing.T) {
	for name, c := range map[string]struct {
		harm    func(rig)
		finding string
	}{
		"none":          {func(rig) {}, ""},
		"silent roller": {func(r rig) { r.Gateway.StartOutage("roller", time.Hour); r.RunFor(20 * time.Minute) }, "error roller-silent"},
		"silent gate": {func(r rig) {
			r.Gateway.StartOutage("gate", time.Hour)
			r.do(scenario.Step{SetCapacity: &scenario.Capacity{Target: scenario.Target{Group: "api"}, Desired: 3}})
			r.RunFor(5 * time.Minute)
		}, "error gate-silent"},
		"no mapping":    {func(r rig) { r.Lambda.Mappings = nil }, "error gate-unmapped"},
		"dead letters":  {func(r rig) { r.setAlarm("gate-dead-letters", "ALARM") }, "error dead-letters"},
		"no alarms":     {func(r rig) { r.setAlarm("gate-errors", "deleted") }, "warning no-alarms"},
		"broken policy": {func(r rig) { r.setPolicy(`{"select":{"stacks":["shop"]},"bake":"soon"}`) }, "error policy-broken"},
		"no opening": {func(r rig) {
			r.setPolicy(`{"select":{"stacks":["shop"]},"windows":[{"cron":"0 2 ? * SUN 2026","duration":"4h"}]}`)
		}, "error no-opening"},
		"empty policy": {func(r rig) { r.setPolicy(`{"select":{"tags":{"team":"none"}}}`) }, "warning empty-policy"},
		"hook gone": {func(r rig) {
			if err := cloud.New(r.Config(sim.Outsider)).DetachHook(r.t.Context(), "api"); err != nil {
				r.t.Fatal(err)
			}
		}, "warning hook-missing"},
		"missing permission": {func(r rig) {
			r.Gateway.Deny(transport.Denial{Actions: []string{"cloudformation:CreateChangeSet"}})
			r.change("refresh", `"stacks":["web"],"image":%q`, hotFix)
			r.RunFor(5 * time.Minute)
		}, "error missing-permission"},
		"overdue": {func(r rig) {
			r.setPolicy(`{"select":{"stacks":["shop"]},"deadline":"1h"}`)
			r.publish(patched)
			r.RunFor(2 * time.Hour)
		}, "error overdue"},
		"paused":     {func(r rig) { r.change("pause", `"all":true`) }, "warning paused"},
		"bypassed":   {func(r rig) { r.change("bypass", `"all":true,"for":"1h"`) }, "warning bypassed"},
		"table down": {func(r rig) { r.Gateway.StartOutage("dynamodb", time.Hour) }, "error table"},
		"SSM down":   {func(r rig) { r.Gateway.StartOutage("ssm", time.Hour) }, "error aws-unavailable"},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			for _, alarm := range []string{"roller-errors", "gate-errors", "events-dead-letters", "gate-dead-letters"} {
				r.setAlarm(alarm, "OK")
			}
			c.harm(r)
			doctor := ask[api.Doctor](r, `{"action":"doctor"}`)
			var findings []string
			for _, check := range doctor.Checks {
				if check.Level != api.OK {
					findings = append(findings, string(check.Level)+" "+check.Code)
				}
			}
			if c.finding == "" {
				same(t, "findings", []any{findings, doctor.Healthy}, []any{[]string{}, true})
			} else if !slices.Contains(findings, c.finding) || (doctor.Healthy && c.finding[0] == 'e') {
				t.Errorf("want %s, got %v and healthy=%v", c.finding, findings, doctor.Healthy)
			}
		})
	}
}
