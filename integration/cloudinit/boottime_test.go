//go:build integration

package cloudinit_test

import (
	"math"
	"strconv"
	"strings"
	"testing"

	"github.com/amiroll/amiroll/internal/cloudinit"
)

// The guest shares the host's uptime, so a second boot ends at a later one.
func TestBootTimeIsTheFirstBootsOrUnknown(t *testing.T) {
	const first = "boot; cut -d ' ' -f 1 /var/lib/cloud/instance/boot-finished >/case/uptime; sleep 1; "
	const ownMessage = "#cloud-config\nfinal_message: up\nruncmd: [date]\n"
	for name, c := range map[string]struct {
		userData, scenario string
		known              bool
	}{
		"first boot":                {goodScript, first, true},
		"second boot":               {goodScript, first + "power_cycle; boot; ", true},
		"logs rotated":              {goodScript, first + "rotate_logs; ", true},
		"second boot logs rotated":  {goodScript, first + "power_cycle; boot; rotate_logs; ", false},
		"own final message":         {ownMessage, first, true},
		"own message second boot":   {ownMessage, first + "power_cycle; boot; ", false},
		"first boot cut off":        {heldScript + "sleep 600\n", "boot_until_held; kill_boot KILL; power_cycle; boot; ", false},
		"the image has another one": {goodScript, "launch_as i-0b; boot; sleep 1; power_cycle; launch_as $instance; " + first, true},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			run, want := playGuest(t, c.userData, c.scenario+"probe now", ""), 0.0
			if c.known {
				uptime, err := strconv.ParseFloat(strings.TrimSpace(run.read("uptime")), 64)
				must(t, err)
				want = math.Ceil(uptime)
			}
			if got := cloudinit.Judge(parse(t, run.read("report")), instance).BootTime.Seconds(); got != want {
				t.Errorf("%v seconds, want %v, from\n%s", got, want, run.read("report"))
			}
		})
	}
}
