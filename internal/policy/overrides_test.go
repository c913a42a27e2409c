package policy

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/amiroll/amiroll/internal/fleet"
)

// alike compares by text, as a cron expression holds functions.
func alike(a, b Policy) bool { return fmt.Sprint(a) == fmt.Sprint(b) }

func TestAnOverrideChangesWhatItStatesAndNothingElse(t *testing.T) {
	usual := mustDecode(t, fixtures(t, "valid")["overrides"]["prod"])
	want := usual
	want.Overrides = nil
	if got := usual.For("usual"); !alike(got, want) {
		t.Errorf("an empty override gives %+v, want %+v", got, want)
	}
	if got := usual.For("web"); !alike(got, usual) {
		t.Errorf("a workload with no override has %+v", got)
	}
	want.Alias, want.Parameter, want.Accept, want.Alarms, want.KeepCapacity = "/golden/broker", "NodeImage", nil, []string{"{workload}-lag"}, true
	want.Refresh.Strategy = TerminateFirst
	want.Gate.Hold, want.Gate.ReadyCommand, want.Gate.CommandOwner = HoldNever, "broker ping", usual.For("broker").Gate.CommandOwner
	if got := usual.For("broker"); !alike(got, want) || got.Refresh.MaxHealthy != 150 || got.Gate.Timeout != 20*time.Minute {
		t.Errorf("got %+v\nwant %+v", got, want)
	}
}

func TestAnOverridesImageTakesThePlaceOfThePolicysAlias(t *testing.T) {
	batch := mustDecode(t, fixtures(t, "valid")["overrides"]["prod"]).For("batch")
	if !strings.Contains(batch.Alias, "batch-*") || !batch.EditLaunchTemplates || batch.TargetHealth || batch.Refresh.Warmup != 10*time.Minute {
		t.Errorf("got %+v", batch)
	}
	byName := mustDecode(t, with(`, "image": {"owners": ["self"], "name": "a-*"}, "overrides": {"web": {"alias": "/golden/web"}}`))
	if got := byName.For("web").Alias; got != "/golden/web" {
		t.Errorf("the override follows %q", got)
	}
}

func TestTheModuleOverridesTheSameKeys(t *testing.T) {
	module, err := os.ReadFile("../../terraform/modules/policies/overrides.tf")
	for _, list := range [][]string{overridable, sections} {
		if want := `= ["` + strings.Join(list, `", "`) + `"]`; err != nil || !strings.Contains(string(module), want) {
			t.Errorf("the module has no list %s (%v)", want, err)
		}
	}
}

func TestOnlyAnOverridesOwnCommandHasItsOwnDocument(t *testing.T) {
	usual := mustDecode(t, fixtures(t, "valid")["overrides"]["prod"])
	for workload, want := range map[string]string{"web": "a-probe-prod", "search": "a-probe-prod", "broker": "a-probe-prod.faa2a9bdcc83"} {
		if got := usual.For(workload).Gate.ProbeDocument("a", "prod"); got != want {
			t.Errorf("%s is probed by %s, want %s", workload, got, want)
		}
	}
}

func TestAMistakeIsNotRepeatedForEachOverride(t *testing.T) {
	_, err := Decode("prod", []byte(with(`, "bake": "soon", "overrides": {"a": {}, "b": {}}`)))
	if err == nil || strings.Contains(err.Error(), "overrides") {
		t.Errorf("got %v", err)
	}
}

func TestAnExceptionOutranksWhateverSelects(t *testing.T) {
	prod := map[string]string{"stage": "prod"}
	s := Select{Stacks: []string{"web"}, Groups: []string{"fed"}, Tags: prod, Except: []string{"legacy", "batch", "web-Child-1"}}
	for name, c := range map[string]struct {
		root  *fleet.Stack
		group string
		tags  map[string]string
		want  bool
	}{
		"a group of a listed stack":         {&fleet.Stack{Name: "web"}, "api", nil, true},
		"a tagged group":                    {nil, "api", prod, true},
		"an excepted lone group":            {nil, "batch", prod, false},
		"an excepted group of a stack":      {&fleet.Stack{Name: "web"}, "batch", nil, false},
		"a tagged group of excepted stack":  {&fleet.Stack{Name: "legacy", Tags: prod}, "api", prod, false},
		"a listed group of excepted stack":  {&fleet.Stack{Name: "legacy"}, "fed", nil, false},
		"a group of an excepted inner part": {&fleet.Stack{Name: "web"}, "api", map[string]string{"aws:cloudformation:stack-name": "web-Child-1"}, false},
	} {
		if got := s.Selects(c.root, c.group, c.tags); got != c.want {
			t.Errorf("%s: selected is %v", name, got)
		}
	}
}
