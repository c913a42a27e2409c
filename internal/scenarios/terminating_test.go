package scenarios

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/amiroll/amiroll/internal/sandbox/compute"
	"github.com/amiroll/amiroll/internal/sandbox/sim"
)

const (
	terminateFirst = "refresh: {strategy: terminate-first}"
	endingRefresh  = "    UpdatePolicy: {AutoScalingInstanceRefresh: {Strategy: Rolling, Preferences: {MinHealthyPercentage: 0, MaxHealthyPercentage: 100}}}\n"
	attachVolume   = "aws ec2 attach-volume --volume-id vol-0123456789abcdef0 --instance-id $SELF --device /dev/sdf"
)

func init() {
	variants["volume"] = booting(attachVolume)
	variants["interface"] = edited("InstanceType: m7i.large", "InstanceType: m7i.large\n        NetworkInterfaces: [{DeviceIndex: 0, NetworkInterfaceId: eni-1}]")
	variants["maintained"] = booting(attachVolume) + "      InstanceMaintenancePolicy: {MinHealthyPercentage: 0, MaxHealthyPercentage: 100}\n"
	variants["rolls-alone"] = plain + "    UpdatePolicy: {AutoScalingRollingUpdate: {}}\n"
	variants["refreshes-alone"] = plain + endingRefresh
	variants["maintained-refresh"] = variants["maintained"] + "    UpdatePolicy: {AutoScalingInstanceRefresh: {Strategy: Rolling}}\n"
	_, group, _ := strings.Cut(plain, "  Group:\n")
	variants["three-groups"] = plain + "  Second:\n" + group + "  Third:\n" + group
}

func lone(template string) string {
	return "stacks: {web: {template: " + template + ", parameters: {Size: '1'}}}"
}

func groupOnPin(settings string) string {
	return "{groups: {web: {image: 'resolve:ssm:" + webPin + "', " + settings + "}}, parameters: {" + webPin + ": ami-old}}"
}

var nodes = []string{"node-a", "node-b", "node-c"}

func quorumOfStacks(template string) string {
	return fmt.Sprintf("stacks: {node-a: %[1]s, node-b: %[1]s, node-c: %[1]s}", "{template: "+template+", parameters: {Size: '1'}}")
}

// losses gives the most instances that all groups together have lacked at once, and the stack or group of each that amiroll ended.
func (w *world) losses() (most int, ended []string) {
	missing := map[string]int{}
	for _, entry := range w.World.Journal {
		switch fact := entry.Fact.(type) {
		case compute.InstanceTerminated:
			missing[fact.Group] = max(fact.Desired-fact.InService, 0)
			if fact.Was == compute.InService && fact.By != "" && fact.By != sim.Outsider {
				ended = append(ended, fact.Label())
			}
		case compute.InstanceInService:
			missing[fact.Group] = max(missing[fact.Group]-1, 0)
		}
		total := 0
		for _, count := range missing {
			total += count
		}
		most = max(most, total)
	}
	return most, ended
}

func (w *world) wantLosses(atOnce, inAll int) []string {
	w.t.Helper()
	most, ended := w.losses()
	want(w, "the most instances missing at once", most, atOnce)
	want(w, fmt.Sprint("the instances ended, in ", ended), len(ended), inAll)
	return ended
}

var cannotOverlap = map[string]string{
	"a volume":                   lone("volume"),
	"an interface":               lone("interface"),
	"an address, with no stack":  groupOnPin("private_address: 10.0.0.4"),
	"an interface with no stack": groupOnPin("network_interface: eni-1"),
}

func TestAGroupThatCannotOverlapIsBlockedUntilItTerminatesFirst(t *testing.T) {
	each(t, cannotOverlap, func(t *testing.T, text string) {
		w := newWorld(t, text)
		w.wantWarning("web", "cannot-overlap")
		w.publish(newImage)
		w.runTo("01:30")
		w.wantPhase("web", blocked, "cannot-overlap", "terminate-first")
		w.wantUntouched("web")
		w.do("set_policy: {name: prod, policy: {%s}}", terminateFirst)
		w.runTo("02:30")
		w.wantCurrent("web", newImage)
		w.wantLaunched("web", 1)
	})
}

func TestAcceptingTheRiskShowsThatItWasReal(t *testing.T) {
	each(t, cannotOverlap, func(t *testing.T, text string) {
		w := newWorld(t, text, prod("accept: [cannot-overlap]"))
		w.publish(newImage)
		w.runTo("01:30")
		w.firstTold("web", "started")
		w.wantNeverServed("web", newImage)
	})
}

func TestTheGroupsOwnMaintenancePolicyDecidesUnlessThePolicyDoes(t *testing.T) {
	const half = "desired: 4, maintenance: {min_healthy: 50}"
	type outcome struct {
		text, rules string
		fewest      int
	}
	each(t, map[string]outcome{
		"a lone instance":    {lone("maintained"), "", 0},
		"half of a group":    {groupOnPin(half), "", 2},
		"stated percentages": {groupOnPin(half), "refresh: {max_healthy: 150}", 4},
		"launch-first":       {groupOnPin(half), "refresh: {strategy: launch-first}", 4},
		"terminate-first":    {groupOnPin(half), terminateFirst, 3},
	}, func(t *testing.T, c outcome) {
		w := newWorld(t, c.text, prod(c.rules))
		w.publish(newImage)
		w.runTo("02:00")
		w.wantCurrent("web", newImage)
		want(w, "the fewest in service", w.tally("web").MinInService, c.fewest)
	})
}

type quorum struct {
	text, rules string
	groups      []string
}

var quorums = map[string]quorum{
	"one group":                       {web("plain"), terminateFirst, []string{"web"}},
	"a watched group":                 {web("plain"), terminateFirst + ", gate: {hold: never}", []string{"web"}},
	"with no stack":                   {groupOnPin("desired: 3"), terminateFirst, []string{"web"}},
	"by percentages":                  {web("plain"), "refresh: {min_healthy: 66, max_healthy: 100}", []string{"web"}},
	"three groups":                    {lone("three-groups"), terminateFirst, []string{"web/Group", "web/Second", "web/Third"}},
	"three refreshes":                 {lone("three-groups"), "refresh: {min_healthy: 0, max_healthy: 100}", []string{"web/Group", "web/Second", "web/Third"}},
	"three stacks":                    {quorumOfStacks("volume"), terminateFirst, nodes},
	"stacks that roll themselves":     {quorumOfStacks("rolls-alone"), "accept: [downtime]", nodes},
	"stacks that refresh themselves":  {quorumOfStacks("refreshes-alone"), "", nodes},
	"the same, by maintenance policy": {quorumOfStacks("maintained-refresh"), "", nodes},
}

func TestAQuorumLacksOneNodeAtATime(t *testing.T) {
	each(t, quorums, func(t *testing.T, q quorum) {
		w := newWorld(t, q.text, prod(q.rules))
		w.publish(newImage)
		w.runTo("03:00")
		for _, group := range q.groups {
			w.wantOn(group, newImage)
		}
		w.wantLosses(1, 3)
	})
}

func TestABadImageCostsAQuorumOneNodeEvenOnRequest(t *testing.T) {
	each(t, quorums, func(t *testing.T, q quorum) {
		w := newWorld(t, q.text, prod(q.rules))
		w.publish(badImage)
		w.order("action: refresh, all: true, max_parallel: 20")
		w.runTo("09:00")
		for _, group := range q.groups {
			w.wantOn(group, oldImage)
		}
		most, ended := w.losses()
		want(w, "the most instances missing at once", most, 1)
		want(w, fmt.Sprint("the groups that lost any, of ", ended), len(slices.Compact(ended)), 1)
		survivors := 0
		for _, group := range w.Compute.Groups() {
			survivors += group.Count(func(i *compute.Instance) bool { return i.Seeded })
		}
		want(w, "the nodes that were never touched", survivors, 2)
	})
}

func TestAFailureBesideItNeedsAPersonWhoseRequestGoesPastIt(t *testing.T) {
	w := story(t, quorumOfStacks("plain"), "stacks: {node-a: {fails_on: [ami-new]}}", prod(terminateFirst))
	w.publish(newImage)
	w.runTo("02:00")
	w.wantPhase("node-b", blocked, "failed-beside", "node-a")
	w.order("action: refresh, stacks: [node-b]")
	w.runTo("03:00")
	w.wantCurrent("node-b", newImage)
	w.wantCurrent("node-c", newImage)
}

func TestARequestKeepsTheOrderOfThoseThatItNames(t *testing.T) {
	each(t, map[string][2]string{
		"all":      {"all: true", "node-c/Group node-a/Group node-b/Group"},
		"the last": {"stacks: [node-b, node-a]", "node-a/Group node-b/Group"},
	}, func(t *testing.T, c [2]string) {
		w := newWorld(t, quorumOfStacks("plain"), prod(terminateFirst+", windows: [], order: [node-c, node-a, node-b]"))
		w.publish(newImage)
		id := w.order("action: refresh, max_parallel: 20, " + c[0])
		w.runTo("02:00")
		w.wantOutcome(id, "done")
		want(w, "the order", strings.Join(w.wantLosses(1, len(strings.Fields(c[1]))), " "), c[1])
	})
}

func TestARequestTakesNodesOfSeveralPoliciesInTurnAndSoDoesItsRollback(t *testing.T) {
	rules := func(name string) string {
		return name + ": {select: {stacks: [" + name + "]}, windows: [], " + terminateFirst + "}"
	}
	w := story(t, quorumOfStacks("plain"), "policies: {"+rules("node-a")+", "+rules("node-b")+", "+rules("node-c")+"}")
	w.publish(newImage)
	w.order("action: refresh, all: true, max_parallel: 20")
	w.runTo("01:30")
	w.wantLosses(1, 3)
	w.order("action: rollback, all: true")
	w.runTo("03:00")
	w.wantLosses(1, 6)
	for _, node := range nodes {
		w.wantOn(node, oldImage)
	}
}

func TestAnAlarmThatUndoesThreeBakesTakesThemBackInTurn(t *testing.T) {
	each(t, map[string]quorum{"by amiroll": quorums["three stacks"], "by their stacks": quorums["stacks that roll themselves"]}, func(t *testing.T, q quorum) {
		w := newWorld(t, q.text, prod(q.rules+", bake: 2h, alarms: [quorum]"))
		w.publish(newImage)
		w.runTo("02:00")
		w.do("set_alarm: {name: quorum, state: ALARM}")
		w.runTo("03:30")
		w.wantLosses(1, 6)
		for _, node := range nodes {
			w.wantOn(node, oldImage)
		}
	})
}

func TestUndoingEndsOnlyTheNodeThatTookTheImage(t *testing.T) {
	w := story(t, web("plain"), prod(terminateFirst+", alarms: [quorum]"))
	w.publish(newImage)
	w.runUntilServing("web", newImage, 1)
	w.do("set_alarm: {name: quorum, state: ALARM}")
	w.runTo("02:00")
	w.wantRolledBack("web", "quorum")
	w.wantLosses(1, 2)
}

func TestANodeThatCannotBeReplacedHoldsTheOthersUntilItIsBack(t *testing.T) {
	w := story(t, quorumOfStacks("plain"), prod(terminateFirst))
	w.publish(newImage)
	w.runTo("00:59")
	w.do("capacity_shortage: {for: 7h}")
	w.runTo("07:30")
	w.wantPhase("node-a", failed)
	w.wantPhase("node-b", blocked, "one-at-a-time", "node-a")
	w.wantLosses(1, 1)
	w.runTo("15:00")
	for _, node := range nodes {
		w.wantCurrent(node, newImage)
	}
}

func TestNothingIsEndedWhileTheGroupLacksANodeForAnotherReason(t *testing.T) {
	w := story(t, web("plain"), prod(terminateFirst))
	w.publish(newImage)
	w.runTo("00:58")
	w.do("capacity_shortage: {for: 20m}")
	w.do("terminate: {stack: web, count: 1}")
	w.runTo("01:15")
	w.wantLosses(1, 0)
	w.runTo("04:00")
	w.wantCurrent("web", newImage)
	w.wantLosses(1, 2)
}

func TestAWatchedQuorumLosesNoSecondNodeWhileTheGateIsDown(t *testing.T) {
	w := story(t, web("plain"), prod(terminateFirst+", gate: {hold: never}"))
	w.troubled = true
	w.publish(badImage)
	w.runTo("00:59")
	w.do("outage: {service: gate, for: 90m}")
	w.runTo("02:25")
	w.wantLosses(1, 1)
}

func TestOneByOneWaitsOutTheWarmupAndTheCheckpoints(t *testing.T) {
	w := story(t, groupOnPin("desired: 3, grace: 10m"), prod("refresh: {strategy: terminate-first, checkpoints: [50, 100], checkpoint_delay: 30m}"))
	w.publish(newImage)
	w.runTo("00:59")
	forecast := *w.status("web").Forecast
	w.runTo("03:00")
	ended := times(w, func(compute.InstanceTerminated) bool { return true })
	w.wantBetween("the second termination", ended[1], ended[0].Add(11*time.Minute), ended[0].Add(15*time.Minute))
	w.wantBetween("the third", ended[2], ended[1].Add(41*time.Minute), ended[1].Add(45*time.Minute))
	w.wantBetween("the forecast", forecast, ended[2].Add(11*time.Minute), ended[2].Add(30*time.Minute))
}

func TestAWarmPoolTakesARefreshThatStillEndsOneAtATime(t *testing.T) {
	w := story(t, web("warm"), prod(terminateFirst))
	w.publish(newImage)
	w.runTo("02:30")
	w.wantCurrent("web", newImage)
	w.wantLosses(1, 3)
	w.wantLaunched("web", 5)
}

func TestTerminatingFirstNeedsAnImageToGoBackToOrAProvedTarget(t *testing.T) {
	w := story(t, "stacks: {web: {template: plain}, api: {template: plain}}",
		"policies: {prod: {select: {stacks: [web]}, "+terminateFirst+"}, staging: {select: {stacks: [api]}, windows: []}}")
	w.do("set_image: {id: ami-old, state: deregistered}")
	w.publish(newImage)
	w.runTo("01:30")
	status := w.wantPhase("web", blocked)
	w.wantMentions("the status", status.Code+problemsText(status.Warnings), "no-way-back")
	w.wantUntouched("web")
	w.order("action: refresh, stacks: [api]")
	w.runTo("03:30")
	w.wantCurrent("web", newImage)
}

// A write whose answer is lost may have given one workload the turn, unknown to the rest of that pass.
func TestATurnThatMayHaveBeenStoredIsRespected(t *testing.T) {
	seeds := map[string]int{}
	for seed := range 6 {
		seeds[fmt.Sprint(seed)] = seed
	}
	each(t, seeds, func(t *testing.T, seed int) {
		w := newWorld(t, quorumOfStacks("plain"), prod(terminateFirst+", windows: []"), fmt.Sprint("seed: ", seed))
		w.troubled = true
		w.publish(newImage)
		w.order("action: refresh, all: true")
		w.do("set_faults: {lose_answers: 0.25}")
		w.runTo("01:00")
		most, _ := w.losses()
		want(w, "the most instances missing at once", most, 1)
	})
}

func TestUndoingEndsTheBrokenNodeBeforeThoseThatWork(t *testing.T) {
	each(t, map[string]string{"in one group": web("plain"), "in three": lone("three-groups")}, func(t *testing.T, text string) {
		w := newWorld(t, text, prod(terminateFirst+", gate: {hold: never}"))
		w.publish(newImage)
		launched := func() []compute.InstanceLaunched { return facts[compute.InstanceLaunched](w) }
		w.runUntil("the first replacement", func() bool { return len(launched()) == 1 })
		w.Compute.BootOf = func(i *compute.Instance) compute.Boot {
			return map[string]compute.Boot{newImage: compute.BootFails}[i.Image.ID]
		}
		w.runUntil("the rollback to end a node", func() bool { return len(facts[compute.InstanceTerminated](w)) == 3 })
		want(w, "the first node that it ends", facts[compute.InstanceTerminated](w)[2].Instance, launched()[1].Instance)
	})
}

// Its only other instance has been ended, so none can show that Systems Manager works but the one that takes its place.
func TestALoneInstanceIsNotEndedAgainAndAgainForAnImageWithNoAgent(t *testing.T) {
	w := story(t, lone("plain"), "images: {ami-new: {boot: no-agent}}", prod(terminateFirst))
	w.publish(newImage)
	w.runTo("09:00")
	w.wantRolledBack("web", "barred")
	want(w, "the rollouts", len(w.told("web", "started")), 1)
}
