//go:build integration

package cloudinit_test

import (
	"cmp"
	"flag"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/amiroll/amiroll/internal/cloudinit"
	"github.com/amiroll/amiroll/internal/cloudinit/userdata"
)

var update = flag.Bool("update", false, "rewrite the measured table in docs/boot-checks.md")

func TestRealCloudInit(t *testing.T) {
	rows := make([]string, len(bootCases))
	t.Run("case", func(t *testing.T) {
		for i, c := range bootCases {
			t.Run(notPlain.ReplaceAllString(c.name, ""), func(t *testing.T) {
				t.Parallel()
				rows[i] = c.measure(t)
			})
		}
	})
	if !t.Failed() && !slices.Contains(rows, "") {
		checkTable(t, "measured", "| Case | Ran to its end | `cloud-init status --wait` | Gate | `amiroll lint` |\n|---|---|---|---|---|\n"+strings.Join(rows, ""))
	}
}

// notPlain keeps commas, which mount would read as options, out of the folders named after tests.
var notPlain = regexp.MustCompile(`[^\w -]`)

// measure boots the case, checks the gate and lint against what happened, and returns its row of the table.
func (c bootCase) measure(t *testing.T) string {
	run := playGuest(t, c.userData, cmp.Or(c.scenario, "watch_boot"), c.ready)
	report := parse(t, run.read("report"))
	finding := cloudinit.Judge(report, instance).TimedOut()
	gate := strings.TrimSpace(string(finding.Outcome) + " " + finding.Cause)
	if gate != c.gate || report.LaterBoot != c.laterBoot {
		t.Errorf("the gate says %q, want %q and later boot %t, from\n%s", gate, c.gate, c.laterBoot, run.read("report"))
	}
	if c.userData == badScript && (finding.Module != "scripts-user" || !strings.Contains(finding.Tail, "boom")) {
		t.Errorf("the evidence lacks the module or the script's output: %+v", finding)
	}

	ran, lint := run.has("ran"), worstFinding(c.userData)
	if ran != c.ran || lint != c.lint {
		t.Errorf("ran %t with lint %q, want %t with %q", ran, lint, c.ran, c.lint)
	}
	if willRun := !strings.HasPrefix(lint, "error"); willRun != ran && !c.beyondLint {
		t.Errorf("lint says %q, but ran is %t", lint, ran)
	}
	return fmt.Sprintf("| %s | %s | %s | %s | %s |\n", c.name, map[bool]string{true: "yes", false: "no"}[ran],
		statusAnswer(t, run.read("status")), quoteCode(gate), cmp.Or(quoteCode(lint), "clean"))
}

func quoteCode(text string) string {
	return regexp.MustCompile(` (.*)`).ReplaceAllString(text, " `$1`")
}

func worstFinding(userData string) string {
	findings := userdata.Lint([]byte(userData))
	if len(findings) == 0 {
		return ""
	}
	worst := findings[max(0, slices.IndexFunc(findings, func(f userdata.Finding) bool { return f.Severity == userdata.Error }))]
	return string(worst.Severity) + " " + worst.Code
}

func statusAnswer(t *testing.T, output string) string {
	if strings.HasSuffix(output, "exit: 124\n") {
		return "hangs"
	}
	match := regexp.MustCompile(`(?s)status: ([a-z ]+)\n.*exit: (\d+)`).FindStringSubmatch(output)
	if match == nil {
		t.Fatalf("cloud-init status said:\n%s", output)
	}
	return match[1] + ", exit " + match[2]
}

func checkTable(t *testing.T, name, table string) {
	const path = "../../docs/boot-checks.md"
	begin, end := "<!-- "+name+" -->\n", "<!-- end "+name+" -->\n"
	before, rest, _ := strings.Cut(readFile(t, path), begin)
	documented, after, found := strings.Cut(rest, end)
	switch {
	case !found:
		t.Errorf("%s has no place for the table", path)
	case *update:
		must(t, os.WriteFile(path, []byte(before+begin+table+end+after), 0o644))
	case documented != table:
		t.Errorf("the table in %s is not what was measured; run this test with -update:\n%s", path, table)
	}
}
