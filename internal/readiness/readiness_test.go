package readiness

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"

	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/policy"
)

// live is a group of an account, changed by a test. Templates are tried through amiroll inspect.
func live(change func(*Group)) Group {
	g := Group{Member: fleet.Member{
		Group:    fleet.Group{Name: "web", Capacity: fleet.Capacity{Min: 1, Desired: 1, Max: 1}, Instances: []fleet.Instance{{ID: "i-1", State: "InService"}}},
		RolledBy: fleet.ByAmiroll, ImageRefs: []fleet.ImageRef{{Binding: fleet.SSMParameter}},
	}}
	change(&g)
	return g
}

func rolledByItsStack(g *Group) { g.Path, g.RolledBy, g.Batch = "Group", fleet.ByRollingUpdate, 1 }

func TestLiveGroupsGetAVerdictAndOnlySafeSettings(t *testing.T) {
	large := func(g *Group) {
		rolledByItsStack(g)
		g.Capacity, g.Batch = fleet.Capacity{Min: 900, Desired: 900, Max: 5000}, 500
	}
	for want, groups := range map[string][]Group{
		`ready {}`: {live(func(*Group) {})},
		`setting {"refresh":{"strategy":"terminate-first"}} cannot-overlap`: {live(func(g *Group) { g.Fixed = fleet.FixedInterface })},
		`setting {"refresh":{"protected":"refresh"}} instances-kept`:        {live(func(g *Group) { g.ProtectsNew, g.Instances[0].Protected = true, true })},
		`edit {} instances-kept`:                   {live(func(g *Group) { g.Instances[0].Protected = true })},
		`edit {} process-suspended`:                {live(func(g *Group) { g.Suspended = []string{"Launch"} })},
		`edit {} undrained-nodes`:                  {live(func(g *Group) { g.Nodes = fleet.Kubernetes })},
		`setting {"accept":["downtime"]} downtime`: {live(rolledByItsStack), live(func(*Group) {})},
		`edit {} downtime`:                         {live(large)},
		`edit {} downtime downtime`:                {live(rolledByItsStack), live(large)},
		`edit {} downtime downtime downtime`:       {live(rolledByItsStack), live(rolledByItsStack), live(rolledByItsStack)},
	} {
		assessed := Assess(groups, nil, Settings{})
		settings, _ := json.Marshal(assessed.Settings)
		got := []string{string(assessed.Verdict), string(settings)}
		for _, findings := range assessed.Findings {
			for _, finding := range findings {
				got = append(got, finding.Code)
			}
		}
		if strings.Join(got, " ") != want {
			t.Errorf("got  %s\nwant %s", strings.Join(got, " "), want)
		}
	}
}

func TestSettingsMeanWhatTheyWouldInAnOverride(t *testing.T) {
	settings := Settings{Parameter: "Image", KeepCapacity: true, Accept: []string{policy.Downtime}}
	settings.Refresh.Strategy, settings.Refresh.Protected, settings.Gate.Hold = policy.TerminateFirst, "refresh", policy.HoldNever
	text, _ := json.Marshal(settings)
	decoded, err := policy.Decode("p", []byte(`{"select": {"stacks": ["web"]}, "overrides": {"web": `+string(text)+`}}`))
	if err != nil {
		t.Fatal(err)
	}
	want := decoded.For("web")
	want.Name, want.Select = "", policy.Select{}
	if got := settings.Policy(); !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}
