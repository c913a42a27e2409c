package stacks

import (
	"errors"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/amiroll/amiroll/internal/sandbox/compute"
	"github.com/amiroll/amiroll/internal/sandbox/sim"
)

// operation is one creation or update of a root stack, with its nested stacks and its rollback.
// It works on one resource at a time.
type operation struct {
	service              *Service
	root                 *Stack
	id, principal, token string
	// eventToken is what its events carry: its own token, until a cancellation brings another.
	eventToken string
	changeSet  *changeSet
	// frozen holds what a change set resolved for nested stacks.
	frozen map[*Stack]Settings
	// seeding makes every step instant and silent.
	seeding, keepsFailure, undoing bool

	// visits are the stacks that it has entered, parents first.
	visits []*visit
	// interrupt fails the step that is being waited for.
	interrupt func(error)
	failure   string
	before    State
	changed   []ResourceChanged
}

// visit remembers how the operation found a stack.
type visit struct {
	stack     *Stack
	settings  Settings
	bootNeeds []string
	resources map[string]*resource
	// made are the resources that the operation created there.
	made  []*resource
	isNew bool
}

var errCancelled = errors.New("Resource update cancelled") //nolint:staticcheck // CloudFormation's words

func (s *Service) newOperation(root *Stack, principal, token string) *operation {
	root.operation = &operation{service: s, root: root, id: s.world.UUID(), principal: principal, token: token, eventToken: token}
	return root.operation
}

func (op *operation) visitOf(st *Stack) *visit {
	for _, v := range op.visits {
		if v.stack == st {
			return v
		}
	}
	return nil
}

func (op *operation) cause(why compute.Why) compute.Cause {
	return compute.Cause{Why: why, By: op.principal, Update: op.id}
}

// wait goes on after the named step, or at once with an error if the update is cancelled meanwhile.
func (op *operation) wait(step string, usual time.Duration, then func(error)) {
	if op.seeding {
		then(nil)
		return
	}
	finish, world := op.interruptible(then), op.service.world
	world.After(world.Latency(step, usual), func() { finish(nil) })
}

// interruptible returns a function that calls then only once, and lets a cancellation get there first.
func (op *operation) interruptible(then func(error)) func(error) {
	over := false
	op.interrupt = func(err error) {
		if !over {
			over = true
			then(err)
		}
	}
	return op.interrupt
}

// may checks the caller's permissions, which count only where the stack has no role.
func (op *operation) may(resource string, actions ...string) error {
	for _, action := range actions {
		if op.root.Role != "" {
			break
		}
		if err := op.service.authorize(op.principal, action, resource); err != nil {
			return err
		}
	}
	return nil
}

func (op *operation) record(st *Stack, r *resource, status, reason string) {
	at := op.service.world.Now()
	if op.seeding {
		at = st.Created
	}
	st.events = append(st.events, event{op.service.next(), at, r.logicalID, r.physicalID, r.kind, status, reason, op.eventToken, op.id})
}

func (op *operation) setStatus(st *Stack, status, reason string) {
	world := op.service.world
	op.record(st, &resource{logicalID: st.Name, physicalID: st.ID, kind: stackType}, status, reason)
	if op.seeding {
		st.Status = status
		return
	}
	st.past.Keep(world, st.Standing)
	st.Status, st.Reason = status, reason
	detail := map[string]any{"stack-id": st.ID, "status-details": map[string]any{"status": status, "status-reason": reason}}
	if op.eventToken != "" {
		detail["client-request-token"] = op.eventToken
	}
	world.Emit(sim.Event{Source: "aws.cloudformation", DetailType: "CloudFormation Stack Status Change", Resources: []string{st.ID}, Detail: detail})
}

// enter gives a stack its new settings, which show from the start of the update.
func (op *operation) enter(st *Stack, settings Settings) {
	isNew := st.Status == ""
	op.visits = append(op.visits, &visit{stack: st, settings: st.Settings, bootNeeds: st.BootNeeds, resources: maps.Clone(st.resources), isNew: isNew})
	if isNew {
		st.Settings = settings
		op.setStatus(st, "CREATE_IN_PROGRESS", "User Initiated")
		return
	}
	op.setStatus(st, "UPDATE_IN_PROGRESS", "User Initiated")
	st.Settings, st.Updated = settings, op.service.world.Now()
}

func (op *operation) create(settings Settings) {
	root := op.root
	op.enter(root, settings)
	op.deploy(root, func(err error) {
		if err != nil {
			op.setStatus(root, "ROLLBACK_IN_PROGRESS", op.failure)
			op.empty(root)
			op.setStatus(root, "ROLLBACK_COMPLETE", "")
			return
		}
		needed := root.capabilitiesFor(root.Settings)
		for _, st := range root.family() {
			st.Capabilities = needed
		}
		op.setStatus(root, "CREATE_COMPLETE", "")
	})
}

func (op *operation) update(settings Settings) {
	root, world := op.root, op.service.world
	op.before = root.state()
	root.updates++
	op.enter(root, settings)
	world.Note(UpdateStarted{op.identify(), op.before, root.state(), root.unread()})
	op.deploy(root, func(err error) {
		switch {
		case err == nil:
			op.monitor()
		case op.keepsFailure && !errors.Is(err, errCancelled):
			op.stop("UPDATE_FAILED", err)
		default:
			op.rollBack(err)
		}
	})
}

// monitor keeps the old resources, and lets the update be cancelled, for its monitoring time.
func (op *operation) monitor() {
	finish := op.interruptible(func(err error) {
		if err != nil {
			op.rollBack(err)
		} else {
			op.cleanUp("UPDATE_COMPLETE")
		}
	})
	if op.root.Monitoring == 0 {
		finish(nil)
	} else {
		op.service.world.After(op.root.Monitoring, func() { finish(nil) })
	}
}

func (op *operation) rollBack(why error) {
	op.undoing = true
	reason := why.Error()
	if errors.Is(why, errCancelled) {
		reason = "User Initiated"
	}
	op.leave(op.root, reason)
	op.deploy(op.root, func(err error) {
		if err == nil && op.root.rollbackFails {
			err = errors.New("The following resource(s) failed to update: the scenario fails this rollback.") //nolint:staticcheck // CloudFormation's words
		}
		op.root.rollbackFails = false
		if err != nil {
			op.stop("UPDATE_ROLLBACK_FAILED", err)
			return
		}
		op.cleanUp("UPDATE_ROLLBACK_COMPLETE")
	})
}

// leave gives a stack its old settings back, at the start of its rollback.
func (op *operation) leave(st *Stack, reason string) {
	op.setStatus(st, "UPDATE_ROLLBACK_IN_PROGRESS", reason)
	st.Settings, st.BootNeeds = op.visitOf(st).settings, op.visitOf(st).bootNeeds
	if op.service.world.Either(RollbackRenewsUpdateTime) {
		st.Updated = op.service.world.Now()
	}
}

// stop ends the operation where it stands.
func (op *operation) stop(status string, why error) {
	for _, v := range slices.Backward(op.visits) {
		if v.stack.Busy() {
			op.setStatus(v.stack, status, why.Error())
		}
	}
	op.end()
}

// cleanUp deletes whatever the operation has left without a place, and waits for deleted groups to go.
func (op *operation) cleanUp(status string) {
	op.setStatus(op.root, status+"_CLEANUP_IN_PROGRESS", "")
	var going []*compute.Group
	for _, v := range slices.Backward(op.visits) {
		candidates := slices.Clone(v.made)
		for _, id := range sortedKeys(v.resources) {
			candidates = append(candidates, v.resources[id])
		}
		for _, r := range candidates {
			if kept := v.stack.resources[r.logicalID]; (kept == nil || kept.identity != r.identity) && op.delete(v.stack, r) && r.kind == groupType {
				going = append(going, r.group)
			}
		}
	}
	op.awaitDeletion(going, func() {
		op.wait("stack-cleanup", 2*time.Second, func(error) {
			for _, v := range slices.Backward(op.visits) {
				if strings.HasSuffix(v.stack.Status, "_CLEANUP_IN_PROGRESS") {
					op.setStatus(v.stack, status, "")
				}
			}
			op.end()
		})
	})
}

func (op *operation) awaitDeletion(groups []*compute.Group, then func()) {
	if len(groups) == 0 {
		then()
		return
	}
	op.watch(groups[0], compute.StackUpdate, func(*compute.Steering) (bool, error) { return groups[0].Deleted, nil },
		func(error) { op.awaitDeletion(groups[1:], then) })
}

func (op *operation) end() {
	root := op.root
	if op.changeSet != nil {
		op.changeSet.executed(root.Status == "UPDATE_COMPLETE")
	}
	op.service.world.Note(UpdateEnded{op.identify(), root.Status, op.failure, op.before, root.state(), op.changed, root.unread()})
}

func (op *operation) identify() Update {
	update := Update{Stack: op.root.Name, ID: op.id, By: op.principal, Token: op.token}
	if op.changeSet != nil {
		update.ChangeSet = op.changeSet.name
	}
	return update
}

// watch steers a group until step says that it is done, or fails.
func (op *operation) watch(g *compute.Group, why compute.Why, step func(*compute.Steering) (bool, error), then func(error)) {
	steering := &compute.Steering{Cause: op.cause(why)}
	finish := op.interruptible(func(err error) {
		g.Steer(nil)
		then(err)
	})
	steering.Step = func() {
		if done, err := step(steering); done || err != nil {
			finish(err)
		}
	}
	g.Steer(steering)
	if g.Deleted {
		steering.Step()
	}
}
