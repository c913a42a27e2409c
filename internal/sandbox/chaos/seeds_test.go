package chaos_test

import (
	"bytes"
	"flag"
	"fmt"
	"io"
	"os"
	"regexp"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/amiroll/amiroll/internal/sandbox/chaos"
	"github.com/amiroll/amiroll/internal/sandbox/sim"
)

var (
	seeds     = flag.Int("seeds", 200, "how many seeds TestSeeds runs")
	from      = flag.Uint64("from", 1, "the first seed of TestSeeds and TestLongSeeds")
	seed      = flag.Uint64("seed", 0, "the seed whose scenario, timeline and logs TestReplay prints")
	longSeeds = flag.Int("long-seeds", 8, "how many seeds TestLongSeeds runs")
	long      = flag.Bool("long", false, "have TestReplay take -seed as a long one")
	shrink    = flag.Bool("shrink", false, "have TestReplay first cut the scenario down to what the failure needs")
)

func TestMain(m *testing.M) {
	// A run's heap is small and short-lived, so the default pace spends much of the time collecting.
	debug.SetGCPercent(1000)
	debug.SetMemoryLimit(2 << 30)
	os.Exit(m.Run())
}

func play(plot chaos.Plot, story io.Writer) []sim.Violation {
	parsed, err := plot.Scenario()
	var found []sim.Violation
	if err == nil {
		found, err = chaos.Run(parsed, story)
	}
	if err != nil {
		return []sim.Violation{{Kind: "bad-scenario", Message: err.Error()}}
	}
	return found
}

// inParallel does each of count jobs, on all cores.
func inParallel(count int, job func(int)) {
	var next atomic.Int64
	var workers sync.WaitGroup
	for range runtime.GOMAXPROCS(0) {
		workers.Go(func() {
			for i := int(next.Add(1)); i <= count; i = int(next.Add(1)) {
				job(i - 1)
			}
		})
	}
	workers.Wait()
}

func TestSeeds(t *testing.T) { playSeeds(t, chaos.Generate, *seeds, "") }

func TestLongSeeds(t *testing.T) { playSeeds(t, chaos.GenerateLong, *longSeeds, " -long") }

func playSeeds(t *testing.T, generate func(uint64) chaos.Plot, count int, replayFlags string) {
	var lock sync.Mutex
	var failing []uint64
	inParallel(count, func(i int) {
		each := *from + uint64(i)
		if i > 0 && i%500 == 0 {
			t.Logf("%d seeds begun", i)
		}
		if found := play(generate(each), nil); len(found) > 0 {
			lock.Lock()
			defer lock.Unlock()
			failing = append(failing, each)
			t.Errorf("seed %d: %v", each, found[0])
		}
	})
	slices.Sort(failing)
	t.Logf("%d of %d seeds fail %v; replay one with -run TestReplay%s -seed N", len(failing), count, failing, replayFlags)
}

// TestReplay shows that a seed gives the same run every time, and prints the one that -seed names.
func TestReplay(t *testing.T) {
	chosen := []uint64{1, 2, 3, 4, 5, 6}
	if *seed != 0 {
		chosen = []uint64{*seed}
	}
	generate := chaos.Generate
	if *long {
		generate = chaos.GenerateLong
	}
	for _, each := range chosen {
		plot := generate(each)
		if found := play(plot, nil); *shrink && len(found) > 0 {
			plot = chaos.Shrink(plot, func(smaller chaos.Plot) (time.Time, bool) {
				again := play(smaller, nil)
				if len(again) == 0 {
					return time.Time{}, false
				}
				return again[0].At, again[0].Kind == found[0].Kind && gist(again[0]) == gist(found[0])
			})
		}
		var first, second bytes.Buffer
		found := play(plot, &first)
		if play(plot, &second); plot.Text() != generate(each).Text() && !*shrink || first.String() != second.String() || first.Len() == 0 {
			t.Errorf("seed %d gives two different runs", each)
		}
		if *seed != 0 {
			fmt.Printf("%s---\n%s", plot.Text(), &first)
		}
		for _, violation := range found {
			t.Errorf("seed %d, at %s: %v", each, violation.At.Format("Jan 02 15:04:05"), violation)
		}
	}
}

// particulars are the workload that a message begins with, and any word with a digit in it.
var particulars = regexp.MustCompile(`^\S+: |\S*\d\S*`)

// gist is what a violation must still say once its plot is shrunk: its message, up to any reason that it quotes.
func gist(v sim.Violation) string {
	own, _, _ := strings.Cut(particulars.ReplaceAllString(v.Message, ""), ": ")
	return own
}
