package scenarios

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/amiroll/amiroll/internal/api"
	"github.com/amiroll/amiroll/internal/sandbox"
	"github.com/amiroll/amiroll/internal/sandbox/account"
	"github.com/amiroll/amiroll/internal/sandbox/scenario"
)

// A recipe is a heading under "Recipes" in the enrolling page, with a link to its scenario in docs/recipes.
const docs = "../../docs"

func recipes(t *testing.T) map[string]string {
	paths, err := filepath.Glob(filepath.Join(docs, "recipes", "*.yaml"))
	if err != nil || len(paths) == 0 {
		t.Fatalf("there are no recipes: %v", err)
	}
	byName := map[string]string{}
	for _, path := range paths {
		byName[filepath.Base(path)] = path
	}
	return byName
}

// Each must end with every workload current, and every group serving only an image that it did not start on.
func TestEachRecipeRolls(t *testing.T) {
	each(t, recipes(t), func(t *testing.T, path string) {
		recipe, err := scenario.Load(path)
		if err != nil {
			t.Fatal(err)
		}
		recipe.Seed = *seed
		a, err := sandbox.New(recipe, account.Options{})
		if err != nil {
			t.Fatal(err)
		}
		defer a.Close()
		var before []string
		for _, group := range a.Compute.Groups() {
			before = append(before, group.LaunchImages()...)
		}
		a.Run()
		report := a.Report()
		var status api.Status
		if err := json.Unmarshal(report.Status, &status); err != nil || len(status.Workloads) == 0 || len(report.Violations)+len(report.Warnings)+len(status.Problems) > 0 {
			t.Fatalf("the run went wrong: %v %v %v %v", err, report.Violations, report.Warnings, status.Problems)
		}
		for _, workload := range status.Workloads {
			if workload.Phase != current || workload.ActionNeeded {
				t.Errorf("%s is %s: %s", workload.Name, workload.Phase, workload.Reason)
			}
		}
		for _, group := range report.Groups {
			if len(group.InService) != 1 || group.Abandoned > 0 || slices.ContainsFunc(before, func(image string) bool { return group.InService[image] > 0 }) {
				t.Errorf("%s ends with %v in service and %d abandoned", group.LogicalID, group.InService, group.Abandoned)
			}
		}
	})
}

func TestEachRecipeHasAScenarioAndEachScenarioARecipe(t *testing.T) {
	page, err := os.ReadFile(filepath.Join(docs, "enrolling.md"))
	if err != nil {
		t.Fatal(err)
	}
	_, section, _ := strings.Cut(strings.ReplaceAll(string(page), "\r\n", "\n"), "\n## Recipes\n")
	section, _, _ = strings.Cut(section, "\n## ")
	scenarios, linked := recipes(t), []string{}
	for _, recipe := range strings.Split(section, "\n### ")[1:] {
		links := captures(`\(recipes/([\w-]+\.yaml)\)`, recipe)
		if title, _, _ := strings.Cut(recipe, "\n"); len(links) == 0 || slices.ContainsFunc(links, func(name string) bool { return scenarios[name] == "" }) {
			t.Errorf("%s links to %v, and must link to a scenario that exists", title, links)
		}
		linked = append(linked, links...)
	}
	for name := range scenarios {
		if !slices.Contains(linked, name) {
			t.Errorf("no recipe links to %s", name)
		}
	}
}
