package cli

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"github.com/amiroll/amiroll/internal/cli/term"
)

func TestExitCodesAndStreams(t *testing.T) {
	for _, c := range []struct {
		line     string
		returns  error
		code     int
		out, err string
	}{
		{line: "", out: "Usage:"},
		{line: "--version", out: "amiroll dev\n"},
		{line: "completion bash", out: "bash completion"},
		{line: "__complete draw --output h", out: "html", err: "directive"},
		{line: "try", out: "table"},
		{line: "-o JSON try", out: "json"},
		{line: "draw --output html", out: "html"},
		{line: "try --output html", code: 2, err: "use table or json"},
		{line: "tyr", code: 2, err: "unknown command"},
		{line: "completion csh", code: 2, err: "unknown command"},
		{line: "try --nope", code: 2, err: "Run 'amiroll try --help'"},
		{line: "try extra", code: 2, err: "extra"},
		{line: "try", returns: errors.New("no\x1b[2J"), code: 1, out: "table", err: "amiroll: no\\x1b[2J\n"},
		{line: "try", returns: fmt.Errorf("a: %w", term.BadInput("b")), code: 2, out: "table", err: "amiroll: a: b\n"},
		{line: "try", returns: term.Exit(1), code: 1, out: "table"},
	} {
		var out, errs strings.Builder
		env := &term.Env{Out: &out, Err: &errs}
		run := func(*cobra.Command, []string) error {
			env.Printf("%s", env.Format)
			return c.returns
		}
		root := newRoot(env)
		root.AddCommand(&cobra.Command{Use: "try", Args: cobra.NoArgs, RunE: run}, term.Allow(&cobra.Command{Use: "draw", RunE: run}, term.HTML))
		code := execute(t.Context(), env, root, strings.Fields(c.line))
		holds := func(got, want string) bool { return strings.Contains(got, want) && (got == "") == (want == "") }
		if code != c.code || !holds(out.String(), c.out) || !holds(errs.String(), c.err) {
			t.Errorf("%q: exit %d, stdout %.200q, stderr %q", c.line, code, out.String(), errs.String())
		}
	}
}
