package gate_test

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/smithy-go/middleware"

	"github.com/amiroll/amiroll/internal/admission"
	"github.com/amiroll/amiroll/internal/cloud"
	"github.com/amiroll/amiroll/internal/directive"
	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/gate"
	"github.com/amiroll/amiroll/internal/policy"
	"github.com/amiroll/amiroll/internal/sandbox/account"
	"github.com/amiroll/amiroll/internal/sandbox/compute"
	"github.com/amiroll/amiroll/internal/sandbox/queue"
	"github.com/amiroll/amiroll/internal/sandbox/scenario"
	"github.com/amiroll/amiroll/internal/sandbox/sim"
	"github.com/amiroll/amiroll/internal/sandbox/topic"
	"github.com/amiroll/amiroll/internal/sandbox/transport"
	"github.com/amiroll/amiroll/internal/settings"
	"github.com/amiroll/amiroll/internal/store"
)

const (
	oldImage = "ami-0aaaaaaaaaaaaaaaa"
	newImage = "ami-0bbbbbbbbbbbbbbbb"

	launchEvent  = "EC2 Instance-launch Lifecycle Action"
	commandEvent = "EC2 Command Invocation Status-change Notification"
	stateEvent   = "EC2 Instance State-change Notification"
)

// setup describes an account with the gate alone, and a group "web" of two instances on oldImage.
type setup struct {
	// image is how newImage boots.
	image scenario.Image
	// gate is the JSON of the policy's gate. The group has a gate config for it unless noConfig is set.
	gate     string
	noConfig bool
	// hook is the gate's inline hook, less its name, unless noHook is set.
	hook   scenario.Hook
	noHook bool
	change func(*scenario.Scenario, *scenario.Group)
}

type rig struct {
	*account.Account
	t             testing.TB
	table         *store.Table
	logs, metrics strings.Builder
	// refusals counts the attempts that middleware turned away.
	refusals   int
	middleware []func(*middleware.Stack) error
}

func newRig(t testing.TB, s setup) *rig {
	t.Helper()
	group := scenario.Group{Instance: scenario.Instance{Image: oldImage, Profile: "web"}, Desired: new(2), Max: new(2000)}
	if s.hook.Name = fleet.HookName; s.hook.Timeout == 0 {
		s.hook.Timeout = fleet.HookTimeout
	}
	if !s.noHook {
		group.Hooks = []scenario.Hook{s.hook}
	}
	plan := &scenario.Scenario{
		Start: time.Date(2027, 1, 4, 9, 0, 0, 0, time.UTC), RunFor: time.Hour, Seed: 1,
		Images:   map[string]scenario.Image{oldImage: {}, newImage: s.image},
		Policies: map[string]scenario.JSON{"prod": scenario.JSON(`{"select": {"groups": ["web"]}, "gate": {` + s.gate + `}}`)},
		Readings: map[string]bool{},
	}
	if s.change != nil {
		s.change(plan, &group)
	}
	plan.Groups = map[string]scenario.Group{"web": group}
	r := &rig{t: t}
	options := account.Options{Metrics: &r.metrics, Gate: account.Of(func(cfg aws.Config, given settings.Settings, clock settings.Clock) *gate.Handler {
		cfg.Retryer, cfg.APIOptions = cloud.Retryer, slices.Concat(r.middleware, cfg.APIOptions)
		return gate.New(cfg, given, clock)
	})}
	if _, test := t.(*testing.T); test {
		options.Logs = &r.logs
	}
	var err error
	if r.Account, err = account.New(plan, options); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(r.close)
	r.table = store.New(r.Gateway.Config(transport.Caller{Principal: sim.Outsider, Unseen: true}), "amiroll")
	if !s.noConfig {
		r.config(r.Policies["prod"].Gate)
	}
	return r
}

func (r *rig) close() {
	r.Close()
	for _, violation := range sim.Facts[sim.Violation](r.World.Journal) {
		r.t.Error(violation)
	}
	if r.t.Failed() {
		r.t.Logf("the gate's log:\n%.6000s", r.logs.String())
	}
}

func (r *rig) check(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

// config writes the group's gate config as the roller would.
func (r *rig) config(rules policy.Gate) {
	record, err := r.table.GateConfig(context.Background(), "web")
	r.check(err)
	record.Value = store.GateConfig{
		Workload: "web", Subject: directive.Subject{Groups: []string{"web"}, Policy: "prod"}, Gate: rules, Known: []string{oldImage},
	}
	r.check(store.Save(context.Background(), r.table, record))
}

func (r *rig) bypass(length time.Duration) {
	record, err := r.table.Overrides(context.Background())
	r.check(err)
	record.Value.Bypasses = []directive.Bypass{{Selector: directive.Selector{Groups: []string{"web"}}, Until: r.World.Now().Add(length)}}
	r.check(store.Save(context.Background(), r.table, record))
	r.remind()
}

func (r *rig) web() *compute.Group { return r.Compute.Group("web") }

func (r *rig) useImage(image string) {
	r.Compute.AddVersion(r.Compute.Template("web"), compute.LaunchData{Image: image, InstanceType: "t3.small", Profile: "web"})
}

// launch adds one instance to the group, and keeps the group from replacing it.
func (r *rig) launch(image string) *compute.Instance {
	r.t.Helper()
	r.useImage(image)
	r.Compute.Resume(r.web(), "Launch")
	before := len(r.web().Instances)
	r.check(r.Compute.SetDesired(r.web(), r.web().Capacity.Desired+1))
	r.until("a launch", func() bool { return len(r.web().Instances) > before })
	r.Compute.Suspend(r.web(), "Launch")
	return r.web().Instances[before]
}

func (r *rig) until(what string, done func() bool) {
	r.t.Helper()
	for start := r.World.Now(); !done(); r.RunFor(100 * time.Millisecond) {
		if r.World.Now().Sub(start) > 2*time.Hour {
			r.t.Fatalf("waited two hours for %s", what)
		}
	}
}

func (r *rig) drop(detailTypes ...string) {
	r.Bus.Drop = func(event sim.Event) bool { return slices.Contains(detailTypes, event.DetailType) }
}

func (r *rig) send(body any) {
	text, err := json.Marshal(body)
	r.check(err)
	r.Queue.Send(string(text), queue.SenderID("roller"), 0)
}

func (r *rig) verdicts(i *compute.Instance) []fleet.Verdict {
	r.t.Helper()
	all, err := r.table.Verdicts(context.Background(), i.Group, time.Time{}, 0)
	r.check(err)
	slices.Reverse(all)
	return slices.DeleteFunc(all, func(v fleet.Verdict) bool { return v.Instance != i.ID })
}

func (r *rig) boot(i *compute.Instance) *admission.Boot {
	r.t.Helper()
	record, err := r.table.Boot(context.Background(), i.ID)
	r.check(err)
	return &record.Value
}

// answers are the ends of the gate's hook on an instance.
func (r *rig) answers(i *compute.Instance) []compute.HookAnswered {
	return slices.DeleteFunc(sim.Facts[compute.HookAnswered](r.World.Journal), func(a compute.HookAnswered) bool {
		return a.Instance != i.ID || a.Hook.Name != fleet.HookName
	})
}

func (r *rig) notices() []topic.Published { return sim.Facts[topic.Published](r.World.Journal) }

func (r *rig) calls(action string) int { return r.Gateway.Counts()[action] }

// summary words a verdict as its outcome and flags, such as "failed held refused blames".
func summary(v fleet.Verdict) string {
	words := []string{string(v.Outcome)}
	for i, set := range []bool{v.Held, v.Refused(), v.Waived, v.Blames} {
		if set {
			words = append(words, []string{"held", "refused", "waived", "blames"}[i])
		}
	}
	return strings.Join(words, " ")
}

// expect lets the gate finish, and checks an instance's verdicts and that each held one was answered to match.
func (r *rig) expect(i *compute.Instance, want ...string) []fleet.Verdict {
	r.t.Helper()
	r.settle()
	verdicts := r.verdicts(i)
	var got, results, given []string
	for _, v := range verdicts {
		got = append(got, summary(v))
		if v.Held {
			results = append(results, map[bool]string{true: fleet.Abandon, false: fleet.Continue}[v.Refused()])
		}
	}
	for _, answer := range r.answers(i) {
		if answer.By == account.Gate {
			given = append(given, answer.Result)
		}
	}
	if !slices.Equal(got, want) || !slices.Equal(given, results) {
		r.t.Fatalf("got verdicts %q and answers %q, want verdicts %q\n%+v", got, given, want, verdicts)
	}
	return verdicts
}

// settle runs until the queue has stayed empty for a minute.
func (r *rig) settle() {
	r.t.Helper()
	for start, quiet := r.World.Now(), 0; quiet < 12; r.RunFor(5 * time.Second) {
		if quiet++; r.Queue.Len() > 0 {
			quiet = 0
		}
		if r.World.Now().Sub(start) > 30*time.Hour {
			r.t.Fatalf("%d messages are still in the queue", r.Queue.Len())
		}
	}
	if dead := sim.Facts[queue.DeadLettered](r.World.Journal); len(dead) > 0 {
		r.t.Fatalf("dead letters: %v", dead)
	}
}

func within(t testing.TB, what string, got, least, most time.Duration) {
	t.Helper()
	if got < least || got > most {
		t.Errorf("%s took %s, want %s to %s", what, got, least, most)
	}
}

func took(v fleet.Verdict) time.Duration { return v.Decided.Sub(v.Launched) }

func contains(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is not in %q", part, text)
		}
	}
}

func event(detailType string, detail any) string {
	text, _ := json.Marshal(detail) // only strings
	return fmt.Sprintf(`{"detail-type": %q, "detail": %s}`, detailType, text)
}
