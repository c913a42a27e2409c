package main

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"
)

// mutant is one way to break amiroll. The head of mutants.yaml explains the fields.
type mutant struct {
	Name    string
	Promise int
	Draws   string
	Long    bool
	Edits   []edit
}

type edit struct{ Old, New string }

var validName = regexp.MustCompile(`^[a-z][a-z0-9-]*$`)

func readCatalog(path string) ([]mutant, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("%w; run this from the repository's root", err)
	}
	var mutants []mutant
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	decoder.KnownFields(true)
	if err := decoder.Decode(&mutants); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	seen := map[string]bool{}
	for _, m := range mutants {
		if !validName.MatchString(m.Name) || seen[m.Name] || m.Promise < 1 || len(m.Edits) == 0 {
			return nil, fmt.Errorf("%s: the mutant %q needs a name of its own in lower case and hyphens, a promise and an edit", path, m.Name)
		}
		seen[m.Name] = true
	}
	return mutants, nil
}

func readSeeds(path string) (map[string][]uint64, error) {
	seeds := map[string][]uint64{}
	text, err := os.ReadFile(path)
	if errors.Is(err, os.ErrNotExist) {
		return seeds, nil
	} else if err == nil {
		err = yaml.Unmarshal(text, &seeds)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return seeds, nil
}

func writeSeeds(path string, mutants []mutant, seeds map[string][]uint64) error {
	text := []byte("# The seeds that are tried first for each mutant. make mutants REMEMBER=1 writes this file.\n")
	for _, m := range mutants {
		text = fmt.Appendf(text, "%s: %s\n", m.Name, strings.ReplaceAll(fmt.Sprint(seeds[m.Name]), " ", ", "))
	}
	return os.WriteFile(path, text, 0o644)
}
