package policy

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// fixtures reads the files that the Terraform module's tests also use: case name to policy name to JSON.
func fixtures(t testing.TB, kind string) map[string]map[string]string {
	t.Helper()
	paths, err := filepath.Glob(filepath.Join("..", "..", "testdata", "policies", kind, "*.json"))
	if err != nil || len(paths) == 0 {
		t.Fatalf("no %s fixtures: %v", kind, err)
	}
	cases := map[string]map[string]string{}
	for _, path := range paths {
		content, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		var policies map[string]json.RawMessage
		if err := json.Unmarshal(content, &policies); err != nil {
			t.Fatalf("%s: %v", path, err)
		}
		texts := map[string]string{}
		for name, text := range policies {
			texts[name] = string(text)
		}
		cases[strings.TrimSuffix(filepath.Base(path), ".json")] = texts
	}
	return cases
}

func TestValidFixturesLoad(t *testing.T) {
	for name, texts := range fixtures(t, "valid") {
		if set := Load(texts); len(set.Policies) != len(texts) {
			t.Errorf("%s: %v", name, set.Broken)
		}
	}
}

// faultyFields gives the field at fault by the start of a fixture's name. The longest start counts.
var faultyFields = map[string]string{
	"name": "", "unknown-key": "max_paralel", "select": "select", "select-stack-pattern": "select.stacks[0]",
	"select-stacks": "select.stacks", "select-tag": "select.tags.stage",
	"cron": "windows[0].cron", "window": "windows[0].duration", "zone": "windows[0].timezone",
	"freeze": "freezes[0].until", "freeze-date": "freezes[0].from",
	"alias": "alias", "parameter": "parameter", "publish-to": "publish_to", "publish-tier": "publish_tier", "mode": "mode",
	"on-window-close": "on_window_close", "accept": "accept[0]", "bake": "bake", "min-image-age": "min_image_age",
	"deadline": "deadline", "max-image-age": "max_image_age", "stale-after": "stale_after", "max-parallel": "max_parallel", "after": "after",
	"overrides": "overrides", "override-a-word": "overrides.web", "override-of-windows": "overrides.web.windows",
	"override-gate-a-word": "overrides.web.gate", "override-gate-unknown-key": "overrides.web.gate.time_out",
	"override-healthy-gap": "overrides.web.refresh.max_healthy", "keep-capacity": "keep_capacity", "select-except": "select.except",
	"edit-launch-templates": "edit_launch_templates", "image": "image", "image-no-owners": "image.owners", "image-owner": "image.owners[0]",
	"image-name": "image.name", "image-tag": "image.tags.tested",
	"warmup": "refresh.warmup", "target-health": "target_health", "order": "order", "alarm": "alarms[0]",
	"min-healthy": "refresh.min_healthy", "max-healthy": "refresh.max_healthy", "healthy-gap": "refresh.max_healthy",
	"checkpoints": "refresh.checkpoints", "checkpoint-delay": "refresh.checkpoint_delay", "monitoring-time": "refresh.monitoring_time",
	"protected": "refresh.protected", "standby": "refresh.standby", "strategy": "refresh.strategy",
	"gate-unknown-key": "gate.time_out", "gate-mode": "gate.mode", "gate-enforce": "gate.enforce",
	"gate-timeout": "gate.timeout", "gate-reach": "gate.reach_timeout", "gate-timeouts": "gate.reach_timeout",
	"gate-when-blind": "gate.when_blind", "gate-on-degraded": "gate.on_degraded", "gate-max-failures": "gate.max_failures",
	"gate-report": "gate.report_roles", "ready-command": "gate.ready_command", "gate-hold": "gate.hold",
	"gate-on-ignored": "gate.on_ignored_user_data", "gate-tolerate": "gate.tolerate_modules[0]", "gate-tolerate-not-a-list": "gate.tolerate_modules",
}

func faultyField(fixture string) string {
	for start := fixture; start != ""; start = start[:len(start)-1] {
		if field, ok := faultyFields[start]; ok {
			return field
		}
	}
	return "(add the fixture to faultyFields)"
}

func TestEachInvalidFixtureHasOneFaultThatIsNamed(t *testing.T) {
	for fixture, texts := range fixtures(t, "invalid") {
		set, field := Load(texts), faultyField(fixture)
		for name := range texts {
			var refusal *Error
			if !errors.As(set.Broken[name], &refusal) {
				t.Errorf("%s: %s was accepted", fixture, name)
				continue
			}
			t.Log(refusal)
			if len(refusal.Mistakes) != 1 || refusal.Mistakes[0].Field != field ||
				!strings.HasPrefix(refusal.Error(), `policy "`+name+`": `+field) {
				t.Errorf("%s: want one fault at %q, got %v", fixture, field, refusal)
			}
		}
	}
}

func FuzzDecode(f *testing.F) {
	for _, kind := range []string{"valid", "invalid"} {
		for _, texts := range fixtures(f, kind) {
			f.Add([]byte(texts["prod"]))
		}
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		policy, err := Decode("prod", text)
		if err != nil {
			if strings.ContainsAny(err.Error(), "\n\x1b") {
				t.Fatalf("the error is not one plain line: %q", err)
			}
			return
		}
		if policy.MaxParallel < 1 || policy.Gate.Timeout < MinGateWait || policy.Select.MatchesStack("", nil) {
			t.Fatalf("accepted %+v", policy)
		}
	})
}
