package stacks_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/amiroll/amiroll/internal/sandbox/compute"
	"github.com/amiroll/amiroll/internal/sandbox/expect"
	"github.com/amiroll/amiroll/internal/sandbox/stacks"
)

func TestTheManualListsEveryReading(t *testing.T) {
	page := string(expect.Must(os.ReadFile("../../../docs/aws-assumptions.md")))
	for _, name := range slices.Concat(compute.Readings, stacks.Readings) {
		if !strings.Contains(page, "`"+name+"`") {
			t.Errorf("docs/aws-assumptions.md does not list %s", name)
		}
	}
}
