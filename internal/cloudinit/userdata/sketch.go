package userdata

import (
	"slices"
	"strings"

	"github.com/amiroll/amiroll/internal/cloudinit/userdata/calls"
)

// Sketch is user data from a template, with calls.Unknown for each part that could not be evaluated.
type Sketch struct {
	Text string
	// Unmarked is set when there are such parts whose place is not known.
	Unmarked bool
}

// Whole reports whether all of it could be evaluated.
func (s Sketch) Whole() bool { return !s.Unmarked && !strings.Contains(s.Text, calls.Unknown) }

// Lint gives the findings that would hold whatever the unknown parts are.
func (s Sketch) Lint() []Finding {
	lines := strings.Split(s.Text, "\n")
	// A part that begins a line may be any number of lines; one within a line is taken for a word.
	block := slices.IndexFunc(lines, func(line string) bool { return strings.HasPrefix(strings.TrimSpace(line), calls.Unknown) })
	return slices.DeleteFunc(Lint([]byte(strings.ReplaceAll(s.Text, calls.Unknown, "x"))), func(f Finding) bool {
		switch {
		case s.Whole(), f.Code == waitsForService, f.Code == failsUnderHook:
			return false
		case s.Unmarked:
			return true
		case block >= 0 && (f.Line > block || f.Code != "blank-before-shebang"):
			return true
		}
		return !strings.HasPrefix(f.Code, "signal-") && f.Line <= len(lines) && strings.Contains(lines[f.Line-1], calls.Unknown)
	})
}
