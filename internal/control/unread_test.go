package control_test

import (
	"strings"
	"testing"
	"time"

	"github.com/amiroll/amiroll/internal/api"
	"github.com/amiroll/amiroll/internal/sandbox/scenario"
)

// unreadRig has a stack, late, and a lone group, jobs, that the roller has found but cannot read for half an hour.
// Both are in the policy prod, whose window opens once that is over.
func unreadRig(t *testing.T) rig {
	const window = `"windows": [{"cron": "0 10 ? * MON *", "duration": "4h"}]`
	r := newRig(t, func(s *scenario.Scenario) {
		s.Stacks["late"] = s.Stacks["web"]
		jobs := s.Groups["api"]
		jobs.Image = "resolve:ssm:/amiroll/pins/jobs/golden.web"
		s.Groups["jobs"], s.Parameters["/amiroll/pins/jobs/golden.web"] = jobs, old
	})
	r.do(scenario.Step{Deny: &scenario.Denial{Actions: []string{"cloudformation:GetTemplate", "ec2:DescribeLaunchTemplateVersions"}, For: 30 * time.Minute}})
	r.do(scenario.Step{SetPolicy: &scenario.Policy{Name: "prod", Policy: `{"select": {"stacks": ["web", "late"], "groups": ["api", "jobs"]}, ` + window + `}`}})
	r.RunFor(10 * time.Minute)
	for _, name := range []string{"late", "jobs"} {
		if status := r.workload(name); status.Code != "missing-permission" || len(status.Images) > 0 {
			t.Fatalf("%s has been read: %+v", name, status)
		}
	}
	return r
}

func TestNamingAWorkloadThatWasNeverReadSelectsItAlone(t *testing.T) {
	r := unreadRig(t)
	for selector, want := range map[string]string{
		`"workloads":["late"]`: "late", `"stacks":["late"]`: "late", `"workloads":["late"],"policies":["prod"]`: "late",
		`"workloads":["jobs"]`: "jobs", `"groups":["jobs"]`: "jobs", `"workloads":["jobs"],"policies":["prod"]`: "jobs",
	} {
		for _, action := range []string{"refresh", "rollback", "cancel", "pause", "resume"} {
			same(t, action+" "+selector, effectNames(r.change(action, `%s,"dry_run":true`, selector)), []string{want})
		}
		for _, action := range []string{"status", "plan"} {
			found := ask[api.Status](r, `{"action":%q,%s}`, action, selector).Workloads
			if len(found) != 1 || found[0].Name != want {
				t.Errorf("%s %s: got %d workloads", action, selector, len(found))
			}
		}
	}
}

func TestAPauseHoldsAWorkloadThatWasNeverRead(t *testing.T) {
	r := unreadRig(t)
	r.change("pause", `"workloads":["late","jobs"]`)
	same(t, "paused", r.paused(), []string{"jobs", "late"})
	r.publish(patched)
	r.RunFor(3 * time.Hour)
	r.runs(old, "late", "jobs")
	r.runs(patched, "web", "api")
}

func TestASelectorSaysWhatItCouldNotBeMatchedAgainst(t *testing.T) {
	r := unreadRig(t)
	change := r.change("cancel", `"aliases":["/golden/web"],"dry_run":true`)
	same(t, "selected", effectNames(change), []string{"api", "shop", "web"})
	says(t, strings.Join(change.Warnings, "\n"), "not been read", "jobs, late")
	fails[*api.InvalidRequestError](r, `{"action":"pause","reason":"drill","groups":["`+r.group("late").Name+`"]}`, "not been read", "late")
}
