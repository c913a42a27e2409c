package scenarios

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/amiroll/amiroll/internal/sandbox/compute"
)

func init() {
	hosts := booting("echo ECS_CLUSTER=shop >> /etc/ecs/ecs.config")
	provider := func(draining string) string {
		return hosts + `      NewInstancesProtectedFromScaleIn: true
  Provider:
    Type: AWS::ECS::CapacityProvider
    Properties:
      AutoScalingGroupProvider: {AutoScalingGroupArn: !Ref Group, ManagedTerminationProtection: ENABLED, ManagedScaling: {Status: ENABLED}, ManagedDraining: ` + draining + "}\n"
	}
	variants["cluster-by-init"] = booting("/opt/aws/bin/cfn-init --stack web --resource Group") +
		"    Metadata: {AWS::CloudFormation::Init: {config: {commands: {join: {command: echo ECS_CLUSTER=shop >> /etc/ecs/ecs.config}}}}}\n" +
		"  Drain: {Type: AWS::AutoScaling::LifecycleHook, Properties: {AutoScalingGroupName: !Ref Group, LifecycleTransition: 'autoscaling:EC2_INSTANCE_TERMINATING'}}\n"
	variants["balanced-provider"] = strings.Replace(provider("ENABLED"), "      NewInstancesProtectedFromScaleIn: true\n", targetGroup, 1)
	variants["balanced-provider"] = strings.Replace(variants["balanced-provider"], "Protection: ENABLED", "Protection: DISABLED", 1)
	const drain = "  Drain: {Type: AWS::AutoScaling::LifecycleHook, Properties: {AutoScalingGroupName: !Ref Group, LifecycleTransition: 'autoscaling:EC2_INSTANCE_TERMINATING', HeartbeatTimeout: 60}}\n"
	variants["hosts-rolling"], variants["hosts-replaced"] = hosts+rollingUpdate+drain, hosts+inlineHook+replacingUpdate+drain
	variants["provider"], variants["provider-undrained"] = provider("ENABLED"), provider("DISABLED")
}

const (
	neverJoins   = "images: {ami-new: {joins: false}}"
	managedHosts = "desired: 3, capacity_provider: {protection: true}"
	ownDrain     = "hooks: [{name: drain, terminating: true, timeout: 20m, answer_after: 4m}]"
)

var clusters = map[string][]string{
	"a stack's provider":       {web("provider")},
	"a provider with no stack": {groupOnPin(managedHosts)},
	"configured by cfn-init":   {web("cluster-by-init")},
	"watched":                  {web("provider"), prod("gate: {hold: never}")},
	"no gate":                  {web("provider"), prod("gate: {mode: 'off'}")},
	"its owner's drain":        {groupOnPin("desired: 3, cluster: shop, tags: {AmazonECSManaged: ''}, " + ownDrain), "groups: {other: {image: ami-old, cluster: another}}", prod("select: {groups: [web]}")},
}

func TestHostsThatAreDrainedRollByDefault(t *testing.T) {
	each(t, clusters, func(t *testing.T, text []string) {
		w := newWorld(t, text...)
		w.publish(newImage)
		w.runTo("03:00")
		w.wantCurrent("web", newImage)
		w.wantLaunched("web", 3)
		w.wantEvents("web", "started", "finished")
		want(w, "the fewest in service", w.tally("web").MinInService, 3)
		want(w, "the hosts drained", len(times(w, func(held compute.InstanceHeld) bool { return held.Hook.Terminating })), 3)
	})
}

func TestAHostThatNeverJoinsIsUndoneBeforeAnyOldOneIsDrained(t *testing.T) {
	each(t, clusters, func(t *testing.T, text []string) {
		w := newWorld(t, append(text, neverJoins)...)
		w.publish(newImage)
		w.runTo("03:00")
		w.wantRolledBack("web", "had not joined the cluster")
		ended := facts[compute.InstanceTerminated](w)
		want(w, "the image of the first host to go", ended[0].Image, newImage)
		want(w, "the hosts that took it", len(times(w, func(l compute.InstanceLaunched) bool { return l.Image == newImage })), 1)
	})
}

func TestAHostThatNeverJoinsCostsOneWhereTheGroupTerminatesFirst(t *testing.T) {
	w := story(t, web("provider"), neverJoins, prod(terminateFirst))
	w.publish(newImage)
	w.runTo("03:00")
	w.wantRolledBack("web", "had not joined the cluster")
	w.wantLosses(1, 2)
}

func TestAHealthyHostThatNeverJoinedIsNoProofOfItsImage(t *testing.T) {
	w := story(t, web("balanced-provider"), neverJoins)
	w.publish(newImage)
	w.runTo("04:30")
	w.do("update_stack: {name: web, parameters: {Size: '0'}}")
	w.RunFor(5 * time.Minute)
	w.do("set_capacity: {stack: web, logical_id: Group, desired: 0}")
	w.runTo("06:00")
	want(w, "rollbacks", len(w.told("web", "rolled-back")), 2)
}

func TestASlowAgentIsGivenALongerWarmup(t *testing.T) {
	each(t, map[string][2]string{
		"the group's":  {groupOnPin(managedHosts + ", grace: 15m"), ""},
		"the policy's": {groupOnPin(managedHosts), "refresh: {warmup: 15m}"},
	}, func(t *testing.T, c [2]string) {
		w := newWorld(t, c[0], prod(c[1]), "images: {ami-new: {joins_after: 10m}}")
		w.publish(newImage)
		w.runTo("03:00")
		w.wantCurrent("web", newImage)
	})
}

func TestInstancesThatJoinNoClusterTodayNeedNotAfterwards(t *testing.T) {
	w := story(t, web("ecs"), neverJoins, prod("accept: [undrained-nodes]"))
	w.publish(newImage)
	w.runTo("02:00")
	w.wantCurrent("web", newImage)
}

func TestHostsThatNothingDrainsAreBlockedWithWhatTheyLack(t *testing.T) {
	each(t, map[string][2]string{
		"draining is off":       {web("provider-undrained"), "ManagedDraining"},
		"off, with no stack":    {groupOnPin("capacity_provider: {protection: true, draining: false}"), "managed_draining"},
		"only the hook's name":  {groupOnPin("tags: {AmazonECSManaged: ''}, hooks: [{name: ecs-managed-draining-termination-hook, terminating: true}]"), "Create an ECS capacity provider"},
		"a handler and no hook": {groupOnPin("tags: {aws-node-termination-handler/managed: ''}"), "no hook to answer"},
	}, func(t *testing.T, c [2]string) {
		w := newWorld(t, c[0])
		w.publish(newImage)
		w.runTo("01:30")
		w.wantPhase("web", blocked, "undrained-nodes", c[1])
		w.wantUntouched("web")
	})
}

func TestAPolicysOwnWordOnProtectedHostsStands(t *testing.T) {
	w := story(t, web("provider"), prod("refresh: {protected: ignore}"))
	w.publish(newImage)
	w.runTo("02:00")
	w.wantPhase("web", waiting, "left-behind")
	w.wantLaunched("web", 0)
}

func TestWhileECSCannotBeReadNothingStartsAndNothingIsBlamed(t *testing.T) {
	w := story(t, web("provider"))
	w.do("deny: {actions: ['ecs:*'], for: 80m}")
	w.publish(newImage)
	w.runTo("01:20")
	w.wantPhase("web", blocked, "missing-permission", "ecs:")
	w.wantUntouched("web")
	w.runUntilServing("web", newImage, 1)
	w.do("outage: {service: ecs, for: 20m}")
	w.runTo("02:00")
	w.wantPhase("web", blocked, "join-unseen")
	w.wantOn("web", oldImage)
	w.runTo("09:00")
	w.wantCurrent("web", newImage)
}

func TestTheEstimateTakesATerminationHooksTimeoutUntilItHasTimedOne(t *testing.T) {
	w := story(t, groupOnPin("desired: 3, "+ownDrain), "readings: {refresh-waits-for-drain: true}")
	estimate := func(image, opens string) time.Duration {
		w.publish(image)
		w.RunFor(10 * time.Minute)
		return w.status("web").Forecast.Sub(at(opens))
	}
	want(w, "the first estimate", estimate(newImage, "01:00"), 3*(5+1+20)*time.Minute+2*time.Minute)
	w.runTo("05:00")
	second := estimate(newerImage, "07:00")
	w.runUntilPhase("web", baking)
	took := w.World.Now().Sub(at("07:00"))
	w.wantBetween("the second forecast", at("07:00").Add(second), at("07:00").Add(took), at("07:00").Add(took+10*time.Minute))
}

// ECS gives up the one host with no tasks, which is the new one, so a stop before the first drain would lose all that was done.
func TestAWindowShorterThanABatchStillReplacesAProtectedHostEachTime(t *testing.T) {
	w := story(t, web("provider"), prod("on_window_close: stop, windows: [{cron: '0 * * * ? *', duration: 5m}]"))
	w.publish(newImage)
	w.runTo("01:55")
	want(w, "the hosts replaced in one window", w.tally("web").InService[newImage], 1)
	w.runTo("05:00")
	w.wantCurrent("web", newImage)
}

func TestHostsThatCannotJoinOnEitherImageBarNothing(t *testing.T) {
	w := story(t, web("provider"))
	w.publish(newImage)
	w.runTo("00:59")
	w.do("fail_joins: {for: 25m}")
	w.runTo("04:00")
	w.firstTold("web", "rolled-back")
	w.wantCurrent("web", newImage)
}

func TestAGroupThatReplacesAClustersHostsMustJoinToo(t *testing.T) {
	w := story(t, web("hosts-replaced"), neverJoins)
	w.publish(newImage)
	w.runTo("03:00")
	w.wantRolledBack("web", "barred", "joined")
}

func TestADeployWhoseHostsDoNotJoinIsUndone(t *testing.T) {
	each(t, map[string]string{"rolled": "hosts-rolling", "replaced": "hosts-replaced"}, func(t *testing.T, template string) {
		w := newWorld(t, web(template), neverJoins, prod("windows: [{cron: '0 20 * * ? *', duration: 1h}]"))
		w.publish(newImage)
		w.do("update_stack: {name: web, tags: {build: '2'}}")
		w.runTo("03:00")
		w.wantRolledBack("web", "barred", "joined")
	})
}

func TestHostsThatReadTheAliasProveNothingUntilOneHasJoined(t *testing.T) {
	each(t, map[string]bool{"none joins": false, "they join": true}, func(t *testing.T, joins bool) {
		w := newWorld(t, "groups: {web: {image: 'resolve:ssm:/golden/web', desired: 0, max: 9, capacity_provider: {}}}", prod("publish_to: /proved/web"),
			fmt.Sprintf("images: {ami-new: {joins: %t}}", joins))
		w.publish(newImage)
		w.runTo("00:40")
		w.do("set_capacity: {group: web, desired: 2}")
		w.runTo("03:00")
		published, _ := w.Parameters.Lookup("/proved/web")
		want(w, "the image's being published", published == newImage, joins)
		w.wantActionNeeded("web", !joins)
	})
}

func TestHostsOfTwoImagesThatHaveAllJoinedPageNobody(t *testing.T) {
	w := story(t, web("provider"), prod("bake: 2h, windows: [{cron: '0 20 * * ? *', duration: 1h}]"))
	w.publish(newImage)
	w.do("update_stack: {name: web, tags: {build: '2'}}")
	w.runTo("00:40")
	w.do("set_capacity: {stack: web, desired: 4}")
	w.runTo("04:00")
	w.do("update_stack: {name: web, tags: {build: '3'}}")
	w.runTo("06:00")
	w.wantActionNeeded("web", false)
}
