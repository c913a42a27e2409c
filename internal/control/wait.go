package control

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/amiroll/amiroll/internal/api"
	"github.com/amiroll/amiroll/internal/cloud"
	"github.com/amiroll/amiroll/internal/fleet"
)

// waiter is one wait request. It keeps nothing between requests, so a longer wait is several in a row.
type waiter struct {
	*Handler
	started time.Time
	passed  map[string]bool
	asked   map[string]time.Time
	checks  []fleet.BootCheck
	// refusals holds each group's latest refused boot, as evidence should time run out.
	refusals map[string]fleet.Verdict
}

func (h *Handler) wait(ctx context.Context, r api.Request) (api.Wait, error) {
	w := &waiter{Handler: h, started: h.clock.Now(), passed: map[string]bool{}, asked: map[string]time.Time{}, refusals: map[string]fleet.Verdict{}}
	until := slices.MinFunc([]time.Time{w.started.Add(r.WaitTimeout()), h.deadline()}, time.Time.Compare)
	for {
		answer, err := w.look(ctx, r)
		left := until.Sub(h.clock.Now())
		switch {
		case err != nil || answer.Ready || (left <= 0 && !r.Must):
			return answer, err
		case left <= 0:
			return answer, w.outOfTime(answer)
		}
		if err := h.clock.Sleep(ctx, min(pollEvery, left)); err != nil {
			return answer, err
		}
	}
}

func (w *waiter) look(ctx context.Context, r api.Request) (api.Wait, error) {
	answer := api.Wait{Ready: true}
	for _, kind := range []struct {
		names []string
		look  func(context.Context, *api.Target) error
	}{{r.Stacks, w.lookAtStack}, {r.Groups, w.lookAtGroup}, {r.Instances, w.lookAtInstance}} {
		for _, name := range kind.names {
			target := api.Target{Name: name}
			if err := tolerateTransient(kind.look(ctx, &target), &target); err != nil {
				return api.Wait{}, err
			}
			target.Ready = target.Waiting == ""
			answer.Ready, answer.Targets = answer.Ready && target.Ready, append(answer.Targets, target)
		}
	}
	checks := w.checks
	w.checks = nil
	err := w.cloud.SendChecks(ctx, w.settings.QueueURL, checks)
	if err == nil {
		for _, check := range checks {
			w.asked[check.Instance] = w.clock.Now()
		}
	} else if cloud.FaultOf(err).Kind != fleet.Transient {
		return api.Wait{}, fmt.Errorf("asking the gate: %w", err)
	}
	return answer, nil
}

// tolerateTransient turns a transient fault of AWS's into one more thing to wait for.
func tolerateTransient(err error, target *api.Target) error {
	if err == nil || isNotReady(err) || cloud.FaultOf(err).Kind != fleet.Transient {
		return err
	}
	target.Waiting = cloud.FaultOf(err).Problem().Reason
	return nil
}

func (w *waiter) lookAtStack(ctx context.Context, target *api.Target) error {
	stack, err := w.cloud.Stack(ctx, target.Name)
	switch {
	case err != nil:
		return err
	case stack == nil:
		target.Waiting = "the stack does not exist yet"
		return nil
	case !stack.Busy() && !stack.Updatable():
		return notReady("the stack %s is %s: its events say why", target.Name, stack.Status)
	}
	groups, err := w.groupsOf(ctx, stack.ID)
	if err != nil {
		return err
	}
	if stack.Busy() {
		target.Waiting = "the stack is " + stack.Status
	} else if len(groups) == 0 {
		return notReady("the stack %s holds no Auto Scaling group: wait for the groups or instances by name", target.Name)
	}
	for _, name := range groups {
		group := api.Target{Name: name}
		if err := w.lookAtGroup(ctx, &group); err != nil {
			return err
		}
		target.Passed, target.Wanted = target.Passed+group.Passed, target.Wanted+group.Wanted
		if group.Waiting != "" {
			target.Waiting = cmp.Or(target.Waiting, name+": "+group.Waiting)
		}
	}
	return nil
}

// groupsOf includes those of nested stacks.
func (w *waiter) groupsOf(ctx context.Context, stackID string) ([]string, error) {
	resources, err := w.cloud.StackResources(ctx, stackID)
	if err != nil {
		return nil, err
	}
	var groups []string
	for _, resource := range resources {
		switch {
		case resource.PhysicalID == "":
		case resource.Type == "AWS::AutoScaling::AutoScalingGroup":
			groups = append(groups, resource.PhysicalID)
		case resource.Type == "AWS::CloudFormation::Stack":
			nested, err := w.groupsOf(ctx, resource.PhysicalID)
			if err != nil {
				return nil, err
			}
			groups = append(groups, nested...)
		}
	}
	return groups, nil
}

func (w *waiter) lookAtGroup(ctx context.Context, target *api.Target) error {
	groups, err := w.cloud.GroupsNamed(ctx, []string{target.Name})
	switch {
	case err != nil:
		return err
	case len(groups) == 0:
		target.Waiting = "the group does not exist yet"
		return nil
	case groups[0].Deleting:
		target.Waiting = "the group is being deleted"
		return nil
	}
	target.Wanted = groups[0].Capacity.Desired
	var waiting string
	var servingBadly *fleet.Verdict
	for _, instance := range groups[0].Instances {
		if instance.Leaving() || instance.Standby() || strings.HasPrefix(instance.State, "Warmed") {
			continue
		}
		boot, err := w.boot(ctx, instance.ID, target.Name)
		switch {
		case err != nil:
			return err
		case boot.passed && instance.InService():
			target.Passed += max(instance.Weight, 1)
		case boot.passed:
			waiting = cmp.Or(waiting, instance.ID+" has passed, and is "+instance.State)
		case boot.bad != nil && instance.InService() && (!boot.bad.Held || !boot.bad.Refused()):
			servingBadly = boot.bad
		default:
			waiting = cmp.Or(waiting, instance.ID+": "+boot.progress)
		}
	}
	if target.Passed >= target.Wanted {
		return nil
	}
	if servingBadly != nil {
		return notReady("%s has an instance in service that did not pass\n%s", target.Name, evidence(*servingBadly))
	}
	target.Waiting = cmp.Or(waiting, "Auto Scaling has yet to launch the rest")
	return w.checkRefusals(ctx, target.Name)
}

func (w *waiter) lookAtInstance(ctx context.Context, target *api.Target) error {
	target.Wanted = 1
	if w.passed[target.Name] {
		target.Passed = 1
		return nil
	}
	machines, err := w.cloud.Machines(ctx, []string{target.Name})
	if err != nil {
		return err
	}
	machine, exists := machines[target.Name]
	if !exists {
		target.Waiting = "EC2 does not list the instance yet"
		return nil
	}
	boot, err := w.boot(ctx, target.Name, machine.Group)
	switch {
	case err != nil:
		return err
	case boot.passed:
		target.Passed = 1
	case boot.bad != nil:
		return notReady("%s did not pass\n%s", target.Name, evidence(*boot.bad))
	case machine.State != "pending" && machine.State != "running":
		if boot.last != nil {
			return notReady("%s is %s, and did not pass\n%s", target.Name, machine.State, evidence(*boot.last))
		}
		return notReady("%s is %s, and was never seen to finish its boot", target.Name, machine.State)
	default:
		target.Waiting = boot.progress
	}
	return nil
}

func (w *waiter) outOfTime(answer api.Wait) error {
	var lines []string
	for _, target := range answer.Targets {
		if !target.Ready {
			lines = append(lines, fmt.Sprintf("%s: %d of %d passed; %s", target.Name, target.Passed, target.Wanted, target.Waiting))
		}
	}
	return notReady("not ready in time:%s%s", bullets(lines), w.latestRefusal())
}
