package scenarios

import (
	"strings"
	"testing"
	"time"

	"github.com/amiroll/amiroll/internal/sandbox/compute"
)

func init() {
	_, group, _ := strings.Cut(plain, "  Group:\n")
	for name, update := range map[string]string{"rolling": "    UpdatePolicy: {AutoScalingRollingUpdate: {}}\n", "refreshing": endingRefresh} {
		variants["two-"+name] = plain + update + "  Second:\n" + group + update
	}
	variants["batch-of-one"] = plain + rollingUpdate
	variants["batch-of-two"] = plain + "    UpdatePolicy: {AutoScalingRollingUpdate: {MinInstancesInService: 2, MaxBatchSize: 2}}\n"
	variants["batch-signalled"] = plain + signalledUpdate
}

func TestAStackThatWouldTakeSeveralNodesIsBlocked(t *testing.T) {
	each(t, map[string][3]string{
		"a batch of two":         {web("batch-of-two"), terminateFirst, "2 instances at once"},
		"a refresh of all":       {web("refreshes-alone"), terminateFirst, "3 instances at once"},
		"watched, and no signal": {web("batch-of-one"), terminateFirst + ", gate: {hold: never}", "waits neither"},
		"with the gate off":      {web("batch-of-one"), terminateFirst + ", gate: {mode: 'off'}", "waits neither"},
		"two rolling updates":    {lone("two-rolling"), terminateFirst + ", accept: [downtime]", "side by side"},
		"two refreshes":          {lone("two-refreshing"), "", "side by side"},
	}, func(t *testing.T, c [3]string) {
		w := newWorld(t, c[0], prod(c[1]))
		w.wantWarning("web", "several-at-once")
		w.publish(newImage)
		w.order("action: refresh, all: true")
		w.runTo("01:30")
		w.wantPhase("web", blocked, "several-at-once", c[2], "Remove the group's UpdatePolicy")
		w.wantLosses(0, 0)
	})
}

func TestAStackThatWaitsForEachNodeRollsItself(t *testing.T) {
	each(t, map[string][2]string{"for the gate": {"batch-of-one", ""}, "for a signal": {"batch-signalled", ", gate: {hold: never}"}}, func(t *testing.T, c [2]string) {
		w := newWorld(t, web(c[0]), prod(terminateFirst+c[1]))
		w.publish(newImage)
		w.runTo("02:30")
		w.wantCurrent("web", newImage)
		w.wantLosses(1, 3)
	})
}

func TestWithNoGateEachNodeIsGivenTheTimeOfABoot(t *testing.T) {
	each(t, map[string][2]string{
		"by maintenance policy": {quorumOfStacks("maintained"), ""},
		"by percentages":        {web("plain"), ", refresh: {min_healthy: 66, max_healthy: 100}"},
		"by their stacks":       {quorumOfStacks("rolls-alone"), ", accept: [downtime]"},
	}, func(t *testing.T, c [2]string) {
		w := newWorld(t, c[0], prod("gate: {mode: 'off'}"+c[1]))
		w.publish(newImage)
		w.runTo("02:30")
		w.wantLosses(1, 3)
		ended := times(w, func(compute.InstanceTerminated) bool { return true })
		for i := 1; i < len(ended); i++ {
			w.wantBetween("the next termination", ended[i], ended[i-1].Add(5*time.Minute), ended[i-1].Add(15*time.Minute))
		}
	})
}
