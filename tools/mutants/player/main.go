// Command player plays generated scenarios until one breaks a promise. Command mutants builds it with the mutants in.
package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"regexp"
	"runtime/debug"
	"slices"

	"github.com/amiroll/amiroll/internal/sandbox/chaos"
	"github.com/amiroll/amiroll/internal/sandbox/sim"
)

func main() {
	from, to := flag.Uint64("from", 1, "the first seed"), flag.Uint64("to", 1, "the last seed")
	promise := flag.Int("promise", 0, "the promise whose breach ends the run; 0 for any violation")
	draws := flag.String("draws", "", "skip the scenarios whose text does not match this pattern")
	story := flag.Bool("story", false, "print each scenario, with its timeline and logs")
	long := flag.Bool("long", false, "play the long seeds")
	flag.Parse()
	generate := chaos.Generate
	if *long {
		generate = chaos.GenerateLong
	}
	// A run's heap is small and short-lived, so the default pace spends much of the time collecting.
	debug.SetGCPercent(400)
	if err := play(generate, *from, *to, *promise, *draws, *story); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

// play prints the first breach as JSON, or nothing.
func play(generate func(uint64) chaos.Plot, from, to uint64, promise int, draws string, story bool) error {
	wanted, err := regexp.Compile("(?s)" + draws)
	if err != nil {
		return err
	}
	for seed := from; seed <= to; seed++ {
		plot := generate(seed)
		if !wanted.MatchString(plot.Text()) {
			continue
		}
		found, err := run(plot, story)
		if err != nil {
			return fmt.Errorf("seed %d: %w", seed, err)
		}
		if at := slices.IndexFunc(found, func(v sim.Violation) bool { return promise == 0 || v.Promise == promise }); at >= 0 {
			return json.NewEncoder(os.Stdout).Encode(map[string]any{"seed": seed, "violation": found[at].String()})
		}
	}
	return nil
}

func run(plot chaos.Plot, story bool) ([]sim.Violation, error) {
	parsed, err := plot.Scenario()
	switch {
	case err != nil:
		return nil, err
	case story:
		fmt.Println(plot.Text() + "---")
		return chaos.Run(parsed, os.Stdout)
	}
	return chaos.Run(parsed, nil)
}
