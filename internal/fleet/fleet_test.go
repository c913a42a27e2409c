package fleet

import (
	"strings"
	"testing"
)

func TestLifecycleStates(t *testing.T) {
	for state, want := range map[string][3]bool{ // starting, held, leaving
		"InService":                {},
		"Warmed:Stopped":           {},
		"Pending":                  {true, false, false},
		"Pending:Wait":             {true, true, false},
		"Warmed:Pending:Wait":      {true, true, false},
		"ReplacingRootVolume:Wait": {true, true, false},
		"Warmed:Pending:Retained":  {false, false, true},
		"Terminating:Wait":         {false, false, true},
		"Detaching":                {false, false, true},
	} {
		i := Instance{State: state}
		if got := [3]bool{i.Starting(), i.Held(), i.Leaving()}; got != want {
			t.Errorf("%s: got %v, want %v", state, got, want)
		}
	}
}

func TestAnAliasIsAnIDOrJSON(t *testing.T) {
	const id = "ami-0aaaaaaaaaaaaaaaa"
	for value, want := range map[string]string{
		id: id, id + "\r\n": id, `{"schema_version": 1, "image_id": "` + id + `"}`: id,
		"": "", "latest": "", `{"image": "` + id + `"}`: "", "{": "", id + "0": "",
	} {
		if got, ok := ImageOfAlias(value); got != want || ok != (want != "") {
			t.Errorf("%q gave %q, %v", value, got, ok)
		}
	}
}

func TestADeniedLaunchTemplatePointsAtPassRoles(t *testing.T) {
	fault := Fault{Kind: Denied, Action: "ec2:RunInstances", Message: "You are not authorized to use launch template: lt-1"}
	if remedy := fault.Problem().Remedy; !strings.Contains(remedy, "pass_roles") {
		t.Errorf("got %q", remedy)
	}
}

func TestAFaultsKindCanBeReadBackFromItsProblem(t *testing.T) {
	for _, kind := range []FaultKind{Transient, Denied, Rejected} {
		if got := (&Fault{Kind: kind}).Problem().FaultKind(); got != kind {
			t.Errorf("a %s fault reads back as %q", kind, got)
		}
	}
	if got := (Problem{Code: "paused"}).FaultKind(); got != "" {
		t.Errorf("a pause reads as a %s fault", got)
	}
}
