package control_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/amiroll/amiroll/internal/api"
	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/sandbox/account"
	"github.com/amiroll/amiroll/internal/sandbox/scenario"
)

// waitAs returns the answer or the error of one wait through an alias, or through none.
func (r rig) waitAs(alias, kind, name string) string {
	answer, err := r.InvokeAlias(account.Control, alias, fmt.Appendf(nil, `{"action":"wait",%q:[%q]}`, kind, name))
	if err != nil {
		return err.Error()
	}
	return string(answer)
}

const (
	ready   = `{"ready":true`
	logTail = "The end of its log"
)

func TestAViewerHasNoOldInstanceOutsideThePoliciesProbed(t *testing.T) {
	r := newRig(t, withGroup("batch", old))
	lone := r.launch(old)
	r.scale("batch", 1)
	r.RunFor(4 * time.Hour)
	for kind, name := range map[string]string{"instances": lone.ID, "groups": "batch"} {
		probes := r.Gateway.Counts()["ssm:SendCommand"]
		says(t, r.waitAs(api.ReadOnlyAlias, kind, name), "in no policy", api.NeedsOperator)
		r.RunFor(time.Minute)
		same(t, "probes", r.Gateway.Counts()["ssm:SendCommand"], probes)
		says(t, r.waitAs("", kind, name), ready)
	}
	says(t, r.waitAs(api.ReadOnlyAlias, "groups", "api"), ready)
	says(t, r.waitAs(api.ReadOnlyAlias, "instances", r.launch(old).ID), ready)
}

func TestAViewerReadsNoLogFromOutsideThePolicies(t *testing.T) {
	r := newRig(t, withGroup("batch", broken, scenario.Hook{Name: fleet.HookName, DefaultResult: fleet.Abandon}))
	r.scale("batch", 3)
	for _, target := range [][2]string{{"instances", r.launch(broken).ID}, {"groups", "batch"}} {
		seen := r.waitAs(api.ReadOnlyAlias, target[0], target[1])
		says(t, seen, "failed", api.NeedsOperator)
		same(t, "the viewer has the log of "+target[1], strings.Contains(seen, logTail), false)
		says(t, r.waitAs("", target[0], target[1]), logTail)
	}
}

func TestAViewerStillReadsTheLogsOfSelectedGroups(t *testing.T) {
	r := newRig(t)
	r.change("refresh", `"stacks":["web"],"image":%q`, broken)
	group := r.group("web")
	r.until("the image is launched", func() bool { return group.Instances[len(group.Instances)-1].Image.ID == broken })
	says(t, r.waitAs(api.ReadOnlyAlias, "instances", group.Instances[len(group.Instances)-1].ID), logTail)
}
