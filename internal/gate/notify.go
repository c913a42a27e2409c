package gate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/amiroll/amiroll/internal/admission"
	"github.com/amiroll/amiroll/internal/cloud"
	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/metrics"
	"github.com/amiroll/amiroll/internal/notify"
	"github.com/amiroll/amiroll/internal/rollout"
	"github.com/amiroll/amiroll/internal/store"
)

// noticeEvery keeps an outage in a large scale-out from sending a mail for each instance.
const noticeEvery = time.Hour

func (v *visit) notify(ctx context.Context, verdict fleet.Verdict) error {
	if !admission.AdmittedBlind(verdict) {
		return nil
	}
	last, err := v.table.BlindNotice(ctx, verdict.Group)
	if err != nil || (last.Value.Image == verdict.Image && verdict.Decided.Sub(last.Value.Sent) < noticeEvery) {
		return err
	}
	why := "the group has run this image before"
	if verdict.Waived {
		why = "the gate is bypassed, or the policy does not enforce it"
	}
	err = notify.Send(ctx, v.cloud, v.settings, rollout.Event{
		ID: verdict.Instance, At: verdict.Decided, Kind: rollout.EventAdmittedBlind, Workload: cmp.Or(v.boot.Workload, verdict.Group), Policy: v.boot.Policy,
		Reason: fmt.Sprintf("%s (%s) was admitted to %s although its boot could not be judged, because %s. It is %s: %s. "+
			"For the next hour, more such instances of this group and image are only counted, in the AdmittedBlind metric.",
			verdict.Instance, verdict.Image, verdict.Group, why, verdict.Outcome, verdict.Reason),
		Remedy: verdict.Remedy,
	}, v.clock.Now())
	if _, published := errors.AsType[notify.ChatError](err); published {
		v.log.ErrorContext(ctx, "cannot send a chat message", "instance", v.msg.instance, "error", err)
	} else if fault := cloud.FaultOf(err); fault != nil {
		if fault.Kind == fleet.Transient && v.clock.Now().Sub(verdict.Decided) < noticeEvery {
			return err
		}
		v.log.ErrorContext(ctx, "cannot send a notification", "instance", v.msg.instance, "error", err)
		return nil
	}
	last.Value, last.Expires = store.BlindNotice{Image: verdict.Image, Sent: verdict.Decided}, verdict.Decided.Add(recordLife)
	if err := store.Save(ctx, v.table, last); !errors.Is(err, store.ErrConflict) {
		return err
	}
	return nil
}

func (v *visit) measure(ctx context.Context, verdict fleet.Verdict) {
	values := []metrics.Value{metrics.Count("Admitted", 1)}
	switch {
	case verdict.Refused():
		values[0] = metrics.Count("Abandoned", 1)
	case admission.AdmittedBlind(verdict):
		values = append(values, metrics.Count("AdmittedBlind", 1))
	case admission.Finished(verdict.Outcome):
		values = append(values, metrics.Seconds("BootSeconds", verdict.Decided.Sub(verdict.Launched)))
	}
	if err := v.metrics.Write(v.clock.Now(), v.boot.Policy, values...); err != nil {
		v.log.WarnContext(ctx, "cannot write metrics", "error", err)
	}
}

// fileDenial names, among the group's verdicts, a permission without which the gate cannot judge or answer.
// The hook is left to its default result. Dating it by the message files it once.
func (v *visit) fileDenial(ctx context.Context, fault *fleet.Fault) {
	problem := fault.Problem()
	verdict := fleet.Verdict{
		Instance: v.msg.instance, Group: v.group, Launched: v.msg.sent, Decided: v.msg.sent,
		Outcome: fleet.Unreachable, Cause: problem.Code, Reason: problem.Reason, Remedy: problem.Remedy,
	}
	if v.boot != nil {
		verdict.Group, verdict.Image = cmp.Or(v.boot.Group, v.group), v.boot.Image
	}
	if verdict.Group == "" || (v.boot != nil && v.boot.Tracker != "" && v.boot.Tracker != v.msg.id) {
		return
	}
	if err := v.table.AddVerdict(ctx, verdict); err != nil {
		v.log.ErrorContext(ctx, "cannot file a verdict", "instance", v.msg.instance, "error", err)
	}
}
