package roller

import (
	"context"
	"fmt"
	"runtime/debug"
	"slices"

	"github.com/amiroll/amiroll/internal/cloud"
	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/rollout"
	"github.com/amiroll/amiroll/internal/rollout/engine"
	"github.com/amiroll/amiroll/internal/store"
	"github.com/amiroll/amiroll/internal/views"
)

// stepsPerReconcile bounds how many steps one workload takes before the others have their turn.
const stepsPerReconcile = 3

// reconcile reads a workload afresh, decides, stores the intent and only then acts.
func (p *pass) reconcile(ctx context.Context, name string, at fleet.Locator) {
	p.reconciled[name] = true
	delete(p.soon, name)
	for range stepsPerReconcile {
		view := p.Look(ctx, name, at)
		if view.Detail != nil {
			view.Detail.LaunchFault = p.tryLaunches(ctx, view, p.Record(name))
		}
		decision := p.decide(ctx, view)
		if p.Peers.Guessed() {
			if err := p.ReadAll(ctx); err != nil {
				p.fail(name, err)
				return
			}
			decision = p.decide(ctx, view)
		}
		if err := p.keep(ctx, decision.Record); err != nil {
			p.fail(name, err)
			return
		}
		if at = decision.Record.Locator; decision.Soon {
			p.soon[name] = true
		}
		if len(decision.Actions) == 0 || !p.act(ctx, view, decision.Actions) {
			return
		}
		switch decision.Actions[len(decision.Actions)-1].Kind {
		case rollout.CreateChangeSet, rollout.CancelRefresh:
			p.soon[name] = true
			return
		case rollout.ExecuteChangeSet, rollout.StartRefresh, rollout.Replace, rollout.CancelUpdate, rollout.AskGate:
			// An event or the next tick brings the news.
			delete(p.soon, name)
			return
		}
	}
}

// decide turns a bug that one odd workload brings out into that workload's trouble, and not the whole pass's.
func (p *pass) decide(ctx context.Context, view *rollout.View) (decision engine.Decision) {
	name := view.Workload.Name
	defer func() {
		if cause := recover(); cause != nil {
			p.log.ErrorContext(ctx, "decision panicked", "workload", name, "cause", cause, "stack", string(debug.Stack()))
			p.fail(name, fmt.Errorf("its decision panicked: %v", cause))
			decision = engine.Undecided(p.Record(name), view)
		}
	}()
	return engine.Decide(p.Record(name), view)
}

// act makes the calls in order, and reports whether all went well.
func (p *pass) act(ctx context.Context, view *rollout.View, actions []rollout.Action) bool {
	record := p.Record(view.Workload.Name).Clone()
	succeeded := true
	for _, action := range actions {
		p.log.InfoContext(ctx, "acting", "workload", record.Name, "action", action.String())
		err := p.call(ctx, view, record, action)
		if err == nil {
			continue
		}
		p.log.WarnContext(ctx, "action failed", "workload", record.Name, "action", action.String(), "error", err)
		record.NoteFault(action, cloud.FaultOf(err))
		delete(p.soon, record.Name)
		if succeeded = false; !action.Optional() {
			break
		}
	}
	if err := p.keep(ctx, record); err != nil {
		p.fail(record.Name, err)
		return false
	}
	return succeeded
}

func (p *pass) call(ctx context.Context, view *rollout.View, record *rollout.Record, action rollout.Action) error {
	stackID := views.StackID(view.Workload, record)
	switch action.Kind {
	case rollout.AttachHook:
		return p.cloud.AttachHook(ctx, action.On, action.Value)
	case rollout.DetachHook:
		return p.cloud.DetachHook(ctx, action.On)
	case rollout.AskGate:
		return p.cloud.SendChecks(ctx, p.settings.QueueURL, action.Checks)
	case rollout.WritePin:
		return p.cloud.PutParameter(ctx, action.On, action.Value)
	case rollout.CreateChangeSet:
		return p.createChangeSet(ctx, view.Workload, action)
	case rollout.ExecuteChangeSet:
		return p.cloud.ExecuteChangeSet(ctx, stackID, action.On, action.On)
	case rollout.DeleteChangeSet:
		return p.cloud.DeleteChangeSet(ctx, stackID, action.On)
	case rollout.CancelUpdate:
		return p.cloud.CancelUpdate(ctx, stackID, action.On+"-cancel")
	case rollout.StartRefresh:
		id, err := p.cloud.StartRefresh(ctx, action.On, action.Preferences)
		if err == nil {
			record.NoteRefresh(action.On, id)
		}
		return err
	case rollout.CancelRefresh:
		return p.cloud.CancelRefresh(ctx, action.On, action.AtOnce)
	case rollout.Terminate:
		return p.terminateSurplus(ctx, action)
	case rollout.Replace:
		return p.cloud.Terminate(ctx, action.On, action.Instances)
	case rollout.AddVersion:
		return p.cloud.AddVersion(ctx, action.Source, action.Value, action.Token)
	case rollout.SetDefault:
		return p.cloud.SetDefaultVersion(ctx, action.Source, action.Value)
	case rollout.Repoint:
		return p.cloud.Repoint(ctx, action.On, action.Repoints)
	case rollout.SetCapacity:
		return p.cloud.SetCapacity(ctx, action.On, action.Capacity)
	}
	return fmt.Errorf("unknown action %q", action.Kind)
}

// terminateSurplus reads the group once more, as a refresh ends an old instance within a second of the gate's passing a new one.
func (p *pass) terminateSurplus(ctx context.Context, action rollout.Action) error {
	// Without an answer the decision stands: a surplus that stays costs old instances too.
	if groups, err := p.cloud.GroupsNamed(ctx, []string{action.On}); err == nil && len(groups) > 0 {
		action.Instances = groups[0].Spares(action.Instances)
	}
	return p.cloud.Terminate(ctx, action.On, action.Instances)
}

func (p *pass) createChangeSet(ctx context.Context, w fleet.Workload, action rollout.Action) error {
	description := "amiroll moves the AMI, and nothing else"
	if action.Rehearsal {
		description = "A rehearsal, which amiroll only reads and then deletes"
	}
	if w.ResubmitTemplate = w.ResubmitTemplate || action.Resubmit; action.RootOnly {
		w.Nested = nil
	}
	return p.cloud.CreateChangeSet(ctx, w, action.On, description, action.Parameters, action.Monitoring)
}

// keep stores a record, with the gate configs that follow from it, and sends what it has to announce.
func (p *pass) keep(ctx context.Context, record *rollout.Record) error {
	stored := p.State.Workload(record.Name)
	if err := p.writeGateConfigs(ctx, stored, record); err != nil {
		return err
	}
	before := stored.Value
	stored.Value = *record
	if err := store.Save(ctx, p.table, stored); err != nil {
		// If the write happened all the same, the revision in hand is stale, and later writes in this pass fail too.
		if stored.Value = before; record.HoldsTurn && !before.HoldsTurn {
			// The others must not take a turn that this one may have.
			p.Peers.Set(record)
		}
		return fmt.Errorf("storing its record: %w", err)
	}
	p.Adopt(record)
	if record.Phase != before.Phase || record.Why.Code != before.Why.Code {
		p.log.InfoContext(ctx, "decided", "workload", record.Name, "phase", record.Phase, "code", record.Why.Code, "reason", record.Why.Reason)
	}
	if filed, sent := p.filePatches(ctx, record.Patching.Outbox), p.send(ctx, record.Outbox); filed+sent > 0 {
		stored.Value.Outbox = slices.Clone(record.Outbox[sent:])
		stored.Value.Patching.Outbox = append([]rollout.ClosedPatches(nil), record.Patching.Outbox[filed:]...)
		if err := store.Save(ctx, p.table, stored); err != nil {
			return fmt.Errorf("storing its record: %w", err)
		}
	}
	return nil
}
