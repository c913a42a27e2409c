package term

import (
	"os"
	"slices"
	"strings"
	"testing"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"github.com/amiroll/amiroll/internal/wording"
)

func TestATableDropsOptionalColumnsThenWrapsTheWidest(t *testing.T) {
	for width, want := range map[int]string{
		40: "NAME   EXTRA  WHY\n日本   extra  one two three four\n    a note\n",
		25: "NAME   WHY\n日本   one two three four\n    a note\n",
		16: "NAME   WHY\n日本   one two\n       three\n       four\n    a note\n",
	} {
		var out strings.Builder
		table := (&Env{Out: &out, Width: width}).NewTable("NAME ", "EXTRA", "WHY")
		table.Optional = []string{"EXTRA"}
		table.Add("日本", "extra", "one two three four")
		table.Note(Plain("a note"))
		if err := table.Print(); err != nil || out.String() != want {
			t.Errorf("at %d: %q, %v", width, out.String(), err)
		}
	}
}

func TestARowKeepsItsColumnsWhenItWraps(t *testing.T) {
	for width, want := range map[int]string{
		50: "09:00 web    running  one two three four\n",
		30: "09:00 web    running\n      one two three four\n",
	} {
		var out strings.Builder
		if (&Env{Out: &out, Width: width}).SayRow(Plain("09:00"), "web    running ", Plain("one two three four")); out.String() != want {
			t.Errorf("at %d: %q", width, out.String())
		}
	}
}

func TestALongNameBreaksAtItsHyphens(t *testing.T) {
	got := (&Env{}).wrap(Plain("see payments-settlement-workers-production now"), 22)
	if want := []string{"see", "payments-settlement-", "workers-production now"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestAWrappedCommandCanBePastedIntoAShell(t *testing.T) {
	const name = "it's  my `group`"
	for width := 20; width < 80; width++ {
		var out strings.Builder
		env := &Env{Out: &out, Width: width, InstallFlags: []string{"--profile", "my prod"}}
		env.Say(Plain(""), Plain("Run "+wording.Change("refresh", name)+"."))
		_, pasted, _ := strings.Cut(out.String(), "Run\n")
		file, err := syntax.NewParser().Parse(strings.NewReader(pasted), "")
		if err != nil || len(file.Stmts) != 1 {
			t.Fatalf("at %d: %q, %v", width, out.String(), err)
		}
		words, err := expand.Fields(nil, file.Stmts[0].Cmd.(*syntax.CallExpr).Args...)
		if !slices.Equal(words, []string{"amiroll", "refresh", name, "--reason", "WHY", "--profile", "my prod"}) {
			t.Errorf("at %d: %q, %v", width, words, err)
		}
	}
}

func TestAFileIsEightyColumnsWideUnlessTheEnvironmentSays(t *testing.T) {
	file, err := os.Open(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = file.Close() }()
	for columns, want := range map[string]int{"": 80, "wide": 80, "0": 80, "120": 120} {
		if got := widthOf(file, func(string) string { return columns }); got != want {
			t.Errorf("with COLUMNS=%s: %d", columns, got)
		}
	}
}

func TestACellStaysTextInASpreadsheet(t *testing.T) {
	for text, want := range map[string]string{
		"web-1": "web-1", "2 boots": "2 boots", "": "", "=1+1": "'=1+1", " +1": "' +1", "\t@x": "' @x", "-x": "'-x", "＝x": "'＝x",
		"a;=b": "a;'=b", "a\n=b": `a\n=b`, "007": "'007", "1e5": "'1e5", "2027-01": "'2027-01",
	} {
		if got := TextCell(text); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}
