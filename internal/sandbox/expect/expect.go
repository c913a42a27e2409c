// Package expect holds the assertions that tests of the simulated services share.
package expect

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// T is a test with assertions.
type T struct{ *testing.T }

// OK ends the test at an error.
func (t T) OK(err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Refused wants an error with these words in it.
func (t T) Refused(err error, words string) {
	t.Helper()
	t.Says(fmt.Sprint(err), words)
}

// Says wants these words in the text.
func (t T) Says(text, words string) {
	t.Helper()
	if !strings.Contains(text, words) {
		t.Errorf("got %q, want %q in it", text, words)
	}
}

// Same wants equal values.
func (t T) Same(got, want any) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got)\n%s", diff)
	}
}

// Must returns a call's value, and panics at its error.
func Must[V any](value V, err error) V {
	if err != nil {
		panic(err)
	}
	return value
}

// ErrorOf returns a call's error alone.
func ErrorOf[V any](_ V, err error) error { return err }
