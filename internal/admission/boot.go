// Package admission decides whether a new instance goes into service. It holds the gate's record of a boot
// and the rules that move it on, as functions of what has been read and of the time. The gate makes the calls.
package admission

import (
	"time"

	"github.com/amiroll/amiroll/internal/cloudinit"
	"github.com/amiroll/amiroll/internal/fleet"
)

// Boot is the gate's record of one instance.
type Boot struct {
	Group   string `json:"group,omitempty"`
	Image   string `json:"image,omitempty"`
	Windows bool   `json:"windows,omitempty"`
	// Source is the launch template version or launch configuration.
	Source string `json:"source,omitempty"`
	// Launched is when the present boot began.
	Launched time.Time `json:"launched,omitzero"`
	// Verdict is the latest on this root volume. While Evaluation is set, a newer one is on its way.
	Verdict *fleet.Verdict `json:"verdict,omitempty"`
	// Workload and Policy are whose rules gave Verdict.
	Workload string `json:"workload,omitempty"`
	Policy   string `json:"policy,omitempty"`
	// Unfiled is set until Verdict is among the group's verdicts too.
	Unfiled    bool        `json:"unfiled,omitempty"`
	Evaluation *Evaluation `json:"watch,omitempty"`
	// Hold is the latest lifecycle action.
	Hold *Hold `json:"hold,omitempty"`
	// Gone says why the last evaluation ended with no verdict, at GoneAt: "the instance is terminated", say.
	Gone   string    `json:"gone,omitempty"`
	GoneAt time.Time `json:"gone_at,omitzero"`
	// Pooled is set once the instance has been in a warm pool, and Reports once it has reported on itself.
	Pooled  bool `json:"pooled,omitempty"`
	Reports bool `json:"reports,omitempty"`
	// Tracker is the queue message whose redelivery drives the unfinished work. It is expected back by Due.
	Tracker string    `json:"tracker,omitempty"`
	Due     time.Time `json:"due,omitzero"`
	// Asked is when the gate last asked Auto Scaling whether a new action holds the instance.
	Asked time.Time `json:"asked,omitzero"`
}

// Hold is one lifecycle action of the gate's hook.
type Hold struct {
	// Token is empty while the launch event has not been seen.
	Token string `json:"token,omitempty"`
	// Warm is set when the instance is on its way into the warm pool.
	Warm bool `json:"warm,omitempty"`
	// Inline is set when the hook is the group's owner's.
	Inline bool `json:"inline,omitempty"`
	// Timeout is how long the hook waits after Beat, the last heartbeat.
	Timeout time.Duration `json:"timeout"`
	Beat    time.Time     `json:"beat,omitzero"`
	// Answer is fleet.Continue or fleet.Abandon, stored before it is given.
	Answer string `json:"answer,omitempty"`
	// Over is set once the action has been answered or has expired.
	Over bool `json:"over,omitempty"`
}

// Evaluation is the work towards one verdict.
type Evaluation struct {
	// Since is when the gate began to look, or came back after an outage.
	Since time.Time `json:"since"`
	// After is when the verdict before it was decided: an earlier report is no evidence.
	After time.Time `json:"after,omitzero"`
	// Resumed is set where that verdict is on the first boot, and Restarted where EC2 has started the instance since.
	Resumed   bool `json:"resumed,omitempty"`
	Restarted bool `json:"restarted,omitempty"`
	// Started is when EC2 last started the instance, which for one from a running warm pool is long before its hold.
	Started time.Time `json:"started,omitzero"`
	// Unruled is set while the group's policy cannot be read. Since is then the end of the wait for it.
	Unruled bool `json:"unruled,omitempty"`

	// Released is when the hook let the instance go, to be judged in service. FailedProbation is set if that is why.
	Released        time.Time `json:"released,omitzero"`
	FailedProbation bool      `json:"failed_probation,omitempty"`

	// Paced is since when the boot has waited for a load balancer's word. It is then Registered, unless there has been a Refusal.
	Paced      time.Time `json:"paced,omitzero"`
	Registered bool      `json:"registered,omitempty"`
	Refusal    string    `json:"refusal,omitempty"`

	Probe *Probe `json:"probe,omitempty"`
	// Tried is set by an attempt to probe that lasts to the deadline, which makes it the last one.
	Tried time.Time `json:"tried,omitzero"`
	// Accepted is set once Run Command has taken a probe, and Garbled once one has run and printed no report.
	Accepted bool `json:"accepted,omitempty"`
	Garbled  bool `json:"garbled,omitempty"`
	// Finding is what the instance last said, as of Heard.
	Finding *cloudinit.Finding `json:"finding,omitempty"`
	Heard   time.Time          `json:"heard,omitzero"`

	// Trouble is the last error from Systems Manager. Recovered is zero while its calls still fail.
	Trouble   *fleet.Problem `json:"trouble,omitempty"`
	Throttled bool           `json:"throttled,omitempty"`
	Recovered time.Time      `json:"recovered,omitzero"`
}

// Failing reports whether the last call to Systems Manager failed.
func (e *Evaluation) Failing() bool { return e.Trouble != nil && e.Recovered.IsZero() }

// booted reports whether the boot has ended well. Only pacing keeps an evaluation open after that.
func (e *Evaluation) booted() bool { return e.Finding != nil && Finished(e.Finding.Outcome) }

// Probe is a command that has been sent and whose result has not been read.
type Probe struct {
	Command  string    `json:"command"`
	Document string    `json:"document"`
	Sent     time.Time `json:"sent"`
	// Until is when it stops waiting for the boot.
	Until time.Time `json:"until"`
}

// Held reports whether the gate has yet to answer a lifecycle action.
func (b *Boot) Held() bool { return b.Hold != nil && !b.Hold.Over }

// leavesPool reports whether the instance is held on its way out of a warm pool, whether or not its event said where it came from.
func (b *Boot) leavesPool() bool { return b.Held() && b.Pooled && !b.Hold.Warm }

// Judging reports whether a verdict is on its way.
func (b *Boot) Judging() bool { return b.Evaluation != nil }

// Unfinished reports whether the gate has any work left on the instance.
func (b *Boot) Unfinished() bool { return b.Judging() || b.Unfiled || b.Held() }

// Progress says what the gate is waiting for, or how it ended, with no text from the instance.
func (b *Boot) Progress() string {
	switch eval := b.Evaluation; {
	case eval == nil && b.Gone != "":
		return b.Gone
	case eval == nil && b.Verdict != nil:
		return string(b.Verdict.Outcome)
	case eval == nil:
		return "not looked at yet"
	case eval.Unruled:
		return "waiting for the group's policy to become readable"
	case eval.Failing():
		return eval.Trouble.Reason
	case eval.booted():
		return "booted; waiting for the load balancer to call an instance of the image healthy"
	case eval.Finding != nil:
		return eval.Finding.Reason
	case eval.Probe != nil:
		return "waiting for the boot to finish"
	default:
		return "waiting for the SSM agent to register, or for the instance's own report"
	}
}
