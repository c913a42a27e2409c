package scenarios

import (
	"strings"
	"testing"
	"time"

	"github.com/amiroll/amiroll/internal/rollout"
	"github.com/amiroll/amiroll/internal/sandbox/compute"
	"github.com/amiroll/amiroll/internal/sandbox/stacks"
)

const keepCapacity = "policies: {prod: {keep_capacity: true}}"

func init() {
	sizedBy := func(declaration string) string {
		return extraParameter("Desired: {Type: Number, Default: 4"+declaration+"}") + "      DesiredCapacity: !Ref Desired\n"
	}
	for name, text := range map[string]string{
		"kept":               sizedBy(""),
		"kept-rolling":       sizedBy("") + rollingUpdate,
		"kept-signalled":     sizedBy("") + signalledUpdate,
		"kept-stack-refresh": sizedBy("") + stackRefresh,
		"kept-replacing":     sizedBy("") + inlineHook + replacingUpdate + "    CreationPolicy: {ResourceSignal: {Count: !Ref Desired, Timeout: PT20M}}\n",
		"kept-no-pin":        strings.Replace(sizedBy(""), "Default: /golden/web", "Default: /golden/web, AllowedPattern: '/golden/.*'", 1) + rollingUpdate,
		"kept-child":         strings.Replace(sizedBy(""), `"AWS::SSM::Parameter::Value<AWS::EC2::Image::Id>", Default: /golden/web`, "String", 1) + rollingUpdate,
		"kept-capped":        sizedBy(", MaxValue: 6"),
		"kept-shared":        sizedBy("") + "  Queue: {Type: AWS::SQS::Queue, Properties: {DelaySeconds: !Ref Desired}}\n",
		"kept-root": `
Parameters:
  Image: {Type: "AWS::SSM::Parameter::Value<AWS::EC2::Image::Id>", Default: /golden/web}
  Count: {Type: Number, Default: 4}
Resources:
  Child:
    Type: AWS::CloudFormation::Stack
    Properties: {TemplateURL: "https://templates.example/child", Parameters: {Image: !Ref Image, Desired: !Ref Count}}
`,
	} {
		variants[name] = text
	}
}

var scaledStacks = map[string]string{
	"rolled by amiroll": web("kept"), "rolling update": web("kept-rolling"), "signalled update": web("kept-signalled"),
	"stack refresh": web("kept-stack-refresh"), "replacing update": web("kept-replacing"),
	"nested":            "stacks: {web: {template: kept-root, nested: {child: kept-child}}}",
	"rolling, on a pin": "{stacks: {web: {template: kept-rolling, parameters: {Image: " + webPin + "}}}, parameters: {" + webPin + ": ami-old}}",
}

func scaledTo9(t *testing.T, text ...string) *world {
	w := newWorld(t, text...)
	w.do("set_capacity: {stack: web, desired: 9}")
	w.runTo("00:20")
	return w
}

func (w *world) wantNeverResized() {
	w.t.Helper()
	want(w, "changes of size", len(facts[compute.CapacityChanged](w)), 1)
	want(w, "desired capacity", w.group("web").Capacity.Desired, 9)
}

func TestKeepCapacityPassesTheLiveSize(t *testing.T) {
	each(t, scaledStacks, func(t *testing.T, text string) {
		w := scaledTo9(t, text, keepCapacity)
		w.publish(newImage)
		w.runTo("03:00")
		w.wantCurrent("web", newImage)
		w.wantLaunched("web", 5+9)
		w.wantNeverResized()
		w.wantNoChangeSetsLeft()
		want(w, "warnings of a borrowed pin", strings.Count(problemsText(w.status("web").Warnings), "borrowed-pin"), 0)
	})
}

func TestABadImageNeverShrinksAGroupWhoseCapacityIsKept(t *testing.T) {
	each(t, scaledStacks, func(t *testing.T, text string) {
		w := scaledTo9(t, text, keepCapacity)
		w.publish(badImage)
		w.runTo("04:00")
		w.wantRolledBack("web")
		w.wantNeverResized()
	})
}

func TestARollbackPassesTheSizeThatTheGroupHasByThen(t *testing.T) {
	each(t, scaledStacks, func(t *testing.T, text string) {
		w := newWorld(t, text, keepCapacity)
		w.publish(newImage)
		w.runTo("02:00")
		w.do("set_capacity: {stack: web, desired: 9}")
		w.runTo("02:20")
		w.order("action: rollback, stacks: [web]")
		w.runTo("04:00")
		w.wantOn("web", oldImage)
		w.wantNeverResized()
	})
}

func TestASizeIsRestoredWhereCloudFormationRollsBackTheUpdateThatPassedIt(t *testing.T) {
	each(t, map[string]func(*world){
		"a bad image": func(w *world) { w.publish(badImage) },
		"a cancel": func(w *world) {
			w.publish(newImage)
			w.runUntilServing("web", newImage, 2)
			w.order("action: cancel, stacks: [web]")
		},
	}, func(t *testing.T, mishap func(*world)) {
		w := scaledTo9(t, web("kept-no-pin"), keepCapacity)
		mishap(w)
		w.runTo("04:00")
		want(w, "how the update ended", facts[stacks.UpdateEnded](w)[0].Status, "UPDATE_ROLLBACK_COMPLETE")
		want(w, "desired capacity", w.group("web").Capacity.Desired, 9)
	})
}

func TestARollbackLeavesTheBoundsThatItsOwnerHasDeployedSince(t *testing.T) {
	w := story(t, web("replacing"))
	w.publish(newImage)
	w.runTo("02:00")
	w.do("set_capacity: {stack: web, desired: 4}")
	w.order("action: rollback, stacks: [web]")
	w.runUntil("the rollback's update", func() bool { return w.updatesByAmiroll("web") == 2 })
	w.do("outage: {service: roller, for: 15m}")
	w.runTo("02:08")
	w.do("update_stack: {name: web, parameters: {Size: '4'}}")
	w.runTo("03:00")
	want(w, "MinSize", w.group("web").Capacity.Min, 4)
}

func TestASizeThatCannotBePassedStillBlocks(t *testing.T) {
	each(t, map[string]obstacle{
		"not asked for":    {text: web("kept"), mentions: []string{"keep_capacity"}},
		"over its maximum": {text: "{" + web("kept-capped") + ", " + keepCapacity + "}", mentions: []string{"constraints of parameter Desired"}},
		"feeds a queue":    {text: "{" + web("kept-shared") + ", " + keepCapacity + "}", mentions: []string{"Remove DesiredCapacity"}},
		"feeds MinSize":    {text: "{" + web("declared") + ", " + keepCapacity + "}", mentions: []string{"Remove DesiredCapacity"}},
	}, func(t *testing.T, c obstacle) {
		w := scaledTo9(t, c.text)
		w.publish(newImage)
		w.runTo("02:00")
		w.wantPhase("web", blocked, append(c.mentions, "declared-capacity")...)
		want(w, "updates", w.updatesByAmiroll("web"), 0)
	})
}

func TestARollbackThatHasWaitedLongForAPersonRestoresNoSize(t *testing.T) {
	each(t, map[string]time.Duration{"retried at the next look": 0, "retried later": 20 * time.Minute}, retryAfterALongWait)
}

func retryAfterALongWait(t *testing.T, wait time.Duration) {
	w := newWorld(t, web("rolling-declared"), prod("bake: 1h"))
	w.publish(newImage)
	w.runUntilPhase("web", baking)
	w.do("set_capacity: {stack: web, desired: 8}")
	w.RunFor(10 * time.Minute)
	w.do("deny: {actions: ['ec2:CreateLaunchTemplateVersion'], for: 10m}")
	w.order("action: rollback, stacks: [web]")
	w.runUntil("the rollback to fail", func() bool { return len(w.told("web", "failed")) > 0 })

	// A look in the next minutes would find nothing to restore, and forget the size for that reason.
	w.do("outage: {service: roller, for: %s}", rollout.LostAfter+time.Minute)
	w.RunFor(10 * time.Minute)
	// The owner chooses the declared size, which looks just like an update's reset.
	w.do("set_capacity: {stack: web, desired: 3}")
	w.RunFor(wait)
	want(w, "desired capacity in the wait", w.group("web").Capacity.Desired, 3)

	w.order("action: rollback, stacks: [web]")
	w.RunFor(time.Hour)
	w.wantRolledBack("web")
	want(w, "desired capacity after the retry", w.group("web").Capacity.Desired, 3)
}
