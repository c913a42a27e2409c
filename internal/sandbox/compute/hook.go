package compute

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"time"

	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/sandbox/sim"
)

// The transitions that a hook can hold.
const (
	Launching   = "autoscaling:EC2_INSTANCE_LAUNCHING"
	Terminating = "autoscaling:EC2_INSTANCE_TERMINATING"
)

// Hook is a lifecycle hook. Zero fields take AWS's defaults: ABANDON, after an hour.
type Hook struct {
	Name          string
	Terminating   bool
	DefaultResult string
	Timeout       time.Duration
	Metadata      string
	// Target is a queue or topic that is told directly, through Role.
	Target, Role string
	// AnswerAfter, if set, has the hook's owner continue each action after so long.
	AnswerAfter time.Duration
}

var hookName = regexp.MustCompile(`^[A-Za-z0-9\-_/]{1,255}$`)

// complete fills in the defaults, and checks the result.
func (h *Hook) complete() error {
	h.DefaultResult, h.Timeout = cmp.Or(h.DefaultResult, fleet.Abandon), cmp.Or(h.Timeout, time.Hour)
	if !hookName.MatchString(h.Name) {
		return invalid("'%s' is not a valid lifecycle hook name", h.Name)
	}
	return cmp.Or(checkResult(h.DefaultResult), inRange("heartbeatTimeout", new(int32(h.Timeout/time.Second)), 30, 7200))
}

func checkResult(result string) error {
	if result != fleet.Continue && result != fleet.Abandon {
		return invalid("'%s' is not a valid lifecycle action result: use CONTINUE or ABANDON", result)
	}
	return nil
}

func (h Hook) transition() string {
	if h.Terminating {
		return Terminating
	}
	return Launching
}

// globalTimeout is how far heartbeats can stretch an action.
func (h Hook) globalTimeout() time.Duration { return min(100*h.Timeout, 48*time.Hour) }

// Hook returns a copy of the named hook, or nil.
func (g *Group) Hook(name string) *Hook { return findHook(g.Hooks, name) }

func findHook(hooks []Hook, name string) *Hook {
	for _, hook := range hooks {
		if hook.Name == name {
			return &hook
		}
	}
	return nil
}

// WithHook returns the hooks with this one added, or in the place of its namesake.
func WithHook(hooks []Hook, hook Hook) []Hook {
	hooks = slices.Clone(hooks)
	if at := slices.IndexFunc(hooks, func(h Hook) bool { return h.Name == hook.Name }); at >= 0 {
		hooks[at] = hook
		return hooks
	}
	return append(hooks, hook)
}

// WithoutHook returns the hooks less the named one.
func WithoutHook(hooks []Hook, name string) []Hook {
	return slices.DeleteFunc(slices.Clone(hooks), func(h Hook) bool { return h.Name == name })
}

// PutHook creates or replaces a hook.
func (c *Cloud) PutHook(principal string, g *Group, hook Hook) error {
	return g.Update(Cause{Why: ByHand, By: principal}, func(spec *GroupSpec) { spec.Hooks = WithHook(spec.Hooks, hook) })
}

// noteHooks journals how the hooks have changed, and ends the actions of deleted ones.
func (g *Group) noteHooks(cause Cause, before []Hook) {
	world := g.cloud.world
	for _, hook := range g.Hooks {
		old := findHook(before, hook.Name)
		if old != nil && *old == hook {
			continue
		}
		world.Note(HookPut{g.Where(), cause, hook, old})
		if old == nil || old.Target != hook.Target {
			g.notify(hook, map[string]any{"Event": "autoscaling:TEST_NOTIFICATION", "AutoScalingGroupName": g.Name, "AutoScalingGroupARN": g.ARN})
		}
	}
	for _, hook := range before {
		if g.Hook(hook.Name) != nil {
			continue
		}
		world.Note(HookDeleted{g.Where(), cause, hook})
		result := fleet.Abandon
		if hook.Terminating {
			result = fleet.Continue
		}
		for _, i := range g.Instances {
			if a := i.action(hook.Name); a != nil {
				a.finish(result, cause.By, HookRemoved)
			}
		}
	}
}

// notify writes to a hook's own target, if it has one.
func (g *Group) notify(hook Hook, fields map[string]any) {
	c := g.cloud
	if hook.Target == "" || c.OnNotify == nil {
		return
	}
	body := map[string]any{
		"Service": "AWS Auto Scaling", "AccountId": sim.Account, "RequestId": c.world.UUID(),
		"Time": c.world.Now().UTC().Format("2006-01-02T15:04:05.000Z"),
	}
	maps.Copy(body, fields)
	c.OnNotify(hook.Target, body)
}

func (g *Group) emit(detailType string, detail map[string]any) {
	g.cloud.world.Emit(sim.Event{Source: "aws.autoscaling", DetailType: detailType, Resources: []string{g.ARN}, Detail: detail})
}
