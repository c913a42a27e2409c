package main

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/amiroll/amiroll/integration/recordings"
	"github.com/amiroll/amiroll/internal/safetext"
)

// either is what is assumed of a fact that the sandbox plays both ways.
const either = "true or false"

type assumption struct{ name, assumed string }

// assumptions are those that the steps try, by their names in docs/aws-assumptions.md.
var assumptions = []assumption{
	{"refused-signal", "the boot passes"},
	{"getatt-without-role", "not denied"},
	{"signal-while-held", "counted"},
	{"embedded-metrics", "the alarm is OK"},

	{"latest-and-default", "2 entries"},
	{"version-token", "1 new version"},
	{"version-copy", "same settings"},
	{"mixed-policy", "only the version moves"},
	{"dry-run", "DryRunOperation"},
	{"advanced-tier", "ValidationException"},

	{"listed-values", "resolved"},
	{"non-ascii", "[?]"},
	{"launch-templates-carry-stack-tags", either},
	{"same-value", "no resource changes"},
	{"parameter-only-change-is-empty", either},
	{"delete-missing", succeeds},
	{"change-set", "Group Conditional by Template.LatestVersionNumber; Template False by DirectModification"},
	{"token-replay-succeeds", either},
	{"update-token", "on the first event"},
	{"executed-set", "ChangeSetNotFound"},
	{"foreign-hook", "kept"},
	{"instance-listing-has-warm-pool", either},

	{"hooks-run-in-turn", either},
	{"heartbeat", "succeeds, then ValidationError"},
	{"abandon-words", "understood"},
	{"hook-change-reaches-held-instances", either},
	{"live-size", "UPDATE_COMPLETE, 0 launched"},
	{"standby", "not held"},
	{"pending-refresh", "no start time"},
	{"refresh-defaults", "minimum 90, no maximum, no choice for protected or standby"},
	{"refresh-waits-for-drain", either},

	{"group-update-checks-the-launch", either},
	{"rollback-by-default", "UPDATE_ROLLBACK_COMPLETE"},
	{"signal-words", "understood"},
	{"rollback-renews-update-time", either},
	{"rollback-restores-template-version", either},
}

// results holds what was observed, by assumption.
type results struct {
	progress io.Writer
	observed map[string]string
}

func (r *results) observe(name string, observed any) {
	r.observed[name] = recordings.Anonymous(safetext.Line(fmt.Sprint(observed)))
	fmt.Fprintf(r.progress, "   %s: %s\n", name, r.observed[name])
}

// confirm observes what was assumed, or else what was found.
func (r *results) confirm(name string, holds bool, format string, found ...any) {
	if at := slices.IndexFunc(assumptions, func(a assumption) bool { return a.name == name }); holds {
		r.observe(name, assumptions[at].assumed)
	} else {
		r.observe(name, fmt.Sprintf(format, found...))
	}
}

const differs = "DIFFERS"

func (r *results) result(a assumption) string {
	switch observed, tried := r.observed[a.name]; {
	case !tried:
		return "not tried"
	case a.assumed == either:
		return "settled"
	case observed == a.assumed:
		return "holds"
	}
	return differs
}

// table puts long text below it, so that the columns stay narrow.
func (r *results) table() string {
	const widest = 32
	var text strings.Builder
	var long []string
	shown := func(cell string) string {
		if len(cell) <= widest {
			return cell
		}
		if !slices.Contains(long, cell) {
			long = append(long, cell)
		}
		return fmt.Sprintf("see [%d]", slices.Index(long, cell)+1)
	}
	rows := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	fmt.Fprintln(rows, "RESULT\tASSUMPTION\tASSUMED\tOBSERVED")
	for _, a := range assumptions {
		fmt.Fprintf(rows, "%s\t%s\t%s\t%s\n", r.result(a), a.name, shown(a.assumed), shown(r.observed[a.name]))
	}
	_ = rows.Flush() // into memory
	for i, cell := range long {
		fmt.Fprintf(&text, "[%d] %s\n", i+1, cell)
	}
	return text.String()
}

func (r *results) verdict() error {
	var wrong []string
	for _, a := range assumptions {
		if r.result(a) == differs {
			wrong = append(wrong, a.name)
		}
	}
	if wrong == nil {
		return nil
	}
	return fmt.Errorf("AWS differs from what amiroll assumes: %s. docs/aws-assumptions.md says what follows", strings.Join(wrong, ", "))
}
