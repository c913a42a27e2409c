package gate

import (
	"context"
	"errors"
	"time"

	"github.com/amiroll/amiroll/internal/admission"
	"github.com/amiroll/amiroll/internal/cloud"
	"github.com/amiroll/amiroll/internal/cloudinit"
	"github.com/amiroll/amiroll/internal/fleet"
)

// probe keeps one command waiting on the instance until the evaluation is over.
func (v *visit) probe(ctx context.Context, rules admission.Rules) {
	if _, over := v.boot.End(rules, v.clock.Now()); over {
		return
	}
	// A probe that ends at once, as in a shutdown, must not set off a chain of them.
	if endedAtOnce := v.collect(ctx, rules); endedAtOnce || v.boot.Evaluation.Probe != nil {
		return
	}
	if _, over := v.boot.End(rules, v.clock.Now()); !over {
		v.send(ctx, rules)
	}
}

// collect reads the result of the stored command. Its event says only that there may be one.
func (v *visit) collect(ctx context.Context, rules admission.Rules) (endedAtOnce bool) {
	eval := v.boot.Evaluation
	probe := eval.Probe
	if probe == nil {
		return false
	}
	if probe.Document != rules.Document(v.settings.Prefix) {
		eval.Probe, eval.Tried = nil, time.Time{}
		return false
	}
	step := cloudinit.Linux
	if v.boot.Windows {
		step = cloudinit.Windows
	}
	var result cloud.CommandResult
	ok := v.callSSM(ctx, rules, func() (err error) {
		result, err = v.cloud.CommandResult(ctx, probe.Command, v.msg.instance, step)
		return err
	})
	now := v.clock.Now()
	if !ok || (!result.Final && !probe.Lost(now)) {
		return false
	}
	asOf := eval.ProbeEnded(now)
	if report, err := cloudinit.ParseReport(result.Output); err == nil {
		eval.Note(admission.JudgeReport(report, v.msg.instance, rules.Gate), asOf)
	} else if result.Ran {
		eval.Garbled = true
		v.log.WarnContext(ctx, "a probe printed no report", "instance", v.msg.instance, "command", probe.Command, "error", err)
	}
	return now.Before(probe.Until) && now.Sub(probe.Sent) < poll
}

// send starts a probe, which waits on the instance so that its end is the news of the boot's.
func (v *visit) send(ctx context.Context, rules admission.Rules) {
	due := v.boot.Deadline(rules.Gate)
	wait, document := v.boot.ProbeWait(rules.Gate, v.clock.Now()), rules.Document(v.settings.Prefix)
	var command string
	v.callSSM(ctx, rules, func() (err error) {
		command, err = v.cloud.SendProbe(ctx, v.msg.instance, document, wait, rules.Gate.LogTail)
		if errors.Is(err, cloud.ErrUnregistered) {
			return nil
		}
		return err
	})
	v.boot.Evaluation.ProbeSent(command, document, wait, due, v.clock.Now())
}

// callSSM notes in the evaluation how the call went, and reports whether it worked.
func (v *visit) callSSM(ctx context.Context, rules admission.Rules, call func() error) bool {
	err := v.batch.ssmDown
	if err == nil {
		err = call()
	}
	if err == nil {
		v.boot.Evaluation.CallWorked(v.clock.Now())
		return true
	}
	v.batch.noteFault(err)
	fault := cloud.FaultOf(err)
	if fault.Kind == fleet.Transient {
		v.batch.ssmDown = err
	}
	if !v.boot.Evaluation.Failing() {
		v.log.WarnContext(ctx, "Run Command is failing", "instance", v.msg.instance, "error", err)
	}
	v.boot.CallFailed(fault.Problem(), cloud.IsThrottle(err), rules.Gate, v.clock.Now())
	return false
}
