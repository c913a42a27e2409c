// Command mutants breaks amiroll on purpose, in each of the ways that mutants.yaml lists, and requires the
// checkers of the promises to notice on generated scenarios. Run it from the repository's root, which it never edits
// but to remember seeds. All mutants are compiled into one program, through go build -overlay. It fails if one gets away,
// no longer applies or no longer compiles.
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"
)

const (
	catalogPath = "tools/mutants/mutants.yaml"
	seedsPath   = "tools/mutants/seeds.yaml"
	// seedsKept is how many are remembered for a mutant, so that a change that spoils one seldom costs a search.
	seedsKept = 2
)

type options struct {
	only            string
	remember, story bool
	lastSeed        uint64
}

func main() {
	var given options
	flag.StringVar(&given.only, "only", "", "the mutants to run, with commas between; all by default")
	flag.BoolVar(&given.remember, "remember", false, "write the seeds that catch each mutant to "+seedsPath)
	flag.BoolVar(&given.story, "story", false, "print the scenario, timeline and logs of each catch")
	flag.Uint64Var(&given.lastSeed, "search", 2000, "the last seed to try where the remembered ones miss")
	flag.Parse()
	if err := run(given); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(given options) error {
	began := time.Now()
	all, err := readCatalog(catalogPath)
	if err != nil {
		return err
	}
	chosen, err := choose(all, given.only)
	if err != nil {
		return err
	}
	remembered, err := readSeeds(seedsPath)
	if err != nil {
		return err
	}
	scratch, err := os.MkdirTemp("", "amiroll-mutants-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(scratch) }() // it is in the system's temporary folder
	built, err := build(chosen, scratch)
	if err != nil {
		return err
	}
	missed := huntAll(built, chosen, remembered, given)
	fmt.Printf("%d of %d mutants caught, in %s\n", len(chosen)-len(missed), len(chosen), time.Since(began).Round(time.Second))
	if given.remember {
		missed = append(missed, writeSeeds(seedsPath, all, remembered))
	}
	return errors.Join(missed...)
}

func choose(all []mutant, only string) ([]mutant, error) {
	if only == "" {
		return all, nil
	}
	var chosen []mutant
	for name := range strings.SplitSeq(only, ",") {
		at := slices.IndexFunc(all, func(m mutant) bool { return m.Name == name })
		if at < 0 {
			return nil, fmt.Errorf("%s has no mutant named %q", catalogPath, name)
		}
		chosen = append(chosen, all[at])
	}
	return chosen, nil
}

// huntAll hunts on all cores, puts the seeds that it finds in remembered, and returns an error for each mutant that got away.
func huntAll(built player, mutants []mutant, remembered map[string][]uint64, given options) (missed []error) {
	wanted := 1
	if given.remember {
		wanted = seedsKept
	}
	var lock sync.Mutex
	var hunts sync.WaitGroup
	cores := make(chan struct{}, runtime.GOMAXPROCS(0))
	for _, m := range mutants {
		cores <- struct{}{}
		lock.Lock()
		known := remembered[m.Name]
		lock.Unlock()
		hunts.Go(func() {
			defer func() { <-cores }()
			catches, err := built.hunt(m, known, given.lastSeed, wanted)
			lock.Lock()
			defer lock.Unlock()
			if err == nil {
				remembered[m.Name] = seedsOf(catches)
				err = announce(built, m, catches[0], slices.Contains(known, catches[0].Seed), given)
			}
			if err != nil {
				fmt.Printf("MISSED  promise %2d  %s\n", m.Promise, m.Name)
				missed = append(missed, fmt.Errorf("mutant %s: %w", m.Name, err))
			}
		})
	}
	hunts.Wait()
	return missed
}

func announce(built player, m mutant, first catch, known bool, given options) error {
	fmt.Printf("caught  promise %2d  %s, by seed %d\n        %s\n", m.Promise, m.Name, first.Seed, first.Violation)
	if !known && !given.remember {
		fmt.Println("        That took a search, which make mutants REMEMBER=1 would spare the next run.")
	}
	if given.story {
		return built.tell(m, first.Seed)
	}
	return nil
}
