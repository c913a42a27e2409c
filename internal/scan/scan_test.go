package scan_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/amiroll/amiroll/internal/policy"
	"github.com/amiroll/amiroll/internal/readiness"
	"github.com/amiroll/amiroll/internal/sandbox/chaos"
	"github.com/amiroll/amiroll/internal/sandbox/scenario"
	"github.com/amiroll/amiroll/internal/scan"
)

var fleets = flag.Int("fleets", 30, "how many generated fleets to scan and rehearse")

// verdicts has each group of shapes.yaml, with its verdict and a part of its reason or remedy.
var verdicts = map[string]string{
	"web/Group": "ready /golden/web", "Web/Group": "ready", "behind/Group": "ready", "on-pin/Group": "ready", "rolling/Group": "ready",
	"replacing/Group": "ready", "refreshing/Group": "ready", "drained-outside/Group": "ready", "nested/Cluster/Group": "ready",
	"mixed/Group": "ready /golden/arm and /golden/web", "two-aliases/Web": "ready", "two-aliases/Api": "ready", "configuration/Group": "ready",
	"fed": "ready", "pinned": "ready", "follower": "ready no rollback",

	"on-version/Group": "setting /golden/web", "plain-id/Group": "setting /golden/web", "public-id/Group": "setting al2023-ami-2023.*-kernel-6.1-x86_64",
	"overridable/Group": "setting parameter Custom", "rolling-one/Group": "setting downtime", "api": "setting edit_launch_templates",
	"numbered": "setting", "defaulted": "setting", "empty": "setting", "both-kinds": "setting kernel-6.1-*", "sharer-a": "setting batch 20*", "sharer-b": "setting",
	"waits": "setting", "waits-inline": "setting gate.hold", "lone-disk": "setting terminate-first", "lone-address": "setting terminate-first",
	"hosts": "setting", "protects-new": "setting refresh.protected",

	"literal/Group": "edit written into the template", "dynamic/Group": "edit {{resolve", "replacing-scales/Group": "edit once it has scaled",
	"scaled/Group": "edit DesiredCapacity", "other-moved/Group": "edit /shop/moving", "reads-twice/Group": "edit parameter Other", "misfit/Group": "edit arm64",
	"suspended-stack/Group": "edit Terminate", "namesake/Group": "edit both named", "namesake": "edit both named", "orphan": "edit /golden/gone",
	"two-families": "edit only one alias", "undrained": "edit drains", "protected": "edit protected", "suspended": "edit Launch", "root-snapshot": "edit snapshot_id",
	"ignored": "edit #!/bin/bash", "handmade": "edit no date", "lost": "edit no longer lists", "ambiguous": "edit mail-relay-2", "agentless": "edit SSM agent",

	"eks": "refused EKS", "operated": "refused operator", "karpenter": "refused Karpenter",
}

func TestEachShapeGetsItsVerdict(t *testing.T) {
	a := uninstalled(t, shapes(t))
	a.World.ShortPages = 0.5
	found := scanned(t, a)
	groups := byLabel(a, found)
	same(t, "groups", slices.Sorted(maps.Keys(groups)), slices.Sorted(maps.Keys(verdicts)))
	for label, group := range groups {
		verdict, mention, _ := strings.Cut(verdicts[label], " ")
		if string(group.Verdict) != verdict || !strings.Contains(group.Reason+group.Remedy, mention) || group.Reason == "" || (verdict != "ready" && group.Remedy == "") {
			t.Errorf("%s is %+v, want %s", label, group, verdicts[label])
		}
	}
	same(t, "summary", scan.Summary(found.Groups), "34 of 58 groups can roll today; 47 run images older than 90 days, and 1 of unknown age")
	same(t, "age", *groups["plain-id/Group"].ImageAgeDays, 309)
	same(t, "gaps", found.Gaps, []scan.Gap{})
	same(t, "groups outside the stack that feeds them", found.AlsoWritable["groups"], []string{"fed"})
	for name, want := range map[string]bool{"api": true, "sharer-a": true, "pinned": false, "handmade": false} {
		same(t, "may edit "+name, slices.Contains(found.AlsoWritable["launch_templates"], a.Compute.Template(name).ID), want)
	}
	for role, want := range map[string]bool{"web-role": true, "shop": true, "literal-role": false} {
		same(t, "may pass "+role, slices.Contains(found.PassRoles, "arn:aws:iam::123456789012:role/"+role), want)
	}
}

func TestTheRehearsalRollsJustWhatCanRoll(t *testing.T) {
	t.Parallel()
	a := uninstalled(t, shapes(t))
	found := scanned(t, a)
	_, rehearsal, warnings := written(t, found)
	same(t, "warnings", len(warnings), 1)
	same(t, "rolled", rolledIn(t, rehearsal), rolling(a, found))
}

// The rehearsal selects none of the others, and is only a likeness. So this selects all, in the account that was scanned.
func TestTheRollerAgreesWithEachVerdict(t *testing.T) {
	t.Parallel()
	given := shapes(t)
	a := uninstalled(t, given)
	found := scanned(t, a)
	want := rolling(a, found)
	_, rehearsal, _ := written(t, found)

	given = shapes(t)
	given.Timeline = append(given.Timeline, scenario.Step{After: 2 * time.Minute, SetCapacity: &scenario.Capacity{Target: scenario.Target{Stack: "replacing-scales"}, Desired: 3}})
	published := given.RunFor
	for id, image := range rehearsal.Images {
		if image.Created = given.Start.Add(published + image.Created.Sub(rehearsal.Start)); madeUp(id) {
			given.Images[id] = image
		}
	}
	for _, step := range rehearsal.Timeline {
		if step.After = published; step.SetParameter != nil {
			given.Timeline = append(given.Timeline, step)
		}
	}
	// The sandbox's instances run any user data, and of two namesakes only one is a workload that could be selected.
	all := slices.DeleteFunc(found.Workloads, func(w *scan.Workload) bool { return w.Name == "ignored" || w.Name == "namesake" })
	for _, w := range all {
		w.Verdict = readiness.Setting
	}
	given.RunFor, given.Policies = 4*time.Hour, map[string]scenario.JSON{}
	for name, each := range scan.Policies(all, scan.Roll, scan.Window{Cron: "0 10 * * ? *", Duration: "4h"}) {
		text, err := json.Marshal(each)
		check(t, err)
		given.Policies[name] = scenario.JSON(text)
	}
	same(t, "rolled", rolledIn(t, given), want)
}

func TestGeneratedFleetsRollAsTheScanSays(t *testing.T) {
	t.Parallel()
	rolled, not := 0, 0
	for seed := range uint64(*fleets) {
		given, err := chaos.Generate(seed).Scenario()
		check(t, err)
		given.Timeline, given.Policies, given.Faults, given.RunFor = nil, nil, scenario.Faults{}, time.Minute
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			a := uninstalled(t, given)
			found := scanned(t, a)
			_, rehearsal, _ := written(t, found)
			want := rolling(a, found)
			same(t, "rolled", rolledIn(t, rehearsal), want)
			rolled, not = rolled+len(want), not+len(found.Groups)-len(want)
		})
	}
	if t.Logf("%d groups rolled, and %d did not", rolled, not); rolled == 0 || not == 0 {
		t.Error("the fleets lack one of the two kinds")
	}
}

func TestAFleetThatOutgrowsOnePolicyGetsSeveral(t *testing.T) {
	given := shapes(t)
	given.Stacks, given.Groups, given.Timeline = nil, map[string]scenario.Group{}, nil
	for i := range 150 {
		given.Groups[fmt.Sprintf("%0100d", i)] = scenario.Group{Instance: scenario.Instance{Image: "ami-0c000000000000001"}, Desired: new(0)}
	}
	found := scanned(t, uninstalled(t, given))
	selected := 0
	for name, each := range found.Policies {
		text, err := json.Marshal(each)
		check(t, err)
		rules, err := policy.Decode(name, text)
		check(t, err)
		same(t, "observes", rules.Observe, true)
		selected += len(rules.Select.Groups)
	}
	same(t, "policies and groups", []int{len(found.Policies), selected}, []int{3, 150})
}
