package cloudinit

import "testing"

func TestAllowancesExcuseOnlyWhatTheyName(t *testing.T) {
	allowed := Allowances{Modules: []string{"package-update-upgrade-install"}, IgnoredUserData: true}
	variables := func(r *Report) { r.Parts, r.Ready = []string{"text/x-not-multipart"}, ReadyPassed }
	noUpdate := func(r *Report) {
		r.Errors = []string{"('package_update_upgrade_install', ProcessExecutionError())"}
		r.Warnings = []string{"Running module package_update_upgrade_install failed", "Package upgrade failed"}
		r.ModuleWarnings = []string{"package_update_upgrade_install 1 2"}
	}
	for name, c := range map[string]struct {
		change func(*Report)
		want   string
	}{
		"variables, and ready":     {variables, "passed/"},
		"variables, and not ready": {func(r *Report) { variables(r); r.Ready = ReadyFailed }, "/not-ready"},
		"variables, never asked":   {func(r *Report) { variables(r); r.Ready = "" }, "failed/user-data-ignored"},
		"scripts left out":         {func(r *Report) { r.Scripts, r.Ready = ScriptsNeverRan, ReadyPassed }, "passed/"},
		"scripts cut off":          {func(r *Report) { variables(r); r.Scripts = ScriptsInterrupted }, "failed/scripts-interrupted"},
		"invalid cloud-config":     {func(r *Report) { variables(r); r.Warnings = []string{"Failed loading yaml blob"} }, "failed/invalid-cloud-config"},
		"the module":               {noUpdate, "passed/"},
		"in an earlier boot":       {func(r *Report) { noUpdate(r); r.Errors = nil }, "passed/"},
		"from an older probe":      {func(r *Report) { noUpdate(r); r.ModuleWarnings = nil }, "degraded/warnings"},
		"and another":              {func(r *Report) { noUpdate(r); r.Errors = append(r.Errors, "('mounts', x)") }, "failed/module-failed"},
		"and an earlier boot's":    {func(r *Report) { noUpdate(r); r.Warnings = append(r.Warnings, "Running module mounts failed") }, "failed/module-failed"},
	} {
		r := Example(BootOK, id)
		c.change(&r)
		if got := verdict(allowed.Judge(r, id)); got != c.want {
			t.Errorf("%s: %s, want %s", name, got, c.want)
		}
		if f := Judge(r, id); f.Outcome != "failed" {
			t.Errorf("%s, with no allowances: %s", name, verdict(f))
		}
	}
}
