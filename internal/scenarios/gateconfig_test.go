package scenarios

import (
	"strconv"
	"testing"
	"time"

	"github.com/amiroll/amiroll/internal/sandbox/scenario"
	"github.com/amiroll/amiroll/internal/sandbox/transport"
)

func TestACrashNeverLeavesTheGateOnRulesThatWereTakenBack(t *testing.T) {
	calls := map[string]int{}
	for call := 1; call <= 30; call++ {
		calls["after call "+strconv.Itoa(call)] = call
	}
	each(t, calls, func(t *testing.T, call int) {
		w := newWorld(t, web("inline"))
		w.RunFor(6 * time.Minute)
		w.do("set_policy: {name: prod, policy: {mode: observe}}")
		w.SetFaults(scenario.Faults{CrashAt: &scenario.Crash{Call: call, Function: "roller", AfterEffect: true}})
		w.runUntil("the crash", func() bool { return len(facts[transport.Crashed](w)) > 0 })
		w.do("set_policy: {name: prod, policy: {}}")
		w.publish(badImage)
		w.runTo("03:30")
		w.wantNeverServed("web", badImage)
		w.wantRolledBack("web")
	})
}
