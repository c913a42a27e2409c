package gate_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/amiroll/amiroll/internal/sandbox/account"
	"github.com/amiroll/amiroll/internal/sandbox/compute"
	"github.com/amiroll/amiroll/internal/sandbox/queue"
	"github.com/amiroll/amiroll/internal/sandbox/scenario"
	"github.com/amiroll/amiroll/internal/sandbox/sim"
)

// The ids in the samples, which a replay swaps for live ones.
const (
	sampleInstance = "i-0a1b2c3d4e5f60718"
	sampleToken    = "5f0c2f0e-7c1d-4b53-9a57-3e0d6a8c41b2"
	sampleCommand  = "2e8d5a31-c0b7-49f6-8d14-b96f07a3c5e2"
)

// Each sample is the only news that the gate has of a held instance whose boot has finished.
func TestEverySampleIsReplayed(t *testing.T) {
	paths, err := filepath.Glob("../../events/gate/*")
	if err != nil || len(paths) == 0 {
		t.Fatalf("found no samples: %v", err)
	}
	for _, path := range paths {
		name := filepath.Base(path)
		t.Run(name, func(t *testing.T) {
			sample, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			replay(t, name, string(sample))
		})
	}
}

func replay(t *testing.T, name, sample string) {
	s := setup{image: scenario.Image{Silent: true}}
	if name == "self-report.txt" {
		s.gate = reportMode
	}
	r := newRig(t, s)
	r.Bus.Drop = func(e sim.Event) bool {
		if e.DetailType == launchEvent {
			sample = strings.ReplaceAll(sample, sampleToken, e.Detail.(map[string]any)["LifecycleActionToken"].(string))
		}
		return true
	}
	i := r.launch(newImage)
	r.RunFor(2 * time.Minute)
	sample = strings.ReplaceAll(sample, sampleInstance, i.ID)
	switch sender := queue.SenderID("events"); name {
	case "self-report.txt":
		r.Queue.Send(sample, senderOf(i), 0)
	case "test-notification.json":
		r.Queue.Send(sample, sender, 0)
		if r.RunFor(time.Second); r.Queue.Len() > 0 || len(r.Gateway.Counts()) > 0 {
			t.Errorf("it was not ignored: %v", r.Gateway.Counts())
		}
		return
	case "command-status.json":
		r.checkRunning(i, time.Time{})
		r.RunFor(3 * time.Second)
		r.Queue.Send(strings.ReplaceAll(sample, sampleCommand, r.boot(i).Evaluation.Probe.Command), sender, 0)
		if r.RunFor(time.Second); len(r.answers(i)) != 1 {
			t.Error("the event did not admit the instance at once")
		}
	case "sqs-batch.json":
		// Nothing will deliver this message again, so the probe's own event must finish the work.
		r.Bus.Drop = nil
		answer, err := r.Invoke(account.Gate, []byte(sample))
		r.check(err)
		contains(t, string(answer), `{"batchItemFailures":[{"itemIdentifier":"71d0b6e4`)
	default:
		r.Queue.Send(sample, sender, 0)
	}
	r.expect(i, "passed held")
}

func TestAMalformedMessageFailsOnlyItselfAndNotForLong(t *testing.T) {
	bodies := []string{
		"", "not json", "[]", "null", "{}", `{"amiroll": "later", "instance": "i-0123456789abcdef0"}`, `{"amiroll": "held", "instance": "i-1; ls"}`,
		event(launchEvent, map[string]string{}), event(commandEvent, 7), "amiroll-report 1\nplatform=linux\n", strings.Repeat("[", 100_000),
	}
	r := newRig(t, setup{})
	r.drop(launchEvent, stateEvent)
	i := r.launch(newImage)
	r.RunFor(2 * time.Minute)
	for n, body := range bodies {
		if r.Queue.Send(body, queue.SenderID("events"), 0); n == 3 {
			r.checkRunning(i, time.Time{})
		}
	}
	if r.RunFor(5 * time.Second); i.Lifecycle != compute.InService {
		t.Errorf("the instance is %s", i.Lifecycle)
	}
	r.expect(i, "passed held")
	if invocations := r.Functions[account.Gate].Invocations; invocations > 12 {
		t.Errorf("%d invocations", invocations)
	}
	contains(t, r.logs.String(), "cannot read a message", `"body":"not json"`)
}

func TestAPayloadThatIsNoBatchIsAnError(t *testing.T) {
	r := newRig(t, setup{})
	for _, payload := range []string{`{"action": "status"}`, `[`} {
		if _, err := r.Invoke(account.Gate, json.RawMessage(payload)); err == nil || !strings.Contains(err.Error(), "not an SQS batch") {
			t.Errorf("%s gave %v", payload, err)
		}
	}
}
