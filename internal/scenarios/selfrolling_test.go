package scenarios

import (
	"testing"
	"time"

	"github.com/amiroll/amiroll/internal/sandbox/compute"
	"github.com/amiroll/amiroll/internal/sandbox/stacks"
)

// selfRoller is a template whose update policy replaces the instances, and whether a hook holds the new ones.
type selfRoller struct {
	template string
	held     bool
}

var selfRolling = map[string]selfRoller{
	"rolling update":                {"rolling", true},
	"rolling update with signals":   {"signalled", true},
	"replacing update, inline hook": {"replacing-inline", true},
	"replacing update with signals": {"replacing-signals", false},
	"replacing update, unguarded":   {"replacing", false},
	"stack refresh":                 {"stack-refresh", true},
}

func TestAStackThatRollsItselfIsWatchedAndNeverRolledTwice(t *testing.T) {
	each(t, selfRolling, func(t *testing.T, c selfRoller) {
		w := newWorld(t, web(c.template))
		w.publish(newImage)
		w.runTo("02:00")
		w.wantCurrent("web", newImage)
		w.wantLaunched("web", 3)
		want(w, "updates", w.updatesByAmiroll("web"), 1)
		want(w, "amiroll's refreshes", w.calls("autoscaling:StartInstanceRefresh"), 0)
		w.wantEvents("web", "started", "finished")
	})
}

func TestAStackThatRollsItselfIsBroughtBackFromABadImage(t *testing.T) {
	each(t, selfRolling, func(t *testing.T, c selfRoller) {
		w := newWorld(t, web(c.template))
		w.publish(badImage)
		w.runTo("02:00")
		w.wantRolledBack("web", badImage)
		if c.held {
			w.wantNeverServed("web", badImage)
		}
		launched := w.tally("web").Launched
		w.runTo("08:00")
		w.wantLaunched("web", launched)
		w.publish(newerImage)
		w.runTo("09:30")
		w.wantCurrent("web", newerImage)
		w.wantEvents("web", "started", "rolled-back", "started", "finished")
	})
}

func TestOurOwnUpdateIsCancelledWhenBootsFail(t *testing.T) {
	cases := map[string]string{"rolling update": "rolling", "replacing update": "replacing-inline", "stack refresh": "stack-refresh"}
	each(t, cases, func(t *testing.T, template string) {
		w := newWorld(t, onPinOf(template))
		w.publish(badImage)
		w.runTo("01:15")
		want(w, "cancelled updates", len(facts[stacks.UpdateCancelled](w)), 1)
		w.runTo("02:00")
		w.wantRolledBack("web")
		w.wantParameter(webPin, oldImage)
	})
}

func onPinOf(template string) string {
	return "{stacks: {web: {template: " + template + ", parameters: {Image: " + webPin + "}}}, parameters: {" + webPin + ": ami-old}}"
}

func TestMissingSignalsCountAgainstTheImageAndShowTheFirstFailure(t *testing.T) {
	w := story(t, web("signalled"), prod("gate: {mode: 'off'}"))
	w.publish(badImage)
	w.runTo("08:00")
	w.wantRolledBack("web", "Group", "signal")
	want(w, "updates", w.updatesByAmiroll("web"), 1)
	want(w, "amiroll's refreshes", w.calls("autoscaling:StartInstanceRefresh"), 0)
}

func TestAReplacedGroupIsFoundAgainAndGetsTheHook(t *testing.T) {
	w := story(t, web("replacing"))
	w.wantWarning("web", "needs-inline-hook")
	before := w.group("web").Name
	w.publish(newImage)
	w.runTo("02:00")
	after := w.group("web")
	want(w, "the group kept its name", after.Name == before, false)
	groups := w.status("web").Groups
	if len(groups) != 1 || groups[0].Name != after.Name || groups[0].Hook != "attached" || after.Hook("amiroll-gate") == nil {
		t.Errorf("status has the groups %v, want %s with the hook attached", groups, after.Name)
	}
}

func TestTheWarmPoolThatARollingUpdateLeavesIsCleanedUp(t *testing.T) {
	each(t, map[string]string{"rolling update": "rolling-warm", "stack refresh": "stack-refresh-warm"}, func(t *testing.T, template string) {
		w := newWorld(t, web(template))
		w.publish(newImage)
		w.runTo("02:30")
		w.wantCurrent("web", newImage)
		twice := times(w, func(f compute.InstanceTerminated) bool { return f.Image == newImage })
		want(w, "new instances replaced again", len(twice), 0)
	})
}

func TestALongUpdateIsFollowedAcrossPagesOfEvents(t *testing.T) {
	w := story(t, web("signalled"), "{stacks: {web: {parameters: {Size: '36'}}}, faults: {short_pages: 0.5}}")
	w.publish(newImage)
	w.runTo("04:00")
	w.wantCurrent("web", newImage)
	w.wantLaunched("web", 36)
	w.wantEvents("web", "started", "finished")
}

func TestAFailedStackRollbackSaysWhatToRunAndRecovers(t *testing.T) {
	w := story(t, onPinOf("rolling"))
	w.do("fail_rollback: {name: web}")
	w.publish(badImage)
	w.runTo("03:00")
	w.wantPhase("web", failed, "UPDATE_ROLLBACK_FAILED", "continue-update-rollback --stack-name web", "Left:")
	w.wantParameter(webPin, oldImage)
	w.runTo("04:30")
	w.continueRollback("web")
	w.runTo("05:30")
	w.wantRolledBack("web", badImage)
	w.wantEvents("web", "started", "failed", "rolled-back")
}

func TestStacksThatReplaceTheirGroupsRollTogetherWhateverTheirMaintenancePolicy(t *testing.T) {
	w := story(t, "stacks: {a: {template: replacing-75}, b: {template: replacing-75}, c: {template: replacing-75}}", prod("max_parallel: 3"))
	w.publish(newImage)
	w.runTo("05:00")
	second := w.firstTold("b", "started")
	w.wantBetween("the third start", w.firstTold("c", "started"), second, second.Add(10*time.Second))
}

func TestAStackThatDoesNotWaitIsTriedOnceAWindowWhereNoAgentAnswers(t *testing.T) {
	w := story(t, web("rolling"), prod("gate: {hold: never}"), dailyWindow)
	w.RunFor(10 * time.Minute)
	w.Compute.Image(oldImage).Boot, w.Compute.Image(newImage).Boot = compute.BootNoAgent, compute.BootNoAgent
	w.publish(newImage)
	w.runTo("12:00")
	w.wantPhase("web", blocked, "control-failed")
	want(w, "attempts", len(w.told("web", "started")), 1)
}
