package control_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/amiroll/amiroll/internal/api"
)

func samples(t *testing.T) map[string][]byte {
	t.Helper()
	paths, _ := filepath.Glob("../../events/control/*.json")
	all := map[string][]byte{}
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		all[strings.TrimSuffix(filepath.Base(path), ".json")] = text
	}
	return all
}

func TestEverySampleRequestReplays(t *testing.T) {
	r, left := newRig(t), samples(t)
	r.publish(patched)
	var actions []string
	for _, step := range [][2]string{
		{"status", `"phase":"waiting"`}, {"plan", `"actions":[]`}, {"doctor", `"healthy":true`}, {"wait", `"ready":true`},
		{"concurrency", `"gate_concurrency":500`},
		{"refresh-dry-run", `"outcome":"running"`}, {"refresh", "refresh 3 workloads"}, {"status-request", `"succeeded":true`},
		{"status-workload", `"outcome":"passed"`}, {"history", `"event":"finished"`}, {"report", `"met":true`}, {"quarantine", "it runs the image"},
		{"rollback", "roll 3 workloads back"}, {"release", "its bar is lifted"}, {"refresh-image", hotFix},
		{"refresh-force", "current instances too"}, {"cancel", "no rollout is running"}, {"pause", "pause 2 workloads"},
		{"resume", "resume 2 workloads"}, {"bypass", "bypass the gate for everything"}, {"bypass-end", "end the bypass"},
		{"detach", "off 3 groups"}, {"detach-create", "back in service"},
	} {
		r.RunFor(30 * time.Minute)
		answer, err := r.Request(string(left[step[0]]))
		if err != nil {
			t.Fatalf("%s: %v", step[0], err)
		}
		says(t, string(answer), step[1])
		request, _ := api.Decode(left[step[0]])
		actions = append(actions, request.Action)
		delete(left, step[0])
	}
	same(t, "samples not replayed", len(left), 0)
	same(t, "actions with a sample", slices.Compact(slices.Sorted(slices.Values(actions))), api.Actions())
	same(t, "violations", len(r.Report().Violations), 0)
}
