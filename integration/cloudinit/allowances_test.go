//go:build integration

package cloudinit_test

import (
	"strings"
	"testing"

	"github.com/amiroll/amiroll/internal/cloudinit"
	"github.com/amiroll/amiroll/internal/fleet"
)

func TestExpectedFailuresWithRealCloudInit(t *testing.T) {
	// The guest's apt-get fails, as one does that cannot reach its repositories.
	const noRepositories = `printf '#!/bin/sh\nexit 100\n' >/usr/bin/apt-get
		sed -i 's/^ - runcmd/&\n - package-update-upgrade-install/' /etc/cloud/cloud.cfg; `
	const updates = goodConfig + "package_update: true\n"
	packages, ignored := cloudinit.Allowances{Modules: []string{"package_update_upgrade_install"}}, cloudinit.Allowances{IgnoredUserData: true}
	for name, c := range map[string]struct {
		userData, scenario, ready string
		allowed                   cloudinit.Allowances
		want                      fleet.Outcome
		wayOut                    string
	}{
		"variables alone":         {"ROLE=web\n", "", "true", ignored, fleet.Passed, "gate.on_ignored_user_data"},
		"variables and not ready": {"ROLE=web\n", "", "false", ignored, "", "gate.on_ignored_user_data"},
		"no repositories":         {updates, noRepositories, "true", packages, fleet.Passed, "gate.tolerate_modules"},
		"and not ready":           {updates, noRepositories, "false", packages, "", "gate.tolerate_modules"},
		"and a second boot":       {updates, noRepositories + "boot; power_cycle; ", "", packages, fleet.Passed, "gate.tolerate_modules"},
		"and a refused signal":    {goodConfig + "  - cfn-signal -e 0\npackage_update: true\n", noRepositories, "true", packages, fleet.Passed, "gate.tolerate_modules"},
		"and a failed script":     {goodConfig + "  - exit 3\npackage_update: true\n", noRepositories, "true", packages, fleet.Failed, "gate.tolerate_modules"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			report := parse(t, playGuest(t, c.userData, c.scenario+"boot; probe now", c.ready).read("report"))
			if f := cloudinit.Judge(report, instance); f.Outcome != fleet.Failed || !strings.Contains(f.Remedy, c.wayOut) {
				t.Errorf("by default: %+v", f)
			}
			if f := c.allowed.Judge(report, instance); f.Outcome != c.want || f.Outcome != fleet.Failed && c.ready != "" && report.Ready == "" {
				t.Errorf("%+v, want %q, from\n%s", f, c.want, report.Encode())
			}
		})
	}
}
