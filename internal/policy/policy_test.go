package policy

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/amiroll/amiroll/internal/window"
)

func mustDecode(t *testing.T, text string) Policy {
	t.Helper()
	policy, err := Decode("prod", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return policy
}

func with(fields string) string { return `{"select": {"stacks": ["web"]}` + fields + `}` }

func TestMissingAndNullFieldsTakeTheDefaults(t *testing.T) {
	want := Policy{
		Name: "prod", Select: Select{Stacks: []string{"web"}},
		Deadline: 14 * day, StaleAfter: 60 * day, Bake: 15 * time.Minute, MaxParallel: 5, TargetHealth: true,
		Refresh: Refresh{MinHealthy: 100, MaxHealthy: 110, CheckpointDelay: 5 * time.Minute, Protected: "wait", Standby: "wait"},
		Gate: Gate{Mode: "probe", Hold: "auto", Enforce: true, Timeout: 30 * time.Minute, ReachTimeout: 10 * time.Minute,
			WhenBlind: "admit-known", OnDegraded: "admit", MaxFailures: 2, LogTail: true},
	}
	for name, text := range map[string]string{
		"missing":          with(""),
		"null":             fixtures(t, "valid")["nulls"]["prod"],
		"empty":            with(`, "alias": "", "windows": [], "refresh": {}, "gate": {"ready_command": ""}`),
		"saved on Windows": "\uFEFF\t" + with("\r\n") + " \r\n",
	} {
		if diff := cmp.Diff(want, mustDecode(t, text)); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}

func TestEveryFieldIsRead(t *testing.T) {
	got := mustDecode(t, fixtures(t, "valid")["every-field"]["prod"])
	if w := got.Calendar.Windows[0]; fmt.Sprint(w.Cron, w.Duration, w.Zone) != "0 2 ? * SUN * 4h0m0s Europe/Berlin" {
		t.Errorf("window: %v", w)
	}
	got.Calendar.Windows = nil
	want := Policy{
		Name:   "prod",
		Select: Select{Stacks: []string{"web"}, Groups: []string{"api"}, Tags: map[string]string{"team": "shop"}},
		Calendar: window.Calendar{Freezes: []window.Freeze{{
			From: time.Date(2026, 12, 19, 23, 0, 0, 0, time.UTC), Until: time.Date(2027, 1, 4, 23, 0, 0, 0, time.UTC), Reason: "holidays",
		}}},
		Alias: "/golden/web", Parameter: "ImageId", PublishTo: "/proved/web", Observe: true,
		MinImageAge: 3 * day, Deadline: 21 * day, StaleAfter: 90 * day, After: []string{"staging"}, Order: []string{"api", "web"},
		Bake: 90 * time.Minute, MaxParallel: 2, StopAtClose: true, TargetHealth: true, Alarms: []string{"{workload}-5xx", "checkout-latency"},
		Accept: []string{"declared-capacity", "downtime", "undrained-nodes"},
		Refresh: Refresh{MinHealthy: 90, MaxHealthy: 150, Checkpoints: []int{10, 50, 100}, CheckpointDelay: 10 * time.Minute,
			Protected: "refresh", Standby: "terminate", StatesPercentages: true, StatesProtected: true},
		Gate: Gate{Mode: "report", Hold: "auto", Timeout: 45 * time.Minute, ReachTimeout: 5 * time.Minute, WhenBlind: "abandon", OnDegraded: "abandon",
			MaxFailures: 3, ReadyCommand: "systemctl is-active web", ReportRoles: []string{"AROAEXAMPLEWEBSERVER1"}},
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestScalarsMayBeQuotedOrNot(t *testing.T) {
	got := mustDecode(t, `{"select": {"tags": {"tier": 2, "roll": true}}, "max_parallel": "3", "gate": {"enforce": "false"}}`)
	if got.MaxParallel != 3 || got.Gate.Enforce || !got.Select.MatchesGroup("api", map[string]string{"tier": "2", "roll": "true"}) {
		t.Errorf("%+v", got)
	}
}

func TestErrorsGiveTheCauseAndTheFix(t *testing.T) {
	for _, c := range [][2]string{
		{with(`, "max_paralel": 2`), `max_paralel: unknown key: did you mean "max_parallel"?`},
		{with(`, "Bake": "1h"`), `did you mean "bake"?`},
		{with(`, "gate": {"colour": 1}`), "gate.colour: unknown key: remove it, or use one of mode, hold, enforce"},
		{with(`, "bake": "1h", "bake": null`), "bake: the key is there twice"},
		{with(`, "select": {"stacks": ["api"]}`), "select: the key is there twice"},
		{`{"select": {"tags": {"a": "1", "a": "2"}}}`, "select.tags.a: the key is there twice"},
		{with(`, "windows": {"cron": "x"}`), "windows: an object does not fit here: write a list"},
		{with(`, "windows": [null]`), "windows[0].cron: there is no value"},
		{with(`, "windows": [{"cron": "0 2 * * 0", "duration": "1h"}]`), `write "0 2 ? * SUN *"`},
		{with(`, "gate": {"mode": false}`), `write "off" in quotes`},
		{with(`, "gate": {"ready_command": "a\u0000"}`), "control character"},
		{with(`, "gate": {"report_roles": ["web-server"]}`), "starts with AROA"},
		{with(`, "bake": 1, "mode": "x"`), "write roll or observe; bake: "},
		{with(`, "a":1, "b":1, "c":1, "d":1, "e":1, "f":1, "g":1`), "; and 2 more"},
		{with(",\n\n") + "\n", "not JSON (line 3"},
		{with("") + "{}", "not JSON"},
		{"", "not JSON"},
		{"[]", "write an object"},
		{"\xff\xfe{\x00}\x00", "save it as UTF-8"},
		{with("") + strings.Repeat(" ", MaxSize), "holds 8192"},
	} {
		if _, err := Decode("prod", []byte(c[0])); err == nil || !strings.Contains(err.Error(), c[1]) {
			t.Errorf("%.80q: got %v, want %q", c[0], err, c[1])
		}
	}
}

func TestABrokenPolicyStopsOnlyItselfAndItsLaterWaves(t *testing.T) {
	set := Load(map[string]string{
		"staging": with(`, "bake": "soon"`), "prod": with(`, "after": ["staging"]`), "last": with(`, "after": ["prod"]`),
		"a": with(`, "after": ["b"]`), "b": with(`, "after": ["a"]`), "typo": with(`, "after": ["tols"]`),
		"tools": with(""), "batch": with(`, "after": ["tools"]`),
	})
	if got := set.Names(); !slices.Equal(got, []string{"batch", "tools"}) {
		t.Errorf("usable: %v", got)
	}
	for name, want := range map[string]string{
		"staging": "bake", "prod": `"staging", which is broken`, "last": `"prod", which is broken`,
		"a": "a after b after a", "b": "b after a after b", "typo": `did you mean "tools"?`,
	} {
		if err := set.Broken[name]; err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", name, err, want)
		}
	}
}

func TestPoliciesPastTheLimitAreRefused(t *testing.T) {
	texts := map[string]string{}
	for i := range MaxPolicies + 1 {
		texts[fmt.Sprintf("p%03d", i)] = with("")
	}
	if set := Load(texts); len(set.Policies) != MaxPolicies || set.Broken["p100"] == nil {
		t.Errorf("%d usable, broken: %v", len(set.Policies), set.Broken)
	}
}

func TestSelectTakesAListedNameOrAllOfTheTags(t *testing.T) {
	s := Select{Stacks: []string{"web"}, Groups: []string{"api"}, Tags: map[string]string{"team": "shop", "roll": ""}}
	for name, c := range map[string]struct{ got, want bool }{
		"listed stack":       {s.MatchesStack("web", nil), true},
		"listed group":       {s.MatchesGroup("api", nil), true},
		"group as stack":     {s.MatchesStack("api", nil), false},
		"all tags":           {s.MatchesStack("x", map[string]string{"team": "shop", "roll": "", "more": "1"}), true},
		"empty tag missing":  {s.MatchesGroup("x", map[string]string{"team": "shop"}), false},
		"other value":        {s.MatchesGroup("x", map[string]string{"team": "Shop", "roll": ""}), false},
		"policy has no tags": {Select{Stacks: []string{"web"}}.MatchesStack("x", nil), false},
	} {
		if c.got != c.want {
			t.Errorf("%s: got %v", name, c.got)
		}
	}
}

func TestAlarmNamesAndAcceptedRisks(t *testing.T) {
	policy := mustDecode(t, with(`, "alarms": ["{workload}-5xx", "web-5xx", "site"], "accept": ["downtime"]`))
	if got := policy.AlarmNames("web"); !slices.Equal(got, []string{"web-5xx", "site"}) {
		t.Errorf("alarms: %v", got)
	}
	if !policy.Accepts(Downtime) || policy.Accepts(DeclaredCapacity) {
		t.Errorf("accepts: %v", policy.Accept)
	}
}

func TestTheGatesExceptionsAreRead(t *testing.T) {
	valid := fixtures(t, "valid")
	gate := mustDecode(t, valid["gate-expected-failures"]["prod"]).Gate
	if !gate.ReadyOutranksIgnored || !cmp.Equal(gate.TolerateModules, []string{"package-update-upgrade-install", "scripts_vendor"}) {
		t.Errorf("%+v", gate)
	}
	for name, want := range map[string]string{"prod": HoldAuto, "held": HoldAlways, "watched": HoldNever, "unset": HoldAuto} {
		if got := mustDecode(t, valid["gate-hold"][name]).Gate.Hold; got != want {
			t.Errorf("%s: hold is %q", name, got)
		}
	}
}
