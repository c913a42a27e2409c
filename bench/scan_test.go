package main

import (
	"testing"
	"time"
)

func TestAScanOf200StacksTakesUnder30Seconds(t *testing.T) {
	if took, calls, err := timeScan(200); err != nil || took >= 30*time.Second {
		t.Errorf("it took %s for %d calls: %v", took, calls, err)
	}
}
