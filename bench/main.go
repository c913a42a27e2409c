// Bench measures amiroll beside a baseline, and prints the tables of docs/figures.md. Run it from the
// repository's root, on Linux, with python3 and boto3 on PATH. A missed goal is reported, and is no error.
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"
)

// part is a measurement that can be run by itself.
type part struct {
	name string
	run  func(programs) ([]row, error)
}

var parts = []part{
	{"start", measureStarts},
	{"survey", measureSurveys},
	{"scan", measureScans},
	{"launch", measureLaunches},
	{"gate", measureGate},
	{"reads", measureReads},
	{"emergency", measureEmergency},
	{"bill", measureBills},
	{"rolling", measureRolling},
	{"limits", measureLimits},
}

func main() {
	only := flag.String("only", "", "the parts to run, with commas between; all by default")
	flag.Parse()
	chosen, err := choose(*only)
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(2)
	}
	if err := run(chosen); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func choose(only string) ([]part, error) {
	if only == "" {
		return parts, nil
	}
	var names []string
	for _, p := range parts {
		names = append(names, p.name)
	}
	var chosen []part
	for name := range strings.SplitSeq(only, ",") {
		at := slices.Index(names, strings.TrimSpace(name))
		if at < 0 {
			return nil, fmt.Errorf("there is no part %q: choose from %s", name, strings.Join(names, ", "))
		}
		chosen = append(chosen, parts[at])
	}
	return chosen, nil
}

// run prints whatever could be measured, even if a part fails.
func run(chosen []part) error {
	folder, err := os.MkdirTemp("", "amiroll-bench")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(folder) }()
	fmt.Fprintln(os.Stderr, "building the functions")
	built, err := buildPrograms(folder)
	if err != nil {
		return err
	}
	machine, err := describeMachine()
	if err != nil {
		return err
	}
	var rows []row
	var failures []error
	for _, p := range chosen {
		fmt.Fprintf(os.Stderr, "measuring %s", p.name)
		began := time.Now()
		measured, err := p.run(built)
		if rows = append(rows, measured...); err != nil {
			failures = append(failures, fmt.Errorf("%s: %w", p.name, err))
		}
		fmt.Fprintf(os.Stderr, " (%.0f s)\n", time.Since(began).Seconds())
	}
	fmt.Println(machine)
	printTables(os.Stdout, rows)
	return errors.Join(failures...)
}
