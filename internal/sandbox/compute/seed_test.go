package compute

import (
	"fmt"
	"strings"
	"testing"
)

func TestSeedingStopsAtTheAccountsLimit(t *testing.T) {
	g := &Group{cloud: &Cloud{}}
	g.cloud.instances.all, g.Capacity.Desired = make([]*Instance, maxSeeded-1), 2
	if err := g.seedInstances(); !strings.Contains(fmt.Sprint(err), "more than 200000 instances") {
		t.Errorf("got %v", err)
	}
}
