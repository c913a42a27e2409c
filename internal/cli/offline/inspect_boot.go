package offline

import (
	"slices"

	"github.com/amiroll/amiroll/internal/binding"
	"github.com/amiroll/amiroll/internal/cloudinit/userdata"
	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/readiness"
)

// How the gate meets a group's launches under gate.hold: auto.
const (
	launchesHeld    = "held"
	launchesWatched = "watched"
)

// templateUserData holds what each launch template's or configuration's user data may be, by its path.
type templateUserData map[string][]userdata.Sketch

func (t templateUserData) lint(path string) []userdata.Finding {
	var findings []userdata.Finding
	for _, sketch := range t[path] {
		for _, finding := range sketch.Lint() {
			if !slices.Contains(findings, finding) {
				findings = append(findings, finding)
			}
		}
	}
	return findings
}

// inspectBoot reads the member's scripts, and says whether its launches can be held.
func inspectBoot(group *inspectedGroup, member *fleet.Member, composed *binding.Composition, texts templateUserData) {
	declared := composed.Group(member.Path)
	var launches []binding.Launch
	whole := true
	for _, path := range composed.SourcesOf(member.Path) {
		whole = whole && path != ""
		for _, sketch := range texts[path] {
			whole = whole && sketch.Whole()
			launches = append(launches, binding.Launch{Path: path, Script: userdata.Script([]byte(sketch.Text))})
		}
	}
	boot := composed.Boot(member.Path, launches, declared.WarmPool)
	member.Boot = boot
	group.BootCalls = append([]fleet.BootCall{}, boot.Calls...)
	call, ruledOut := boot.RulesOutHook()
	if !ruledOut {
		group.Launches, group.LaunchesReason = launchesHeld, "its scripts show nothing that rules a launch hook out"
		if !whole {
			group.LaunchesReason += ", as far as they can be evaluated here"
		}
		if len(boot.Calls) > 0 {
			group.LaunchesReason += "; the gate understands " + boot.Calls[0].Name + ", which a stack at rest refuses"
		}
		if !declared.InlineGate {
			group.Advice = append(group.Advice, hookAdvice(*member))
		}
		return
	}
	group.Launches, group.LaunchesReason = launchesWatched, readiness.WhyNoHook(call)
}
