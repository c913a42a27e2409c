package chaos

import (
	"cmp"
	"slices"
	"testing"

	"github.com/amiroll/amiroll/internal/sandbox/account"
	"github.com/amiroll/amiroll/internal/sandbox/compute"
	"github.com/amiroll/amiroll/internal/sandbox/scenario"
)

func TestTheSandboxReadsEachCallInEachWrapping(t *testing.T) {
	for _, wrapping := range wrappings {
		for _, call := range bootCalls {
			plot := Plot{
				RunFor:     storm,
				Parameters: object{mainAlias: firstImage},
				Stacks:     object{"web": object{"template": traits{"ssm", wrapping, call.trait}.file(), "parameters": object{"Image": mainAlias}}},
			}
			if wrapping != "init" {
				plot.Groups = object{"api": object{"image": firstImage, "user_data": traits{wrapping, call.trait}.userDataFile()}}
			}
			parsed, err := plot.Scenario()
			if err != nil {
				t.Fatal(err)
			}
			built, err := account.New(parsed, account.Options{})
			if err != nil {
				t.Fatal(err)
			}
			for _, group := range built.Compute.Groups() {
				if got := group.BootNeeds(); got != compute.NeedsNamed(call.need) {
					t.Errorf("%s in %s: %s needs %q", call.trait, wrapping, group.Name, got)
				}
			}
			built.Close()
		}
	}
}

func TestTheUsualSeedsDrawEveryNeedHiddenAndVisible(t *testing.T) {
	drawn := map[string]bool{}
	note := func(when string, file scenario.File, stated []string) {
		for _, call := range bootCalls {
			shown := func(other bootCall) bool { return other.need == call.need && traitsOf(file.Path).has(other.trait) }
			if slices.ContainsFunc(bootCalls, shown) {
				drawn["visible "+call.need+when] = true
			} else if slices.Contains(stated, call.need) {
				drawn["hidden "+call.need+when] = true
			}
		}
	}
	for seed := range uint64(200) {
		parsed, err := Generate(seed + 1).Scenario()
		if err != nil {
			t.Fatalf("seed %d: %v", seed+1, err)
		}
		for _, stack := range parsed.Stacks {
			note("", cmp.Or(stack.Nested["child.json"], stack.Template), stack.BootNeeds)
		}
		for _, step := range parsed.Timeline {
			if update := step.UpdateStack; update != nil {
				note(" by an update", update.Template, update.BootNeeds)
			}
		}
	}
	// The need to be alone comes only with the script that shows it.
	if want := 3*2*2 + 1; len(drawn) != want {
		t.Errorf("got %d kinds of %d: %v", len(drawn), want, scenario.Names(drawn))
	}
}
