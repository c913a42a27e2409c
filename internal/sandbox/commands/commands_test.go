package commands_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/ssm"
	"github.com/aws/aws-sdk-go-v2/service/ssm/types"

	"github.com/amiroll/amiroll/internal/cloudinit"
	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/sandbox/commands"
	"github.com/amiroll/amiroll/internal/sandbox/sim"
)

const instance = "i-0123456789abcdef0"

var start = time.Date(2027, 1, 4, 9, 0, 0, 0, time.UTC)

// rig is one machine, which starts with the world and boots in 90 seconds.
type rig struct {
	*commands.RunCommand
	world   *sim.World
	machine commands.Machine
	events  []string
}

func (r *rig) Machine(string) (commands.Machine, bool) { return r.machine, true }
func (r *rig) MachineIDs() []string                    { return []string{instance} }

func newRig() *rig {
	finished := start.Add(90 * time.Second)
	r := &rig{world: sim.New(start, 1), machine: commands.Machine{
		ID: instance, Running: true, HasAgent: true, Booted: start, Boots: 1, Ends: cloudinit.BootOK, Finished: finished, Ready: finished,
	}}
	r.RunCommand = commands.New(r.world, r)
	r.Documents = map[string]bool{"probe": false, "probe-ready": true}
	r.world.Bus = func(event sim.Event) { r.events = append(r.events, event.Detail.(map[string]string)["status"]+r.age()) }
	return r
}

func (r *rig) age() string { return fmt.Sprint(" at ", r.world.Now().Sub(start).Truncate(time.Second)) }

func (r *rig) send(t *testing.T, document, wait string) (*ssm.SendCommandOutput, error) {
	return r.SendCommand(t.Context(), &ssm.SendCommandInput{
		DocumentName: &document, InstanceIds: []string{instance}, TimeoutSeconds: new(int32(60)), Parameters: map[string][]string{"waitSeconds": {wait}},
	})
}

// probe sends a command at 30 seconds, and returns what reads its result.
func (r *rig) probe(t *testing.T, document, wait string) func(step string) (*ssm.GetCommandInvocationOutput, error) {
	r.world.Sleep(30 * time.Second)
	sent, err := r.send(t, document, wait)
	if err != nil {
		t.Fatal(err)
	}
	return func(step string) (*ssm.GetCommandInvocationOutput, error) {
		return r.GetCommandInvocation(t.Context(), &ssm.GetCommandInvocationInput{CommandId: sent.Command.CommandId, InstanceId: new(instance), PluginName: &step})
	}
}

func TestAnInstanceIsInvalidUntilItsAgentRegisters(t *testing.T) {
	for _, c := range []struct {
		age          time.Duration
		agent, valid bool
	}{{time.Second, true, false}, {time.Minute, true, true}, {time.Hour, false, false}} {
		r := newRig()
		r.machine.HasAgent = c.agent
		r.world.Sleep(c.age)
		_, err := r.send(t, "probe", "0")
		listed, listErr := r.DescribeInstanceInformation(t.Context(), &ssm.DescribeInstanceInformationInput{})
		if _, invalid := errors.AsType[*types.InvalidInstanceId](err); invalid == c.valid || listErr != nil || (len(listed.InstanceInformationList) == 1) != c.valid {
			t.Errorf("%+v: got %v, and the listing %+v", c, err, listed)
		}
	}
}

func TestOnWindowsTheAgentStartsAfterTheUserData(t *testing.T) {
	r := newRig()
	r.machine.Windows = true
	for _, valid := range []bool{false, true} {
		r.world.Sleep(time.Minute)
		if _, err := r.send(t, "probe", "0"); (err == nil) != valid {
			t.Errorf("got %v%s", err, r.age())
		}
	}
}

func TestAResultIsMissingThenPendingThenFinal(t *testing.T) {
	r := newRig()
	result := r.probe(t, "probe", "600")
	if _, err := result("linux"); !strings.HasPrefix(fmt.Sprint(err), "InvocationDoesNotExist") {
		t.Errorf("at once: got %v", err)
	}
	r.world.Sleep(10 * time.Second)
	if out, _ := result("linux"); out.Status != "InProgress" || out.ResponseCode != -1 || *out.StandardOutputContent != "" {
		t.Errorf("while it waits: got %+v", out)
	}
	r.world.Sleep(time.Hour)
	if want := []string{"InProgress at 31s", "Success at 1m30s"}; !slices.Equal(r.events, want) {
		t.Errorf("got the events %v, want %v", r.events, want)
	}
	if other, _ := result("windows"); cloudinit.IsReport(*other.StandardOutputContent) {
		t.Error("the other platform's step gave a report")
	}
	if _, err := result(""); !strings.HasPrefix(fmt.Sprint(err), "InvalidPluginName") {
		t.Errorf("with no step: got %v", err)
	}
}

func TestTheRealJudgeReadsEachKindOfBoot(t *testing.T) {
	for name, c := range map[string]struct {
		change         func(*commands.Machine)
		document, wait string
		want           fleet.Outcome
	}{
		"good":                     {func(*commands.Machine) {}, "probe", "600", fleet.Passed},
		"too short":                {func(*commands.Machine) {}, "probe", "10", ""},
		"degraded":                 {func(m *commands.Machine) { m.Ends = cloudinit.BootDegraded }, "probe", "600", fleet.Degraded},
		"failed":                   {func(m *commands.Machine) { m.Ends = cloudinit.BootFailed }, "probe-ready", "600", fleet.Failed},
		"hung":                     {func(m *commands.Machine) { m.Ends, m.Finished = cloudinit.BootHung, time.Time{} }, "probe", "600", ""},
		"interrupted":              {func(m *commands.Machine) { m.Interrupted, m.Boots = true, 2 }, "probe", "600", fleet.Failed},
		"ready":                    {func(*commands.Machine) {}, "probe-ready", "600", fleet.Passed},
		"never ready":              {func(m *commands.Machine) { m.Ready = time.Time{} }, "probe-ready", "600", ""},
		"waiting":                  {func(m *commands.Machine) { m.AwaitsService, m.Finished = true, time.Time{} }, "probe", "600", ""},
		"signal refused":           {func(m *commands.Machine) { m.SignalRefused = true }, "probe-ready", "600", fleet.Passed},
		"degraded, signal refused": {func(m *commands.Machine) { m.SignalRefused, m.Ends = true, cloudinit.BootDegraded }, "probe", "600", fleet.Degraded},
		"rebooted, signal refused": {func(m *commands.Machine) { m.SignalRefused, m.Boots = true, 2 }, "probe", "600", fleet.Passed},
		"windows, signal refused":  {func(m *commands.Machine) { m.SignalRefused, m.Windows, m.Finished = true, true, start }, "probe", "600", fleet.Passed},
		"windows":                  {func(m *commands.Machine) { m.Windows, m.Finished = true, start }, "probe", "600", fleet.Passed},
		"windows failed":           {func(m *commands.Machine) { m.Windows, m.Finished, m.Ends = true, start, cloudinit.BootFailed }, "probe", "600", fleet.Failed},
	} {
		r := newRig()
		c.change(&r.machine)
		result := r.probe(t, c.document, c.wait)
		r.world.Sleep(time.Hour)
		out, _ := result(map[bool]string{false: cloudinit.Linux, true: cloudinit.Windows}[r.machine.Windows])
		report, err := cloudinit.ParseReport(*out.StandardOutputContent)
		if got := cloudinit.Judge(report, instance); err != nil || got.Outcome != c.want {
			t.Errorf("%s: got %+v, %v", name, got, err)
		}
	}
}

func TestAProbeAndAReportEndAsSoonAsAWaitingBootDoes(t *testing.T) {
	r := newRig()
	r.machine.AwaitsService, r.machine.Finished = true, time.Time{}
	r.world.After(200*time.Second, func() { r.machine.AwaitsService, r.machine.Finished = false, start.Add(215*time.Second) })
	var lastReport string
	r.SelfReport(instance, commands.Probe{}, func(string) { lastReport = r.age() })
	r.probe(t, "probe", "600")
	r.world.Sleep(time.Hour)
	if lastEvent := r.events[len(r.events)-1]; lastEvent != "Success at 3m35s" || lastReport != " at 3m35s" {
		t.Errorf("got %s, and the last report%s", lastEvent, lastReport)
	}
}

func TestASilentAgentLeavesACommandOpenForBothTimeouts(t *testing.T) {
	r := newRig()
	result := r.probe(t, "probe", "600")
	r.machine.Running = false
	r.world.Sleep(2 * time.Hour)
	if out, _ := result("linux"); *out.StatusDetails != "DeliveryTimedOut" || !slices.Equal(r.events, []string{"TimedOut at 1h1m30s"}) {
		t.Errorf("got %s, and the events %v", *out.StatusDetails, r.events)
	}
}

func TestADocumentTakesNoFreeText(t *testing.T) {
	_, err := newRig().send(t, "probe", "1 and more")
	if _, ok := errors.AsType[*types.InvalidParameters](err); !ok {
		t.Errorf("got %v", err)
	}
}

func TestAnInstanceReportsOnItselfUntilItHasFinished(t *testing.T) {
	r := newRig()
	var got []string
	r.SelfReport(instance, commands.Probe{}, func(body string) {
		report, _ := cloudinit.ParseReport(body)
		got = append(got, string(report.State)+r.age())
	})
	r.world.Sleep(time.Hour)
	if want := []string{"running at 15s", "running at 1m15s", "finished at 1m30s"}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
