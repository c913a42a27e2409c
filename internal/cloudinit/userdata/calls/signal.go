package calls

import (
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Trap is a way in which a shell script mishandles cfn-signal.
type Trap int

// The traps.
const (
	// CutsOff is a signal under set -e with work after it, which a refusal keeps from running.
	CutsOff Trap = iota
	// HidesFailure is a signal behind || true with no set -e, after which the script ends well whatever has failed.
	HidesFailure
	// AlwaysSuccess is a signal of the $? that || true has left.
	AlwaysSuccess
)

// Note is a trap at a line of the user data.
type Note struct {
	Trap Trap
	Line int
}

// Notes are the traps in the scripts that the boot runs directly.
func (r *Reader) Notes() []Note { return r.notes }

// signalWatch follows a script's outermost statements. A signal further in may be on a path that only failures take.
type signalWatch struct {
	errexit bool
	// stopsAt is the line of a signal whose refusal would end the script.
	stopsAt int
	// afterGuard is set when the statement before cannot have failed, because of a || true.
	afterGuard bool
}

var (
	shebangErrexit = regexp.MustCompile(`^#!\S+[ \t]+-[a-zA-Z]*e`)
	setErrexit     = regexp.MustCompile(`(?:^| )([-+])(?:[a-zA-Z]*e[a-zA-Z]*|[a-z]*o errexit)(?: |$)`)
)

func (s *shell) watchSignals(statement *syntax.Stmt) {
	w := &s.watch
	if w.stopsAt > 0 && !s.harmless(statement) && !s.isCall(statement, "exit") {
		s.notes, w.stopsAt = append(s.notes, Note{CutsOff, w.stopsAt}), 0
	}
	guarded, afterGuard := false, w.afterGuard
	if either, ok := statement.Cmd.(*syntax.BinaryCmd); ok && either.Op == syntax.OrStmt && s.harmless(either.Y) {
		statement, guarded = either.X, true
	}
	w.afterGuard = guarded
	call, ok := statement.Cmd.(*syntax.CallExpr)
	if !ok || statement.Background {
		return
	}
	if s.isCall(statement, "set") {
		if match := setErrexit.FindStringSubmatch(strings.Join(s.words(call.Args), " ")); match != nil {
			w.errexit = match[1] == "-"
		}
		return
	}
	var steps []Step
	line := s.text.line(int(statement.Pos().Line()))
	if words := unwrap(s.words(call.Args)); len(words) > 0 && languageOfProgram(programOf(words[0])) == other {
		s.command(words, nil, site{steps: &steps})
	}
	switch {
	case !slices.ContainsFunc(steps, func(step Step) bool { return step.Call == Signal || step.Call == signalResource }):
	case afterGuard && slices.ContainsFunc(call.Args, func(word *syntax.Word) bool { return parameterOf(word) == "?" }):
		s.notes = append(s.notes, Note{AlwaysSuccess, line})
	case guarded && !w.errexit:
		s.notes = append(s.notes, Note{HidesFailure, line})
	case !guarded && w.errexit:
		w.stopsAt = line
	}
}

func (s *shell) isCall(statement *syntax.Stmt, program string) bool {
	call, ok := statement.Cmd.(*syntax.CallExpr)
	return ok && len(call.Args) > 0 && call.Args[0].Lit() == program
}
