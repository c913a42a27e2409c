package gate

import (
	"cmp"
	"context"
	"time"

	"github.com/amiroll/amiroll/internal/admission"
	"github.com/amiroll/amiroll/internal/cloud"
	"github.com/amiroll/amiroll/internal/policy"
)

// shortestHook is the least timeout that Auto Scaling allows, assumed where the hook cannot be found.
const shortestHook = 30 * time.Second

// discover finds out whether the message means new work, and puts that in the record.
// A message is early if it came before AWS shows what it is about, and must come again.
func (v *visit) discover(ctx context.Context) (early bool, err error) {
	switch {
	case v.msg.kind == selfReport:
		return v.discoverReport(ctx)
	case v.msg.kind == commandEnded, v.boot.Tracker == v.msg.id && v.boot.Judging():
		return false, nil
	case v.msg.kind == launchAction && v.msg.token != "":
		return v.discoverAction(ctx)
	case v.msg.kind == checkRunning:
		return v.discoverRunning(ctx)
	}
	return v.discoverStandIn(ctx)
}

func (v *visit) discoverAction(ctx context.Context) (early bool, err error) {
	if hold := v.boot.Hold; hold != nil && hold.Token == v.msg.token {
		return false, nil
	}
	seen, err := v.batch.census.sight(ctx, v.msg.instance)
	if err != nil {
		return false, err
	}
	if !seen.listed() {
		return v.msg.receives <= listingReceives, nil
	}
	group := cmp.Or(seen.member.Group, v.group)
	hook, err := v.rulebook.hook(ctx, group, true)
	if err != nil {
		return false, err
	}
	hold := admission.Hold{Token: v.msg.token, Warm: v.msg.toPool, Inline: hook.Inline(), Timeout: max(hook.Timeout, shortestHook)}
	if active, err := v.tryHold(ctx, group, hold, seen); err != nil || active {
		return false, err
	}
	// The hook let go before the gate came. Whatever it let in is judged all the same.
	if seen.member.Group != "" && v.boot.Verdict == nil {
		v.boot.OpenEvaluation(seen.instance(), v.clock.Now())
	}
	return false, nil
}

// discoverStandIn deals with a message that suggests a launch, but is not the hook's own.
func (v *visit) discoverStandIn(ctx context.Context) (early bool, err error) {
	boot := v.boot
	if boot.Held() || answeredSince(*boot, v.msg.sent) {
		return false, nil
	}
	member, err := v.batch.census.membership(ctx, v.msg.instance)
	if err != nil {
		return false, err
	}
	if asleep(member) {
		return false, nil
	}
	found, err := v.findHold(ctx, member)
	if err != nil || found.early || (found.hooked && held(member)) || boot.Judging() || boot.Verdict != nil {
		return found.early, err
	}
	if !found.hooked {
		config, err := v.rulebook.config(ctx, member.Group)
		if err != nil || !config.Value.Gate.Watched() || warm(member) {
			return false, err
		}
	}
	return v.lookUp(ctx)
}

// answeredSince reports whether a held boot has had its verdict after that time.
func answeredSince(boot admission.Boot, at time.Time) bool {
	return boot.Hold != nil && boot.Verdict != nil && at.Before(boot.Verdict.Decided)
}

func (v *visit) discoverRunning(ctx context.Context) (early bool, err error) {
	last := v.boot.Verdict
	if v.boot.Judging() || (last != nil && !last.Unjudged() && !last.Decided.Before(v.msg.notBefore)) {
		return false, nil
	}
	member, err := v.batch.census.membership(ctx, v.msg.instance)
	if err != nil {
		return false, err
	}
	if member.Group == "" && v.group != "" && v.msg.receives == 1 {
		return true, nil
	}
	if held(member) || nearingHook(member) {
		if found, err := v.findHold(ctx, member); err != nil || found.early || v.boot.Held() {
			return found.early, err
		}
	}
	return v.lookUp(ctx)
}

func (v *visit) discoverReport(ctx context.Context) (early bool, err error) {
	boot := v.boot
	heard := boot.Tracker == v.msg.id && boot.Judging() && !boot.Evaluation.Heard.Before(v.msg.sent)
	if heard || (boot.Verdict != nil && !v.msg.sent.After(boot.Verdict.Decided)) {
		return false, nil
	}
	member := cloud.Membership{Group: boot.Group}
	if !boot.Held() {
		if member, err = v.batch.census.membership(ctx, v.msg.instance); err != nil {
			return false, err
		}
		if asleep(member) {
			return v.msg.receives <= 3, nil
		}
	}
	rules, err := v.reportRules(ctx, member.Group)
	if err != nil {
		return false, err
	}
	if rules.Unreadable != nil {
		return v.msg.receives <= pendingReceives, nil //nolint:nilerr // Not a failure: a later delivery may find the policy.
	}
	if !v.trustsReport(ctx, rules.Gate, member.Group) {
		return false, nil
	}
	finding := admission.JudgeReport(v.msg.report.Report, v.msg.instance, rules.Gate)
	if held(member) || nearingHook(member) {
		if found, err := v.findHold(ctx, member); err != nil || found.early {
			// A pending report is not worth keeping: another follows in a minute.
			return found.early && !finding.Pending(), err
		}
	}
	if boot.WantsReport(finding) {
		if early, err = v.lookUp(ctx); err != nil {
			return false, err
		}
	}
	boot.HearReport(finding, v.msg.sent)
	return early, nil
}

func (v *visit) reportRules(ctx context.Context, group string) (admission.Rules, error) {
	rules, err := v.rulebook.rules(ctx, group, "")
	if err != nil || (rules.Gate.Mode == policy.GateReport && v.msg.report.From(rules.Gate.ReportRoles)) {
		return rules, err
	}
	// A final report is sent once, so it is not refused on the word of a cache.
	v.rulebook.forget(group)
	return v.rulebook.rules(ctx, group, "")
}

func (v *visit) trustsReport(ctx context.Context, gate policy.Gate, group string) bool {
	switch {
	case gate.Mode != policy.GateReport:
		v.log.InfoContext(ctx, "ignoring a report, as the gate's mode is not report", "instance", v.msg.instance, "group", group)
	case !v.msg.report.From(gate.ReportRoles):
		v.log.WarnContext(ctx, "refusing a report from a role that is not in gate.report_roles", "sender", v.msg.sender, "group", group)
	default:
		return true
	}
	return false
}

// holdSearch says whether the group has the gate's hook, and whether that may be yet to hold the instance.
type holdSearch struct{ hooked, early bool }

// findHold looks for an action whose event has not come.
func (v *visit) findHold(ctx context.Context, member cloud.Membership) (holdSearch, error) {
	hook, err := v.rulebook.hook(ctx, member.Group, held(member))
	if err != nil || !hook.IsGate() {
		return holdSearch{}, err
	}
	mayWait := v.msg.receives <= pendingReceives
	if !held(member) {
		return holdSearch{hooked: true, early: nearingHook(member) && mayWait}, nil
	}
	seen, err := v.batch.census.sight(ctx, v.msg.instance)
	if err != nil || !seen.listed() {
		return holdSearch{hooked: true, early: mayWait}, err
	}
	active, err := v.tryHold(ctx, member.Group, admission.Hold{Warm: warm(member), Inline: hook.Inline(), Timeout: hook.Timeout}, seen)
	// Somebody else's hook holds it, and the gate's turn may be yet to come.
	answered := v.boot.Hold != nil && v.boot.Hold.Warm == warm(member)
	return holdSearch{hooked: true, early: !active && !answered && v.msg.kind != checkHeld && mayWait}, err
}

// tryHold asks with a heartbeat whether the action is live. No description can tell: another hook
// shows the same state, and an event may be an old one.
func (v *visit) tryHold(ctx context.Context, group string, hold admission.Hold, seen sighting) (active bool, err error) {
	// A gate that cannot write must not keep the hook from timing out. A heartbeat just after the hook's event hardly does.
	now := v.clock.Now()
	justBegun := v.msg.kind == launchAction && now.Sub(v.msg.sent) < poll
	if !justBegun && now.Sub(v.boot.Asked) >= poll {
		v.boot.Asked = now
		if err := v.save(ctx); err != nil {
			return false, err
		}
	}
	v.group = group
	active, err = v.cloud.Heartbeat(ctx, cloud.LifecycleAction{Group: group, Instance: v.msg.instance, Token: hold.Token})
	if !active {
		return false, err
	}
	hold.Beat = now
	launch := admission.Launch{Group: group, Sent: v.msg.sent, FromPool: v.msg.fromPool, NewRootVolume: v.msg.newRootDisk}
	if !v.boot.OpenHold(hold, launch, seen.instance()) {
		return true, nil
	}
	// Stored before anything is sent: of two messages about one launch, only one goes on.
	v.boot.Tracker, v.boot.Due = v.msg.id, time.Time{}
	if err := v.saveTracked(ctx, time.Time{}); err != nil {
		return true, err
	}
	v.log.InfoContext(ctx, "holding", "instance", v.msg.instance, "group", group, "image", v.boot.Image, "warm_pool", hold.Warm)
	return true, nil
}

// lookUp begins an evaluation on an instance that no hook holds.
func (v *visit) lookUp(ctx context.Context) (early bool, err error) {
	seen, err := v.batch.census.sight(ctx, v.msg.instance)
	if err != nil {
		return false, err
	}
	if !seen.listed() && v.msg.receives <= listingReceives {
		return true, nil
	}
	v.boot.OpenEvaluation(seen.instance(), v.clock.Now())
	return false, nil
}
