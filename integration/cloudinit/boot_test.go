//go:build integration

package cloudinit_test

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/amiroll/amiroll/internal/cloudinit"
	"github.com/amiroll/amiroll/internal/cloudinit/userdata"
)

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
		checkManual(t, rows)
	}
}

// notPlain keeps commas, which mount would read as options, out of the folders named after tests.
var notPlain = regexp.MustCompile(`[^\w -]`)

// measure boots the case, checks the gate and lint against what happened, and returns it as a row for the manual.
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
	status := statusAnswer(t, run.read("status"))
	if want := cmp.Or(c.status, "done, exit 0"); status != want {
		t.Errorf("cloud-init status says %q, want %q", status, want)
	}
	return fmt.Sprintf("| %s | %s | %s | %s | %s |", c.name, map[bool]string{true: "yes", false: "no"}[ran],
		status, quoteCode(gate), cmp.Or(quoteCode(lint), "clean"))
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

// checkManual holds the cases that the manual quotes to what was measured.
func checkManual(t *testing.T, measured []string) {
	const path = "../../docs/boot-checks.md"
	_, table, found := strings.Cut(readFile(t, path), "`amiroll lint` |\n|---|---|---|---|---|\n")
	if !found {
		t.Fatalf("%s has no table of cases", path)
	}
	table, _, _ = strings.Cut(table, "\n\n")
	for row := range strings.SplitSeq(table, "\n") {
		if !slices.Contains(measured, row) {
			t.Errorf("%s has the row\n%s\nwhich is none of those measured:\n%s", path, row, strings.Join(measured, "\n"))
		}
	}
}
