package control

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"time"

	"github.com/amiroll/amiroll/internal/api"
	"github.com/amiroll/amiroll/internal/cloud"
	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/settings"
	"github.com/amiroll/amiroll/internal/wording"
)

// doctorRun gathers checks. A part that cannot be read is itself a finding, and the rest goes on.
type doctorRun struct {
	*Handler
	now, stopBy time.Time
	checks      []api.DoctorCheck
}

func (e *doctorRun) add(level api.Level, workload string, problem fleet.Problem) {
	e.checks = append(e.checks, api.DoctorCheck{Workload: workload, Level: level, Problem: problem})
}

func (e *doctorRun) ok(code, format string, args ...any) {
	e.add(api.OK, "", fleet.Problem{Code: code, Reason: fmt.Sprintf(format, args...)})
}

func (e *doctorRun) unread(level api.Level, workload, what string, err error) {
	problem := cloud.FaultOf(err).Problem()
	problem.Reason = what + " cannot be read: " + problem.Reason
	e.add(level, workload, problem)
}

func (h *Handler) doctor(ctx context.Context, r api.Request) (api.Doctor, error) {
	first, err := strconv.Atoi(cmp.Or(r.Page, "0"))
	if err != nil || first < 0 {
		return api.Doctor{}, badPage(r)
	}
	e := &doctorRun{Handler: h, now: h.clock.Now(), stopBy: h.deadline()}
	if err := e.checkAll(ctx, r); err != nil {
		return api.Doctor{}, err
	}
	answer := api.Doctor{Install: h.install(), Version: settings.Version, Checks: e.checks[min(first, len(e.checks)):]}
	answer.Healthy = !slices.ContainsFunc(e.checks, func(check api.DoctorCheck) bool { return check.Level == api.Error })
	if n := fitting(answer.Checks, r.Limit, pageSize); n < len(answer.Checks) {
		answer.Checks, answer.Next = answer.Checks[:n], strconv.Itoa(first+n)
	}
	return answer, nil
}

func (e *doctorRun) checkAll(ctx context.Context, r api.Request) error {
	kept, err := e.readRecords(ctx)
	if err != nil {
		e.add(api.Error, "", fleet.Problem{Code: "table", Reason: err.Error(), Remedy: cloud.FaultOf(err).Problem().Remedy})
		return nil
	}
	e.checkRoller(kept)
	e.checkAlarms(ctx)
	known, problems := recordedWorkloads(kept.State), kept.schedule.Problems
	live, err := e.surveyFleet(ctx)
	if err != nil {
		e.unread(api.Error, "", "the fleet", err)
	} else {
		known, problems = live.known, slices.Concat(live.Problems, problems)
		e.checkPolicies(live)
		e.checkDeadlines(live.Policies)
		e.checkConcurrency(ctx, live)
	}
	e.checkProblems(slices.Concat(unreadableProblems(kept.Unreadable), problems))
	e.checkOverrides(kept)
	picked, err := known.pick(r)
	if err != nil {
		return err
	}
	e.checkWorkloads(ctx, kept, known, picked)
	if live.survey != nil {
		e.checkPassRoles(ctx, live, picked.names)
	}
	return nil
}

func (e *doctorRun) checkRoller(kept records) {
	if silence := e.staleRoller(kept.schedule, e.now); silence != nil {
		e.add(api.Error, "", *silence)
	} else {
		e.ok("roller", "the roller surveyed the fleet at %s", wording.Timestamp(kept.schedule.Surveyed))
	}
	if kept.overrides.Retired {
		e.add(api.Error, "", detachedProblem)
	}
}

// checkAlarms learns of dead letters and failing functions from the module's own alarms.
func (e *doctorRun) checkAlarms(ctx context.Context) {
	prefix := e.settings.Prefix
	meanings := map[string]fleet.Problem{}
	for _, function := range []string{"roller", "gate"} {
		meanings[prefix+"-"+function+"-errors"] = fleet.Problem{
			Code: function + "-errors", Reason: "the " + function + " keeps failing",
			Remedy: "Read the log group /aws/lambda/" + prefix + "-" + function + ".",
		}
	}
	for _, queue := range []string{prefix + "-events-dead-letters", prefix + "-gate-dead-letters"} {
		meanings[queue] = fleet.Problem{
			Code: "dead-letters", Reason: "messages for amiroll were not handled", Remedy: "Read them in the queue " + queue + ", then purge it.",
		}
	}
	names := slices.Sorted(maps.Keys(meanings))
	alarms, err := e.cloud.Alarms(ctx, names)
	if err != nil {
		e.unread(api.Warning, "", "the install's alarms", err)
		return
	}
	before := len(e.checks)
	var missing []string
	for _, name := range names {
		if alarm, exists := alarms[name]; !exists {
			missing = append(missing, name)
		} else if problem := meanings[name]; alarm.Firing {
			problem.Reason += " (the alarm " + name + " is firing)"
			e.add(api.Error, "", problem)
		}
	}
	if len(missing) > 0 {
		e.add(api.Warning, "", fleet.Problem{
			Code: "no-alarms", Reason: "dead letters and failing functions were not checked, as these alarms do not exist: " + listed(missing),
			Remedy: "Set the module's create_alarms, or watch them another way.",
		})
	}
	if len(e.checks) == before {
		e.ok("alarms", "no alarm on dead letters or failing functions is firing")
	}
}

func (e *doctorRun) checkPolicies(live liveFleet) {
	selected := map[string]int{}
	for _, subject := range live.known.subjects {
		selected[subject.Policy]++
	}
	if len(live.Policies.Policies) == 0 && len(live.Problems) == 0 {
		e.add(api.Warning, "", fleet.Problem{Code: "no-policy", Reason: "there is no policy, so nothing is rolled", Remedy: "Add one to the module's policies."})
	}
	for _, name := range live.Policies.Names() {
		rules := live.Policies.Policies[name]
		what := fmt.Sprintf("the policy %s selects %s", name, wording.Count(selected[name], "workload"))
		next, opens := rules.Calendar.Next(e.now)
		switch {
		case len(rules.Calendar.Windows) > 0 && !opens:
			e.add(api.Error, "", fleet.Problem{
				Code: "no-opening", Reason: what + ", but none of its windows ever opens again", Remedy: "Correct its windows' years, or shorten its freezes.",
			})
		case selected[name] == 0:
			e.add(api.Warning, "", fleet.Problem{Code: "empty-policy", Reason: what, Remedy: "Check its select, or remove it."})
		case rules.Observe:
			e.ok("policy", "%s, and only observes", what)
		case !opens:
			e.ok("policy", "%s; it has no window, so rolls only on request", what)
		default:
			e.ok("policy", "%s; its next window opens at %s", what, wording.Timestamp(next.Opens))
		}
	}
}

func (e *doctorRun) checkProblems(problems []fleet.Problem) {
	for i, problem := range problems {
		if !slices.Contains(problems[:i], problem) {
			e.add(api.Error, "", problem)
		}
	}
}

func (e *doctorRun) checkOverrides(kept records) {
	for _, bypass := range standingBypasses(kept.overrides.Bypasses, e.now) {
		if e.now.Before(bypass.Until) {
			e.add(api.Warning, "", fleet.Problem{
				Code: "bypassed", Reason: fmt.Sprintf("the gate is bypassed for %s until %s: %s", api.Selected(bypass.Selector), wording.Timestamp(bypass.Until), bypass.Reason),
				Remedy: "Once the gate works again, run " + wording.Change("bypass", "", append(api.Flags(bypass.Selector), "--end")...) + ".",
			})
		}
	}
	for _, quarantine := range e.installStatus(kept, e.now).Quarantines {
		e.add(api.Warning, "", fleet.Problem{Code: "quarantined", Reason: quarantine.Reason, Remedy: quarantine.Remedy})
	}
}
