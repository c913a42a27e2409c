package gate_test

import (
	"encoding/json"
	"testing"
	"time"

	"github.com/amiroll/amiroll/internal/cloudinit"
	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/sandbox/compute"
	"github.com/amiroll/amiroll/internal/sandbox/queue"
	"github.com/amiroll/amiroll/internal/sandbox/scenario"
	"github.com/amiroll/amiroll/internal/sandbox/sim"
)

const reportMode = `"mode": "report"`

func senderOf(i *compute.Instance) string { return scenario.InstanceRole + ":" + i.ID }

func (r *rig) report(i *compute.Instance, boot cloudinit.Boot, sender string) {
	r.Queue.Send(cloudinit.Example(boot, i.ID).Encode(), sender, 0)
}

func TestAReportMayComeBeforeTheHook(t *testing.T) {
	r := newRig(t, setup{image: scenario.Image{Silent: true}, gate: reportMode})
	r.World.Latencies["instance-start"] = 2 * time.Minute
	i := r.launch(newImage)
	r.report(i, cloudinit.BootFailed, senderOf(i))
	within(t, "the verdict", took(r.expect(i, "failed held refused blames")[0]), 2*time.Minute, 2*time.Minute+12*time.Second)
}

func TestAReportWithNoHookIsFiledAllTheSame(t *testing.T) {
	for boot, want := range map[string]string{"ok": "passed", "fails": "failed refused blames", "hangs": "timed-out refused blames"} {
		r := newRig(t, setup{image: scenario.Image{Boot: boot}, gate: reportMode, noHook: true})
		r.expect(r.launch(newImage), want)
	}
}

func TestALaterBootsReportDoesNotEraseAFailure(t *testing.T) {
	r := newRig(t, setup{image: scenario.Image{Boot: "fails"}, gate: reportMode, noHook: true})
	i := r.launch(newImage)
	r.expect(i, "failed refused blames")
	i.Boot = compute.BootOK
	r.Compute.Reboot(i)
	r.expect(i, "failed refused blames")
	r.checkRunning(i, r.World.Now())
	r.expect(i, "failed refused blames", "failed refused blames")
}

func TestAReportThatSkippedTheReadyCommandIsNoPass(t *testing.T) {
	r := newRig(t, setup{image: scenario.Image{Silent: true}, gate: reportMode + ", " + readyCommand})
	i := r.launch(newImage)
	r.report(i, cloudinit.BootOK, senderOf(i))
	if v := r.expect(i, "unsupported held refused")[0]; v.Cause != "ready-command-not-run" {
		t.Errorf("got %+v", v)
	}
}

func TestAReportCountsOnlyFromTheInstanceItselfInAListedRole(t *testing.T) {
	r := newRig(t, setup{image: scenario.Image{Silent: true}, gate: reportMode})
	i := r.launch(newImage)
	r.RunFor(time.Minute)
	for _, sender := range []string{senderOf(r.web().Instances[0]), "AROAANOTHERROLE:" + i.ID, scenario.InstanceRole + ":deploy", ""} {
		r.report(i, cloudinit.BootOK, sender)
	}
	r.expect(i, "unreachable held refused")
	contains(t, r.logs.String(), "another instance", "report_roles")
}

func TestAReportDoesNotCountInProbeMode(t *testing.T) {
	r := newRig(t, setup{image: scenario.Image{Boot: "fails"}, gate: `"report_roles": ["` + scenario.InstanceRole + `"]`})
	i := r.launch(newImage)
	r.RunFor(time.Minute)
	r.report(i, cloudinit.BootOK, senderOf(i))
	r.expect(i, "failed held refused blames")
}

func TestAnInstanceMaySendNothingButReports(t *testing.T) {
	r := newRig(t, setup{})
	var genuine string
	r.Bus.Drop = func(e sim.Event) bool {
		if e.DetailType == launchEvent {
			genuine = event(launchEvent, e.Detail)
		}
		return true
	}
	i := r.launch(newImage)
	r.RunFor(time.Minute)
	check, err := json.Marshal(fleet.BootCheck{Kind: fleet.CheckRunning, Instance: i.ID})
	r.check(err)
	for _, body := range []string{genuine, string(check)} {
		r.Queue.Send(body, senderOf(r.web().Instances[0]), 0)
	}
	if r.RunFor(time.Second); len(r.Gateway.Counts()) > 0 || r.Queue.Len() > 0 {
		t.Errorf("made calls %v, and kept %d messages", r.Gateway.Counts(), r.Queue.Len())
	}
	r.Queue.Send(genuine, queue.SenderID("events"), 0)
	r.expect(i, "passed held")
}

func TestWhatAnEventClaimsDecidesNothing(t *testing.T) {
	r := newRig(t, setup{image: scenario.Image{Boot: "fails", BootTime: 5 * time.Minute}})
	i := r.launch(newImage)
	r.RunFor(time.Minute)
	for _, body := range []string{
		event(commandEvent, map[string]string{"instance-id": i.ID, "command-id": r.boot(i).Evaluation.Probe.Command, "status": "Success"}),
		event(commandEvent, map[string]string{"instance-id": i.ID, "command-id": r.World.UUID(), "status": "Success"}),
		event(launchEvent, map[string]string{
			"EC2InstanceId": i.ID, "AutoScalingGroupName": "lenient", "LifecycleHookName": fleet.HookName,
			"LifecycleTransition": compute.Launching, "LifecycleActionToken": r.World.UUID(), "Origin": "WarmPool",
		}),
	} {
		r.Queue.Send(body, queue.SenderID("events"), 0)
	}
	r.expect(i, "failed held refused blames")
}
