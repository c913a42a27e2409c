package gate

import (
	"cmp"
	"context"
	"time"

	"github.com/amiroll/amiroll/internal/cloud"
	"github.com/amiroll/amiroll/internal/cloudinit"
	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/policy"
	"github.com/amiroll/amiroll/internal/store"
)

// shortestHook is the least timeout that Auto Scaling allows, assumed where the hook cannot be found.
const shortestHook = 30 * time.Second

// discover finds out whether the message means new work, and puts that in the record.
func (v *visit) discover(ctx context.Context) error {
	switch {
	case v.kind == selfReport:
		return v.discoverReport(ctx)
	case v.kind == commandEnded, v.boot.Tracker == v.id && v.boot.Judging():
		return nil
	case v.kind == launchAction && v.token != "":
		return v.discoverAction(ctx)
	case v.kind == checkRunning:
		return v.discoverRunning(ctx)
	}
	return v.discoverStandIn(ctx)
}

func (v *visit) discoverAction(ctx context.Context) error {
	if hold := v.boot.Hold; hold != nil && hold.Token == v.token {
		return nil
	}
	seen, err := v.census.sight(ctx, v.instance)
	if err != nil {
		return err
	}
	if !seen.listed() {
		v.early = v.receives <= listingReceives
		return nil
	}
	group := cmp.Or(seen.member.Group, v.group)
	hook, err := v.rulebook.hook(ctx, group, true)
	if err != nil {
		return err
	}
	hold := store.Hold{Token: v.token, Warm: v.toPool, Timeout: max(hook.Timeout, shortestHook)}
	if active, err := v.tryHold(ctx, group, hold, seen); err != nil || active {
		return err
	}
	// The hook let go before the gate came. Whatever it let in is judged all the same.
	if seen.member.Group != "" && v.boot.Verdict == nil {
		v.look(seen)
	}
	return nil
}

// discoverStandIn deals with a message that suggests a launch, but is not the hook's own.
func (v *visit) discoverStandIn(ctx context.Context) error {
	boot := v.boot
	if boot.Held() || (boot.Hold != nil && boot.Verdict != nil && v.sent.Before(boot.Verdict.Decided)) {
		return nil
	}
	member, err := v.census.membership(ctx, v.instance)
	if err != nil {
		return err
	}
	if asleep(member) {
		// EC2 can announce an instance before Auto Scaling lists it.
		v.early = v.pending && v.receives == 1
		return nil
	}
	hooked, err := v.findHold(ctx, member)
	if err != nil || v.early || (hooked && held(member)) || boot.Judging() || boot.Verdict != nil {
		return err
	}
	if !hooked {
		config, err := v.rulebook.config(ctx, member.Group)
		if err != nil || !config.Value.Gate.Watched() || warm(member) {
			return err
		}
	}
	return v.lookUp(ctx)
}

func (v *visit) discoverRunning(ctx context.Context) error {
	last := v.boot.Verdict
	if v.boot.Judging() || (last != nil && !unjudged(*last) && !last.Decided.Before(v.notBefore)) {
		return nil
	}
	member, err := v.census.membership(ctx, v.instance)
	if err != nil {
		return err
	}
	if member.Group == "" && v.group != "" && v.receives == 1 {
		v.early = true
		return nil
	}
	if held(member) || nearingHook(member) {
		if _, err := v.findHold(ctx, member); err != nil || v.early || v.boot.Held() {
			return err
		}
	}
	return v.lookUp(ctx)
}

func (v *visit) discoverReport(ctx context.Context) error {
	boot := v.boot
	heard := boot.Tracker == v.id && boot.Judging() && !boot.Watch.Heard.Before(v.sent)
	if heard || (boot.Verdict != nil && !v.sent.After(boot.Verdict.Decided)) {
		return nil
	}
	member := cloud.Membership{Group: boot.Group}
	if !boot.Held() {
		var err error
		if member, err = v.census.membership(ctx, v.instance); err != nil {
			return err
		}
		if asleep(member) {
			v.early = v.receives <= 3
			return nil
		}
	}
	rules, trusted, err := v.trustReport(ctx, member.Group)
	if err != nil || !trusted {
		return err
	}
	finding := judgeReport(v.report.Report, v.instance, rules.gate)
	if held(member) || nearingHook(member) {
		if _, err := v.findHold(ctx, member); err != nil || v.early {
			// A pending report is not worth keeping: another follows in a minute.
			v.early = v.early && !finding.Pending()
			return err
		}
	}
	// A later boot forgets the first one's failure, so it adds only to a verdict that saw no end.
	if !boot.Judging() && (boot.Verdict == nil || (!sawEnd(*boot.Verdict) && !finding.Pending())) {
		if err := v.lookUp(ctx); err != nil {
			return err
		}
	}
	v.hear(finding)
	return nil
}

func (v *visit) hear(finding cloudinit.Finding) {
	if watch := v.boot.Watch; watch != nil && v.sent.After(watch.After) {
		v.boot.Reports = true
		note(watch, finding, v.sent)
	}
}

func (v *visit) trustReport(ctx context.Context, group string) (rules, bool, error) {
	found, err := v.rulebook.rules(ctx, group, "")
	if err == nil && (found.gate.Mode != policy.GateReport || !v.report.From(found.gate.ReportRoles)) {
		// A final report is sent once, so it is not refused on the word of a cache.
		v.rulebook.forget(group)
		found, err = v.rulebook.rules(ctx, group, "")
	}
	switch {
	case err != nil:
		return found, false, err
	case found.unreadable != nil:
		v.early = v.receives <= pendingReceives
	case found.gate.Mode != policy.GateReport:
		v.log.InfoContext(ctx, "ignoring a report, as the gate's mode is not report", "instance", v.instance, "group", group)
	case !v.report.From(found.gate.ReportRoles):
		v.log.WarnContext(ctx, "refusing a report from a role that is not in gate.report_roles", "sender", v.sender, "group", group)
	default:
		return found, true, nil
	}
	return found, false, nil
}

// findHold looks for an action whose event has not come. It reports whether the group has the gate's hook.
func (v *visit) findHold(ctx context.Context, member cloud.Membership) (hooked bool, err error) {
	hook, err := v.rulebook.hook(ctx, member.Group, held(member))
	if err != nil || !hook.IsGate() {
		return false, err
	}
	if !held(member) {
		v.early = nearingHook(member) && v.receives <= pendingReceives
		return true, nil
	}
	seen, err := v.census.sight(ctx, v.instance)
	if err != nil {
		return true, err
	}
	if !seen.listed() {
		v.early = v.receives <= pendingReceives
		return true, nil
	}
	active, err := v.tryHold(ctx, member.Group, store.Hold{Warm: warm(member), Timeout: hook.Timeout}, seen)
	// Somebody else's hook holds it, and the gate's turn may be yet to come.
	answered := v.boot.Hold != nil && v.boot.Hold.Warm == warm(member)
	v.early = !active && !answered && v.kind != checkHeld && v.receives <= pendingReceives
	return true, err
}

// tryHold asks with a heartbeat whether the action is live. No description can tell: another hook
// shows the same state, and an event may be an old one.
func (v *visit) tryHold(ctx context.Context, group string, hold store.Hold, seen sighting) (active bool, err error) {
	// A gate that cannot write must not keep the hook from timing out.
	now := v.clock.Now()
	if now.Sub(v.boot.Asked) >= poll {
		v.boot.Asked = now
		if err := v.save(ctx); err != nil {
			return false, err
		}
	}
	v.group = group
	active, err = v.cloud.Heartbeat(ctx, cloud.LifecycleAction{Group: group, Instance: v.instance, Token: hold.Token})
	if !active {
		return false, err
	}
	hold.Beat = now
	if !openHold(v.boot, hold, v.message, seen) {
		return true, nil
	}
	// Stored before anything is sent: of two messages about one launch, only one goes on.
	v.boot.Tracker, v.boot.Due = v.id, time.Time{}
	v.track()
	if err := v.save(ctx); err != nil {
		return true, err
	}
	v.log.InfoContext(ctx, "holding", "instance", v.instance, "group", group, "image", v.boot.Image, "warm_pool", hold.Warm)
	return true, nil
}

// lookUp begins a watch on an instance that no hook holds.
func (v *visit) lookUp(ctx context.Context) error {
	seen, err := v.census.sight(ctx, v.instance)
	if err != nil {
		return err
	}
	if v.early = !seen.listed() && v.receives <= listingReceives; !v.early {
		v.look(seen)
	}
	return nil
}

func (v *visit) look(seen sighting) {
	if !v.boot.Judging() {
		openWatch(v.boot, seen, v.clock.Now())
	}
}

// unjudged reports whether a verdict only notes that the gate stood aside.
func unjudged(verdict fleet.Verdict) bool {
	return verdict.Cause == gateOff.Cause || verdict.Cause == bypassed.Cause
}

func blind(outcome fleet.Outcome) bool {
	return outcome == fleet.Unreachable || outcome == fleet.Unsupported
}

func sawEnd(verdict fleet.Verdict) bool {
	return !blind(verdict.Outcome) && verdict.Outcome != fleet.TimedOut
}
