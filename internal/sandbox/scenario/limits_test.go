package scenario_test

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/amiroll/amiroll/internal/sandbox/scenario"
)

func numbered(count int, format string) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, format, i)
	}
	return text.String()
}

func TestAHugeScenarioIsRefusedInLittleMemory(t *testing.T) {
	const tooLong, tooMuch = "more than 600000 list items", "expands to too much"
	policy := func(value string) string { return head + "policies: {p: {a: " + value + "}}" }
	for name, c := range map[string]struct{ text, want string }{
		"a list of 14 MB":       {policy("[" + strings.Repeat("1,", 7<<20) + "]"), tooLong},
		"a list in lines":       {head + "timeline:\n" + strings.Repeat("-\n", 1<<20), tooLong},
		"a long map":            {head + "parameters:\n" + strings.Repeat(" a:\n", 1<<20), tooLong},
		"deep nesting":          {policy(strings.Repeat("[", 9000) + strings.Repeat("]", 9000)), tooMuch},
		"a long text, repeated": {policy("[&a " + strings.Repeat("x", 1<<20) + strings.Repeat(", *a", 9000) + "]"), tooMuch},
		"a list on a long path": {policy("{? " + strings.Repeat("k", 1<<20) + " : [" + strings.Repeat("1,", 9000) + "]}"), tooMuch},
		"a map, merged often":   {policy("[&a {" + numbered(9000, "k%d: 1,") + "}, {<<: [" + strings.Repeat("*a,", 9000) + "]}]"), tooMuch},
		"a file by many names":  {head + "stacks:\n" + numbered(99, " s%d: {template: big%[1]d}\n"), "more than 256 MB"},
	} {
		big := make([]byte, scenario.MaxBytes)
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := scenario.Parse(c.text, func(string) ([]byte, error) { return big, nil })
		runtime.ReadMemStats(&after)
		if taken := (after.TotalAlloc - before.TotalAlloc) >> 20; !strings.Contains(fmt.Sprint(err), c.want) || taken > 600 {
			t.Errorf("%s: after allocating %d MB, got %.200v", name, taken, err)
		}
	}
}

func TestAScenarioOfFiveThousandGroupsLoads(t *testing.T) {
	group := " group-%d:\n  image: ami-01234567\n  desired: 40\n  max: 99\n  hooks: [{name: drain, terminating: true}]\n  tags:\n" + numbered(50, "   tag-%d: value\n")
	got, err := scenario.Parse(head+"groups:\n"+numbered(5000, group), nil)
	if err != nil || len(got.Groups) != 5000 {
		t.Fatal(err)
	}
}
