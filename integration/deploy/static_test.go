//go:build integration

package deploy

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func TestTheModuleIsFormattedAndPassesTheLinters(t *testing.T) {
	t.Parallel()
	root := inRepository(t)
	succeed(t, command(t, root, nil, "terraform", "fmt", "-check", "-diff", "-recursive", "terraform", "integration/deploy/testdata", "integration/live"))
	succeed(t, command(t, root, nil, "shellcheck", glob(t, inRepository(t, "scripts", "*.sh"))...))
	templates := append(glob(t, inRepository(t, "terraform", "examples", "*", "*.yaml")), glob(t, inRepository(t, "integration", "live", "*.yaml"))...)
	succeed(t, command(t, root, nil, "cfn-lint", templates...))
	module := (&workspace{t: t, folder: t.TempDir()}).withModule()
	succeed(t, command(t, filepath.Join(module.folder, "module"), nil, "tflint", "--recursive", "--max-workers", "2", "--call-module-type", "none"))
}

var registrySource = regexp.MustCompile(`source += "terraform-aws-modules/.*\n +version = .*`)

func TestTheModuleAndItsExamples(t *testing.T) {
	t.Parallel()
	w := (&workspace{t: t, folder: t.TempDir()}).withModule().withLive("live", "../module").withProvider("")

	published := filepath.Join(w.folder, "module", "examples", "published-module", "main.tf")
	writeFile(t, published, registrySource.ReplaceAllString(string(readFile(t, published)), `source = "../../../stand_in"`))
	check(t, os.CopyFS(filepath.Join(w.folder, "stand_in"), os.DirFS(filepath.Join("testdata", "stand_in"))))

	// One root that calls them all is validated in the time that one of them would take.
	root := "module \"live\" {\n  source = \"./live\"\n}\n"
	for _, example := range glob(t, filepath.Join(w.folder, "module", "examples", "*", "main.tf")) {
		name := filepath.Base(filepath.Dir(example))
		root += fmt.Sprintf("module %q {\n  source = \"./module/examples/%s\"\n", name, name)
		for variable, value := range map[string]string{"stacks": `["web"]`, "subnet_ids": `["subnet-1"]`, "subnet_id": `"subnet-1"`, "name": `"web"`, "first_image": `"ami-1"`, "security_group_ids": `["sg-1"]`} {
			if strings.Contains(string(readFile(t, example)), fmt.Sprintf("variable %q", variable)) {
				root += fmt.Sprintf("  %s = %s\n", variable, value)
			}
		}
		root += "}\n"
	}
	writeFile(t, filepath.Join(w.folder, "main.tf"), root)

	for _, name := range []string{"terraform", "tofu"} {
		t.Run("are valid under "+name, func(t *testing.T) {
			succeed(t, w.command(name, "get"))
			if output := succeed(t, w.command(name, "validate")); strings.Contains(output, "Warning") {
				t.Error(output)
			}
		})
	}
	t.Run("pass terraform test", func(t *testing.T) {
		succeed(t, w.command("terraform", "-chdir=module", "init"))
		if output := succeed(t, w.command("terraform", "-chdir=module", "test")); !strings.Contains(output, " 0 failed") || strings.Contains(output, " 0 passed") {
			t.Error(output)
		}
	})
}
