package scan_test

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"testing"

	diff "github.com/google/go-cmp/cmp"

	"github.com/amiroll/amiroll/internal/sandbox"
	"github.com/amiroll/amiroll/internal/sandbox/account"
	"github.com/amiroll/amiroll/internal/sandbox/compute"
	"github.com/amiroll/amiroll/internal/sandbox/scenario"
	"github.com/amiroll/amiroll/internal/sandbox/sim"
	"github.com/amiroll/amiroll/internal/scan"
	"github.com/amiroll/amiroll/internal/scan/starter"
)

const scanner = "scanner"

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func same(t *testing.T, what string, got, want any) {
	t.Helper()
	if differences := diff.Diff(want, got); differences != "" {
		t.Errorf("%s (-want +got):\n%s", what, differences)
	}
}

func shapes(t *testing.T) *scenario.Scenario {
	t.Helper()
	given, err := scenario.Load("testdata/shapes.yaml")
	check(t, err)
	return given
}

// uninstalled is the account at the scenario's end, with no amiroll in it.
func uninstalled(t *testing.T, given *scenario.Scenario) *account.Account {
	t.Helper()
	a, err := account.New(given, account.Options{})
	check(t, err)
	t.Cleanup(a.Close)
	a.Run()
	return a
}

func try(t *testing.T, a *account.Account) (*scan.Result, error) {
	return scan.Run(t.Context(), a.Config(scanner), scan.Options{Account: sim.Account, Clock: a.Clock(), Together: a.Together})
}

func scanned(t *testing.T, a *account.Account) *scan.Result {
	t.Helper()
	found, err := try(t, a)
	check(t, err)
	return found
}

// labelOf names a group alike in every sandbox, which makes up the names of those in stacks.
func labelOf(stack, path string) string { return strings.TrimPrefix(stack+"/"+path, "/") }

func byLabel(a *account.Account, found *scan.Result) map[string]scan.Group {
	groups := map[string]scan.Group{}
	for _, row := range found.Groups {
		group := a.Compute.Group(row.Name)
		groups[labelOf(group.Stack, group.Path)] = row
	}
	return groups
}

func rolling(a *account.Account, found *scan.Result) []string {
	groups := byLabel(a, found)
	maps.DeleteFunc(groups, func(_ string, group scan.Group) bool { return !scan.Rolls(group.Verdict) })
	return slices.Sorted(maps.Keys(groups))
}

func written(t *testing.T, found *scan.Result) (starter.Files, *scenario.Scenario, []string) {
	t.Helper()
	files, warnings, err := starter.Make(found, "./amiroll")
	check(t, err)
	rehearsal, err := scenario.Parse(files[starter.ScenarioFile], scenario.Files(files))
	check(t, err)
	return files, rehearsal, warnings
}

func madeUp(image string) bool { return strings.HasPrefix(image, "ami-0fade") }

// rolledIn plays a scenario, and lists the groups that end on nothing but made-up images.
func rolledIn(t *testing.T, given *scenario.Scenario) (labels []string) {
	t.Helper()
	report, err := sandbox.Simulate(given, account.Options{})
	check(t, err)
	if len(report.Violations)+len(report.Warnings) > 0 {
		t.Errorf("the run went wrong: %v %v", report.Violations, report.Warnings)
	}
	for _, tally := range slices.DeleteFunc(report.Groups, func(tally compute.Tally) bool {
		return !madeUp(tally.LaunchImage) || slices.ContainsFunc(slices.Collect(maps.Keys(tally.InService)), func(image string) bool { return !madeUp(image) })
	}) {
		labels = append(labels, labelOf(*cmp.Or(tally.Stack, new("")), tally.LogicalID))
	}
	slices.Sort(labels)
	return labels
}
