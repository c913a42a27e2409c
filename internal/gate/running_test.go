package gate_test

import (
	"testing"
	"time"

	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/sandbox/compute"
	"github.com/amiroll/amiroll/internal/sandbox/scenario"
)

func (r *rig) checkRunning(i *compute.Instance, notBefore time.Time) {
	r.send(fleet.BootCheck{Kind: fleet.CheckRunning, Instance: i.ID, Group: i.Group, NotBefore: notBefore})
}

func TestARunningInstanceIsJudgedOnceUnlessANewerVerdictIsAskedFor(t *testing.T) {
	r := newRig(t, setup{noHook: true})
	i := r.web().Instances[0]
	for range 2 {
		r.checkRunning(i, time.Time{})
		r.checkRunning(i, time.Time{})
		r.expect(i, "passed")
	}
	r.checkRunning(i, r.World.Now().Add(time.Hour))
	r.expect(i, "passed", "passed")
	if r.metrics.Len() > 0 {
		t.Errorf("counted as a launch: %s", r.metrics.String())
	}
}

func TestALongRunningInstanceThatIsSilentIsFoundSoInMinutes(t *testing.T) {
	for name, silence := range map[string]func(*rig, *compute.Instance){
		"no agent":         func(_ *rig, i *compute.Instance) { i.Boot = compute.BootNoAgent },
		"takes no command": func(r *rig, _ *compute.Instance) { r.World.Latencies["command-delivery"] = time.Hour },
	} {
		r := newRig(t, setup{noHook: true})
		i, asked := r.web().Instances[0], r.World.Now()
		silence(r, i)
		r.checkRunning(i, time.Time{})
		within(t, name, r.expect(i, "unreachable")[0].Decided.Sub(asked), time.Minute, 3*time.Minute)
	}
}

func TestAnInstanceInNoGroupIsWaitedFor(t *testing.T) {
	r := newRig(t, setup{image: scenario.Image{BootTime: 8 * time.Minute}})
	r.World.Latencies["agent"] = 5 * time.Minute
	i, err := r.Compute.RunInstance(compute.LaunchData{Image: newImage, InstanceType: "t3.small"})
	r.check(err)
	r.checkRunning(i, time.Time{})
	r.RunFor(4 * time.Minute)
	contains(t, r.boot(i).Progress(), "agent to register")
	r.RunFor(2 * time.Minute)
	contains(t, r.boot(i).Progress(), "boot to finish")
	if v := r.expect(i, "passed")[0]; *r.boot(i).Verdict != v || r.boot(i).Judging() {
		t.Errorf("the record is %+v", r.boot(i))
	}
}

func TestAnInstanceThatHasGoneOrNeverWasIsSaidToBeSo(t *testing.T) {
	r := newRig(t, setup{})
	r.Compute.Suspend(r.web(), "Launch")
	killed, unknown := r.web().Instances[0], &compute.Instance{ID: "i-0123456789abcdef0"}
	r.Compute.Kill(killed)
	r.RunFor(time.Minute)
	r.checkRunning(killed, time.Time{})
	r.checkRunning(unknown, time.Time{})
	r.expect(killed)
	contains(t, r.boot(killed).Progress(), "terminated")
	contains(t, r.boot(unknown).Progress(), "does not list")
}

func TestAskingAboutAHeldInstanceGivesOneVerdict(t *testing.T) {
	r := newRig(t, setup{})
	r.drop(launchEvent, stateEvent)
	i := r.launch(newImage)
	r.checkRunning(i, time.Time{})
	r.expect(i, "passed held")
}

func TestUnheldInstancesDoNotVouchForTheirOwnImage(t *testing.T) {
	r := newRig(t, setup{image: scenario.Image{Boot: "no-agent"}, noHook: true})
	r.launch(newImage)
	i := r.launch(newImage)
	r.checkRunning(i, time.Time{})
	r.expect(i, "unreachable refused blames")
}

func TestABypassedInstanceCanStillBeJudged(t *testing.T) {
	r := newRig(t, setup{image: scenario.Image{Boot: "fails"}})
	r.bypass(time.Hour)
	i := r.launch(newImage)
	r.expect(i, "unsupported held waived")
	r.checkRunning(i, time.Time{})
	r.expect(i, "unsupported held waived", "failed waived blames")
}
