package control_test

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/amiroll/amiroll/internal/api"
	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/rollout"
	"github.com/amiroll/amiroll/internal/sandbox/scenario"
	"github.com/amiroll/amiroll/internal/store"
)

const day = 24 * time.Hour

// onlyWeb leaves the stack shop and the group api in no policy.
func onlyWeb(settings string) func(*scenario.Scenario) {
	return func(s *scenario.Scenario) {
		s.Policies = map[string]scenario.JSON{"prod": webPolicy(settings)}
	}
}

func webPolicy(settings string) scenario.JSON {
	return scenario.JSON(`{"select":{"stacks":["web"]},"bake":"5m"` + settings + `}`)
}

func (r rig) report(fields string, args ...any) api.Report {
	r.t.Helper()
	return ask[api.Report](r, `{"action":"report"%s}`, fmt.Sprintf(fields, args...))
}

// states gives each patch as its image's last letter, its state and whether it was met.
func states(report api.Report) (all []string) {
	for _, patch := range report.Patches {
		met, _ := json.Marshal(patch.Met)
		what := string(patch.Kind)
		if patch.Image != "" {
			what = patch.Image[len(patch.Image)-1:]
		}
		all = append(all, fmt.Sprintf("%s %s %s", what, patch.State, met))
	}
	return all
}

func codes(problems []fleet.Problem) (all []string) {
	for _, problem := range problems {
		all = append(all, problem.Code)
	}
	return all
}

func near(t *testing.T, what string, got *time.Time, want time.Time) {
	t.Helper()
	if got == nil || got.Before(want.Truncate(time.Second)) || got.Sub(want) > 5*time.Minute {
		t.Errorf("%s: got %v, want within five minutes after %v", what, got, want)
	}
}

func (r rig) refreshWeb() (replaced time.Time) {
	r.change("refresh", `"workloads":["web"],"by":"on-call"`)
	before := r.tally("web").Launched
	r.until("web is replaced", func() bool {
		tally := r.tally("web")
		return tally.Launched > before && len(tally.InService) == 1 && tally.InService[tally.LaunchImage] > 0
	})
	return r.World.Now()
}

func TestAPatchIsOpenThenOverdueThenLateAndThePastStaysAsItWas(t *testing.T) {
	t.Parallel()
	r := newRig(t, onlyWeb(`,"deadline":"2h"`))
	same(t, "with nothing to take", states(r.report("")), nil)
	published := r.World.Now()
	r.publish(patched)
	r.RunFor(time.Hour)
	same(t, "before it is due", states(r.report("")), []string{"b open null"})
	early := r.World.Now().Format(time.RFC3339)

	r.change("pause", `"all":true,"by":"dana"`)
	r.RunFor(3 * time.Hour)
	open := r.report("").Patches[0]
	same(t, "once it is due", []any{open.State, *open.Met, open.Code, open.Patched}, []any{"overdue", false, "paused", nil})
	same(t, "the deadline of status", *open.Due, *r.workload("web").Deadline)

	r.change("resume", `"all":true`)
	replaced := r.refreshWeb()
	r.RunFor(time.Hour)
	report := r.report("")
	same(t, "in the end", states(report), []string{"b late false"})
	late := report.Patches[0]
	near(t, "available", late.Available, published)
	near(t, "patched", late.Patched, replaced)
	same(t, "the rest", []any{report.Account, report.Region, late.Due.Sub(*late.Available), late.Code, *late.Days}, []any{"123456789012", "us-east-1", 2 * time.Hour, "paused", 0.17})
	says(t, late.Reason, "dana")

	then := r.report(`,"until":%q`, early)
	same(t, "as it stood earlier", []any{states(then), then.Patches[0].Code, len(then.Overrides)}, []any{[]string{"b open null"}, "no-window", 0})
	same(t, "a later period", states(r.report(`,"since":"10m"`)), nil)
}

func TestASkippedImageIsPatchedByALaterOneAndAWithdrawnOneIsNotOwed(t *testing.T) {
	t.Parallel()
	r := newRig(t, onlyWeb(""))
	for _, image := range []string{patched, hotFix, slow, hotFix} {
		r.publish(image)
		r.RunFor(10 * time.Minute)
	}
	r.refreshWeb()
	r.RunFor(time.Hour)
	report := r.report("")
	same(t, "patches", states(report), []string{"b patched true", "c patched true", "f withdrawn null"})
	same(t, "patched by", []string{report.Patches[0].PatchedBy, report.Patches[1].PatchedBy}, []string{hotFix, ""})
}

func TestAnImageThatIsRolledBackIsNotPatched(t *testing.T) {
	t.Parallel()
	r := newRig(t, onlyWeb(""))
	r.publish(patched)
	r.refreshWeb()
	r.RunFor(time.Hour)
	between := r.World.Now().Format(time.RFC3339)
	r.RunFor(time.Minute)
	r.change("rollback", `"workloads":["web"]`)
	r.RunFor(time.Hour)
	r.publish(broken)
	r.change("refresh", `"workloads":["web"]`)
	r.RunFor(time.Hour)
	report := r.report("")
	same(t, "patches", states(report), []string{"b open null", "d open null"})
	says(t, strings.Join(report.Patches[0].Notes, ""), "it was patched at", "went back")
	says(t, report.Patches[1].Reason, "was rolled back here")
	same(t, "before the rollback", states(r.report(`,"until":%q`, between)), []string{"b patched true"})
}

func TestLeavingThePolicyOrRaisingTheDeadlineHidesNoMiss(t *testing.T) {
	t.Parallel()
	r := newRig(t, onlyWeb(`,"deadline":"1h"`))
	r.publish(patched)
	r.RunFor(2 * time.Hour)
	r.Parameters.Set("/amiroll/policies/prod", string(webPolicy(`,"deadline":"30d"`)), "")
	r.RunFor(10 * time.Minute)
	same(t, "with a later deadline", states(r.report("")), []string{"b overdue false"})
	before := r.report("")
	r.Parameters.Set("/amiroll/policies/prod", `{"select":{"stacks":["shop"]}}`, "")
	r.RunFor(20 * time.Minute)
	same(t, "in no policy", states(r.report(`,"workloads":["web"]`)), []string{"b left false"})

	unmanaged := func(report api.Report) (all []string) {
		for _, group := range report.Unmanaged {
			all = append(all, group.Name[:3]+" "+group.Image)
		}
		return all
	}
	same(t, "groups in no policy", unmanaged(r.report("")), []string{"api " + old, "web " + old})
	same(t, "those of an earlier day", unmanaged(r.report(`,"until":%q`, before.Now.Format(time.RFC3339))), []string{"api ", "sho "})
}

func TestAWorkloadThatCannotBeMovedIsInTheReport(t *testing.T) {
	t.Parallel()
	r := newRig(t, func(s *scenario.Scenario) {
		group := s.Groups["api"]
		group.Image = old
		s.Groups["api"], s.Policies = group, map[string]scenario.JSON{"prod": scenario.JSON(`{"select":{"groups":["api"]},"deadline":"1h"}`)}
	})
	r.RunFor(2 * time.Hour)
	report := r.report("")
	same(t, "patches", states(report), []string{"untraced overdue false"})
	same(t, "why", report.Patches[0].Reason, r.workload("api").Reason)
}

func TestOverridesIncludeThoseThatHeldWhenThePeriodBegan(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.change("pause", `"workloads":["web"],"by":"ana"`)
	r.change("pause", `"workloads":["shop"],"by":"over before"`)
	r.change("resume", `"workloads":["shop"],"by":"over before"`)
	r.change("bypass", `"all":true,"for":"5m","by":"over before"`)
	r.RunFor(time.Hour)
	r.change("resume", `"workloads":["web"],"by":"ben"`)
	r.change("quarantine", `"image":%q,"by":"cem"`, broken)
	r.change("cancel", `"workloads":["shop"],"by":"dee"`)
	asked := func(report api.Report) (all []string) {
		for _, override := range report.Overrides {
			all = append(all, override.By+" "+override.Action)
		}
		return all
	}
	same(t, "overrides", asked(r.report(`,"since":"30m"`)), []string{"ana pause", "ben resume", "cem quarantine", "dee cancel"})
	same(t, "those of web", asked(r.report(`,"since":"30m","workloads":["web"]`)), []string{"ana pause", "ben resume", "cem quarantine"})
}

func TestAReportSaysWhatOlderHistoryLacks(t *testing.T) {
	t.Parallel()
	r := newRig(t, onlyWeb(""))
	same(t, "gaps of a period that is all recorded", codes(r.report(`,"since":"5m"`).Gaps), nil)
	finished := rollout.Event{ID: "web#000002", At: r.World.Now().Add(-9 * day), Kind: "finished", Workload: "web", Policy: "prod", From: []string{slow}, To: []string{old}}
	if err := r.table().AddEvent(context.Background(), finished); err != nil {
		t.Fatal(err)
	}
	report := r.report(`,"since":"500d"`)
	same(t, "gaps", codes(report.Gaps), []string{"expired", "not-recorded", "older-history"})
	same(t, "patches", states(report), []string{"a patched null"})
	same(t, "what is not known", []any{report.Patches[0].Available, report.Patches[0].Due, report.Patches[0].Days}, []any{nil, nil, nil})
	same(t, "gaps of an earlier period", codes(r.report(`,"since":"20d","until":"10d"`).Gaps), []string{"not-recorded", "unmanaged-unknown"})
	fails[*api.InvalidRequestError](r, `{"action":"report","until":"500d"}`, "400 days")
	fails[*api.InvalidRequestError](r, `{"action":"report","workloads":["wbe"]}`, `did you mean "web"`)
	fails[*api.InvalidRequestError](r, `{"action":"report","page":"2"}`, `"page"`)
}

func TestALongReportComesInPagesWithEachPatchOnce(t *testing.T) {
	t.Parallel()
	r := newRig(t, onlyWeb(""))
	r.publish(patched)
	r.RunFor(10 * time.Minute)
	const workloads, each = 150, 80
	for i := range workloads {
		closed := rollout.ClosedPatches{At: r.World.Now(), Workload: "web" + strings.Repeat("-", i%3) + fmt.Sprint(i), Policy: "prod"}
		for j := range each {
			at := closed.At.Add(-time.Duration(j) * day)
			closed.Patches = append(closed.Patches, rollout.Patch{Kind: rollout.NewImage, Image: fmt.Sprint("ami-", j), Name: strings.Repeat("n", 300), Available: at, Patched: at})
		}
		if err := r.table().AddPatches(context.Background(), closed); err != nil {
			t.Fatal(err)
		}
	}
	var listed []string
	pages := 0
	for page := ""; pages == 0 || page != ""; pages++ {
		report := r.report(`,"page":%q`, page)
		for _, patch := range report.Patches {
			listed = append(listed, patch.Workload+" "+patch.Image)
		}
		page = report.Next
	}
	same(t, "pages, patches and distinct ones", []int{pages, len(listed), len(slices.Compact(slices.Sorted(slices.Values(listed))))}, []int{2, workloads*each + 1, workloads*each + 1})

	batch, err := r.table().Patches(context.Background(), "", 2)
	rest, restErr := r.table().Patches(context.Background(), batch.Last, workloads)
	same(t, "batches", []any{len(batch.ByWorkload), len(rest.ByWorkload), rest.Last, err, restErr}, []any{2, workloads - 2, "", nil, nil})
}

func TestALongListOfGroupsInNoPolicyIsKeptWhole(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	list := store.Unmanaged{At: r.World.Now()}
	for i := range 5000 {
		list.Groups = append(list.Groups, fmt.Sprintf("%0200d", i))
	}
	if err := r.table().AddUnmanaged(context.Background(), list); err != nil {
		t.Fatal(err)
	}
	read, err := r.table().UnmanagedAt(context.Background(), r.World.Now())
	same(t, "read back", []any{slices.Equal(read.Groups, list.Groups), err}, []any{true, nil})
}

func TestAnImagePastMaxImageAgeIsOverdueWhateverTheAliasSays(t *testing.T) {
	t.Parallel()
	r := newRig(t, onlyWeb(`,"max_image_age":"2d12h"`))
	r.publish(patched)
	r.refreshWeb()
	r.RunFor(time.Hour)
	limit := time.Date(2027, 1, 4, 12, 0, 0, 0, time.UTC)
	same(t, "while it is young", []any{r.workload("web").Phase, r.workload("web").Overdue}, []any{"current", false})
	since, told := r.World.Now().Format(time.RFC3339), len(r.Report().Notifications)

	r.RunFor(3 * time.Hour)
	web := r.workload("web")
	same(t, "once it is old", []any{web.Phase, web.Code, web.Overdue, web.ActionNeeded, *web.Deadline}, []any{"blocked", "image-too-old", true, true, limit})
	notes := r.Report().Notifications[told:]
	same(t, "notifications", len(notes), 1)
	says(t, notes[0].Message, "max_image_age of 2d12h", "/golden/web names nothing young enough")
	same(t, "the report", states(r.report(`,"since":%q`, since)), []string{"too-old overdue false"})

	r.publish(hotFix)
	r.RunFor(10 * time.Minute)
	web = r.workload("web")
	same(t, "with a younger image on the alias", []any{web.Phase, web.Overdue, *web.Deadline, web.Warnings[0].Code}, []any{"waiting", true, limit, "image-too-old"})
	r.refreshWeb()
	r.RunFor(time.Hour)
	same(t, "on that image", []any{r.workload("web").Phase, r.workload("web").Overdue}, []any{"current", false})
	same(t, "the report then", states(r.report(`,"since":%q`, since)), []string{"too-old late false", "c patched true"})
	same(t, "violations", r.Report().Violations, nil)
}

func TestAWorkloadIsNotLateForAnOldImageBeforeItRanIt(t *testing.T) {
	t.Parallel()
	r := newRig(t, onlyWeb(`,"max_image_age":"2d12h"`))
	r.publish(patched)
	r.refreshWeb()
	r.RunFor(time.Hour)
	wentBack := r.World.Now()
	r.change("rollback", `"workloads":["web"]`)
	r.RunFor(time.Hour)
	r.runs(old, "web")

	tooOld := slices.DeleteFunc(r.report("").Patches, func(patch api.Patch) bool { return patch.Kind != rollout.TooOld })
	same(t, "the times on it", states(api.Report{Patches: tooOld}), []string{"too-old late false", "too-old overdue false"})
	near(t, "the second began", tooOld[len(tooOld)-1].Available, wentBack)
}

func TestABlockedWorkloadOnAnOldImageIsNotToldToRefresh(t *testing.T) {
	t.Parallel()
	r := newRig(t, withFixedImages, func(s *scenario.Scenario) {
		s.Policies["legacy"] = `{"select":{"groups":["fixed"]},"max_image_age":"1d"}`
	})
	fixed := r.workload("fixed")
	same(t, "the warning", []string{fixed.Warnings[0].Code, fixed.Warnings[0].Remedy}, []string{"image-too-old", fixed.Remedy})
}
