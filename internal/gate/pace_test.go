package gate

import (
	"testing"
	"time"

	"github.com/amiroll/amiroll/internal/admission"
	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/policy"
)

func TestTheLongestWaitFitsInTheQueuesReceiveCount(t *testing.T) {
	launched := time.Date(2027, 1, 10, 1, 0, 0, 0, time.UTC)
	for _, hook := range []time.Duration{shortestHook, 5 * time.Minute, fleet.HookTimeout, 2 * time.Hour} {
		boot := admission.Boot{Hold: &admission.Hold{Timeout: hook, Beat: launched}}
		receives, last := 1, launched.Add(min(policy.MaxHold, 100*hook))
		for now := launched; now.Before(last); receives++ {
			if now.Sub(boot.Hold.Beat) >= hook {
				t.Fatalf("a hook of %s expired after %s", hook, now.Sub(launched))
			}
			if beatDue(*boot.Hold, false, now) {
				boot.Hold.Beat = now
			}
			now = now.Add(pause(receives, boot, now, now, last))
		}
		if receives >= 1000 {
			t.Errorf("a hook of %s took %d deliveries", hook, receives)
		}
	}
}
