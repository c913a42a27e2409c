package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

const program = `package main

import "fmt"

func main() {
	show(sum(0, 1, 2, 3))
}

func show(total int, _ error) { fmt.Print(total) }

func sum(_ int, numbers ...int) (total int, err error) {
	total, start := 0, 10
	for _, number := range numbers {
		total +=
			number
	}
	total += start
	return
}
`

func injected(t *testing.T, mutants ...mutant) (folder string, err error) {
	t.Helper()
	folder = t.TempDir()
	write := func(path, text string) {
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	write(filepath.Join(folder, "go.mod"), "module example\n\ngo 1.26\n")
	write(filepath.Join(folder, "main.go"), program)
	sources, err := readProduct(folder)
	if err != nil {
		t.Fatal(err)
	}
	files, err := inject(sources, mutants)
	for path, text := range files {
		write(path, text)
	}
	return folder, err
}

func runWith(folder, name string) string {
	command := exec.Command("go", "run", ".")
	command.Dir, command.Env = folder, append(os.Environ(), switchVariable+"="+name)
	output, _ := command.CombinedOutput() // the output says what went wrong
	return string(output)
}

func TestOnlyTheMutantThatIsSwitchedOnActs(t *testing.T) {
	folder, err := injected(t,
		mutant{Name: "minus", Edits: []edit{{"total += number", "total -= number"}}},
		mutant{Name: "three", Edits: []edit{{"0, 10", "0, 20"}, {"+= start", "*= start"}, {"Print(total)", "Print(total % 100)"}}})
	if err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]string{"": "16", "minus": "4", "three": "20"} {
		if got := runWith(folder, name); got != want {
			t.Errorf("mutant %q prints %q, want %q", name, got, want)
		}
	}
}

func TestTheCompilerBlamesAMutantByName(t *testing.T) {
	folder, err := injected(t, mutant{Name: "renamed", Edits: []edit{{"+= start", "+= begin"}}})
	if got := runWith(folder, ""); err != nil || !strings.Contains(got, "mutant renamed:") {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestEachMutantThatDoesNotApplyIsNamed(t *testing.T) {
	_, err := injected(t,
		mutant{Name: "gone", Edits: []edit{{"total /= 2", ""}}},
		mutant{Name: "vague", Edits: []edit{{"total +=", "total -="}}},
		mutant{Name: "idle", Edits: []edit{{"0, 10", "0, 10"}}})
	for _, want := range []string{"gone no longer applies: no function", "vague no longer applies: `total +=` is in 2 places (sum in", "idle no longer applies"} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v lacks %q", err, want)
		}
	}
}

func TestEveryPromiseHasAMutant(t *testing.T) {
	mutants, err := readCatalog("mutants.yaml")
	if err != nil {
		t.Fatal(err)
	}
	covered := map[int]bool{}
	for _, m := range mutants {
		covered[m.Promise] = true
	}
	for promise := 1; promise <= 11; promise++ {
		if !covered[promise] {
			t.Errorf("no mutant breaks promise %d", promise)
		}
	}
}
