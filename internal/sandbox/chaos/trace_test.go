package chaos_test

import (
	"crypto/sha256"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/amiroll/amiroll/internal/sandbox"
	"github.com/amiroll/amiroll/internal/sandbox/account"
	"github.com/amiroll/amiroll/internal/sandbox/chaos"
)

var traceFile = flag.String("digests", "", "the file in which TestTrace keeps a digest of each seed's calls")

// unseeded matches what the seed does not decide: the lease's holder, and the tokens that the SDK makes up.
var unseeded = regexp.MustCompile(`":holder":\{[^}]*\}|"ClientToken":"[0-9a-f-]{36}"`)

// trace digests the time and input of each of amiroll's calls, and so every body that it stores.
func trace(seed uint64) (string, error) {
	parsed, err := chaos.Generate(seed).Scenario()
	if err != nil {
		return "", err
	}
	a, err := sandbox.New(parsed, account.Options{})
	if err != nil {
		return "", err
	}
	defer a.Close()
	digest, calls := sha256.New(), 0
	a.Gateway.Permit = func(principal, action string, input any) error {
		text, err := json.Marshal(input)
		calls++
		fmt.Fprintln(digest, a.World.Now().UnixNano(), principal, action, unseeded.ReplaceAllString(string(text), ""))
		return err
	}
	a.RunFor(parsed.RunFor + 2*time.Hour)
	return fmt.Sprintf("seed %d: %d calls, %x", seed, calls, digest.Sum(nil)), nil
}

// TestTrace shows that a change of the code's shape has changed no behaviour. The first run with a
// -digests file writes it, and later runs compare. With none, it holds two runs of a few seeds to each other.
func TestTrace(t *testing.T) {
	count := *seeds
	if *traceFile == "" {
		count = 4
	}
	traces := func() string {
		lines := make([]string, count)
		inParallel(count, func(i int) {
			var err error
			if lines[i], err = trace(*from + uint64(i)); err != nil {
				t.Error(err)
			}
		})
		return strings.Join(lines, "\n") + "\n"
	}
	now := traces()
	before, err := os.ReadFile(*traceFile)
	switch {
	case *traceFile == "":
		before = []byte(traces())
	case os.IsNotExist(err):
		if err := os.WriteFile(*traceFile, []byte(now), 0o644); err != nil {
			t.Fatal(err)
		}
		t.Skip("written; run it again after the change")
	}
	for line := range strings.Lines(now) {
		if !strings.Contains(string(before), line) {
			t.Errorf("not as before: %s", line)
		}
	}
}
