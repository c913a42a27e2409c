package policy

import (
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/amiroll/amiroll/internal/window"
)

// DefaultGate is the gate of a policy that says nothing of it, and of a group that no policy selects.
func DefaultGate() Gate {
	return Gate{
		Mode:         GateProbe,
		Hold:         HoldAuto,
		Enforce:      true,
		Timeout:      30 * time.Minute,
		ReachTimeout: 10 * time.Minute,
		WhenBlind:    AdmitKnown,
		OnDegraded:   Admit,
		MaxFailures:  2,
		LogTail:      true,
	}
}

// GateFor gives a group's effective gate settings, for the roller and the gate alike.
// cannotHold is set where the group's boot is known not to work under a launch hook.
func (p Policy) GateFor(cannotHold bool) Gate {
	gate := p.Gate
	if p.Observe {
		gate.Mode = GateOff
	}
	if cannotHold && gate.Hold == HoldAuto {
		gate.Hold = HoldNever
	}
	return gate
}

// Watched reports whether launches are judged in service, and not while a hook holds them.
func (g Gate) Watched() bool { return g.Mode != GateOff && g.Hold == HoldNever }

// LongestWait is how long after a launch its verdict is due, whether or not the instance answers.
func (g Gate) LongestWait() time.Duration { return max(g.Timeout, g.ReachTimeout) }

// LongestPacing is how long a batch may be held for an earlier one's health. A rolling update allows it an hour to enter service.
func (g Gate) LongestPacing() time.Duration { return min(g.LongestWait(), 30*time.Minute) }

func readGate(v value) Gate {
	v.allow("mode", "hold", "enforce", "timeout", "reach_timeout", "when_blind", "on_degraded", "max_failures",
		"ready_command", "on_ignored_user_data", "tolerate_modules", "log_tail", "report_roles", "register")
	if mode := v.get("mode"); mode.raw == false {
		mode.fail(`false is not a mode: write "off" in quotes, which YAML may otherwise read as false`)
	}
	usual := DefaultGate()
	gate := Gate{
		Mode:         v.get("mode").choice(usual.Mode, GateReport, GateOff),
		Hold:         v.get("hold").choice(usual.Hold, HoldAlways, HoldNever),
		Enforce:      v.get("enforce").flag(usual.Enforce),
		Timeout:      v.get("timeout").duration(usual.Timeout, MinGateWait, MaxGateWait),
		ReachTimeout: v.get("reach_timeout").duration(usual.ReachTimeout, MinGateWait, MaxGateWait),
		WhenBlind:    v.get("when_blind").choice(usual.WhenBlind, Abandon),
		OnDegraded:   v.get("on_degraded").choice(usual.OnDegraded, Abandon),
		MaxFailures:  v.get("max_failures").number(usual.MaxFailures, 1, MaxCount),
		ReadyCommand: readReadyCommand(v.get("ready_command")),
		LogTail:      v.get("log_tail").flag(usual.LogTail),

		NeverRegisters: !v.get("register").flag(true),
		ReportRoles:    v.get("report_roles").names(roleID),

		ReadyOutranksIgnored: v.get("on_ignored_user_data").choice(Abandon, askReadyCommand) == askReadyCommand,
		TolerateModules:      readToleratedModules(v.get("tolerate_modules")),
	}
	if gate.ReadyOutranksIgnored && gate.ReadyCommand == "" {
		v.get("on_ignored_user_data").fail("there is no ready_command to decide: set one that shows that the instance works")
	}
	if gate.Timeout+gate.ReachTimeout >= MaxHold && !v.get("timeout").failed() {
		v.get("reach_timeout").fail("with timeout it comes to %s, and a lifecycle hook lets go after %s: shorten one of them",
			window.FormatDuration(gate.Timeout+gate.ReachTimeout), window.FormatDuration(MaxHold))
	}
	if gate.Mode == GateReport && len(gate.ReportRoles) == 0 {
		v.get("report_roles").fail("in report mode no instance could pass without it: list the instances' IAM roles")
	}
	return gate
}

const askReadyCommand = "ready-command"

func readToleratedModules(v value) []string {
	modules := v.names(moduleName)
	for i, item := range v.items() {
		if slices.Contains([]string{"scripts-user", "scripts_user", "runcmd"}, modules[i]) {
			item.fail("that would pass every failure of the user data's scripts: add || true to the command that may fail")
		}
	}
	return modules
}

func readReadyCommand(v value) string {
	command := strings.TrimSpace(strings.ReplaceAll(v.text(), "\r\n", "\n"))
	unprintable := func(r rune) bool { return unicode.IsControl(r) && r != '\n' && r != '\t' }
	switch {
	case strings.Contains(command, "{{"):
		v.fail("Run Command would read {{ as one of its parameters: put the command in a script on the image, and call that")
	case strings.ContainsFunc(command, unprintable):
		v.fail("it holds a control character: use only text, tabs and line breaks")
	}
	return command
}
