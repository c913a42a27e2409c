//go:build integration

package deploy

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/amiroll/amiroll/internal/policy"
	"github.com/amiroll/amiroll/internal/sandbox/account"
	"github.com/amiroll/amiroll/internal/sandbox/scenario"
	"github.com/amiroll/amiroll/internal/sandbox/sim"
	"github.com/amiroll/amiroll/internal/scan"
	"github.com/amiroll/amiroll/internal/scan/starter"
)

func TestTheModuleTakesWhatAScanWrites(t *testing.T) {
	t.Parallel()
	const odd = `${file("x")} %{ if true } "\`
	given := loadScenario(t, inRepository(t, "internal", "scan", "testdata", "shapes.yaml"))
	for _, name := range []string{odd, "for"} {
		given.Groups[name] = scenario.Group{Instance: scenario.Instance{Image: "ami-0aaaaaaaaaaaaaaaa"}, ProtectNew: true}
	}
	simulated, err := account.New(given, account.Options{})
	check(t, err)
	defer simulated.Close()
	found, err := scan.Run(t.Context(), simulated.Config(sim.Outsider), scan.Options{Account: sim.Account, Clock: simulated.Clock(), Together: simulated.Together})
	check(t, err)
	files, _, err := starter.Make(found, "./module")
	check(t, err)

	w := (&workspace{t: t, folder: t.TempDir()}).withModule().withProvider(startMoto(t))
	check(t, files.Write(w.folder, false))
	w.terraform("fmt", "-check", "-diff")
	check(t, starter.Files{"packages_override.tf": "module \"amiroll\" {\n  package_directory = \"module/tests/packages\"\n}\n"}.Write(w.folder, false))
	w.terraform("init")
	if output := w.terraform("validate"); strings.Contains(output, "Warning") {
		t.Error(output)
	}
	planned, texts := w.plan(), map[string]string{}
	for _, stored := range planned.of("module.amiroll", "aws_ssm_parameter") {
		texts[stored.Index.(string)] = stored.text("insecure_value")
	}
	set := policy.Load(texts)
	if !slices.Equal(set.Names(), slices.Sorted(maps.Keys(found.Policies))) {
		t.Fatalf("the module stores %v, and %v are broken", set.Names(), set.Broken)
	}
	for name, stored := range set.Policies {
		if proposed := found.Policies[name]; !stored.Observe || !slices.Equal(stored.Select.Groups, proposed.Select.Groups) || len(stored.Overrides) != len(proposed.Overrides) {
			t.Errorf("%s is stored as %s", name, texts[name])
		}
	}
	if set.For("golden-web", odd).Refresh.Protected != "refresh" {
		t.Errorf("%s has lost its override", odd)
	}
	if kept := planned.of("module.amiroll", "aws_dynamodb_table_item"); len(kept) != 1 || !strings.Contains(kept[0].text("item"), found.PassRoles[0]) {
		t.Errorf("doctor's copy of pass_roles is %+v", kept)
	}
}
