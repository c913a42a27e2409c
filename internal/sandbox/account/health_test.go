package account_test

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/amiroll/amiroll/internal/cloud"
	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/sandbox/account"
	"github.com/amiroll/amiroll/internal/sandbox/compute"
	"github.com/amiroll/amiroll/internal/sandbox/expect"
	"github.com/amiroll/amiroll/internal/sandbox/scenario"
	"github.com/amiroll/amiroll/internal/sandbox/sim"
)

const (
	runningImage = "ami-0aaaaaaaaaaaaaaaa"
	nextImage    = "ami-0bbbbbbbbbbbbbbbb"
)

// balanced has the group api, of two instances, whose next launch is of nextImage. It is read as amiroll reads it.
type balanced struct {
	expect.T
	*account.Account
	client *cloud.Client
}

func newBalanced(t *testing.T, image, group string, steps ...string) balanced {
	text := fmt.Sprintf(`
start: 2027-01-04T09:00:00Z
run_for: 1d
images: {%s: {}, %s: {%s}}
parameters: {/golden: %[1]s}
groups: {api: {image: "resolve:ssm:/golden", desired: 2, %[4]s}}
timeline: [{after: 0s, set_parameter: {name: /golden, value: %[2]s}}, %[5]s]`, runningImage, nextImage, image, group, strings.Join(steps, ", "))
	a := expect.Must(account.New(expect.Must(scenario.Parse([]byte(text), scenario.Files(nil))), account.Options{}))
	t.Cleanup(a.Close)
	return balanced{expect.T{T: t}, a, cloud.New(a.Config(sim.Outsider))}
}

const (
	scaleOut = "{after: 1s, set_capacity: {group: api, desired: 3}}"
	refresh  = "{after: 1s, start_refresh: {group: api}}"
)

func (b balanced) group() fleet.Group {
	return expect.Must(b.client.GroupsNamed(context.Background(), []string{"api"}))[0]
}

// at returns the states of the group's targets, in the order of their names, so long after the start.
func (b balanced) at(d time.Duration) string {
	b.World.RunUntil(b.Scenario.Start.Add(d))
	var states []string
	for health := range maps.Values(expect.Must(b.client.TargetHealth(context.Background(), b.group().Balancers[0]))) {
		states = append(states, string(health.State))
	}
	slices.Sort(states)
	return strings.Join(states, " ")
}

func (b balanced) activities() []fleet.Activity {
	return expect.Must(b.client.Activities(context.Background(), "api", b.Scenario.Start))
}

func TestATargetIsRegisteredAfterItsHooksAndDrainsBeforeItEnds(t *testing.T) {
	for _, balancer := range []string{"target_groups: [api]", "load_balancers: [api]"} {
		b := newBalanced(t, "", balancer+", hooks: [{name: own, answer_after: 3m}]", scaleOut, "{after: 10m, set_capacity: {group: api, desired: 2}}")
		b.Same(b.at(3*time.Minute), "healthy healthy")
		b.Same(b.at(3*time.Minute+20*time.Second), "healthy healthy initial")
		b.Same(b.at(4*time.Minute), "healthy healthy healthy")
		b.Same(b.at(14*time.Minute), "draining healthy healthy")
		b.Same(len(b.group().Instances), 3)
		b.Same(b.at(16*time.Minute), "healthy healthy")
		b.Same(len(b.group().Instances), 2)
	}
}

func TestATargetServesOnlyWhileItsImageDoes(t *testing.T) {
	for image, want := range map[string][3]string{
		"":                 {"unhealthy", "healthy", "healthy"},
		"boot: fails":      {"unhealthy", "unhealthy", "unhealthy"},
		"serves: false":    {"unhealthy", "unhealthy", "unhealthy"},
		"serves_after: 9m": {"unhealthy", "unhealthy", "healthy"},
		"serves_for: 9m":   {"unhealthy", "healthy", "unhealthy"},
	} {
		// The boot outlasts the registration and two checks.
		b := newBalanced(t, "boot_time: 100s, "+image, "target_groups: [api]", scaleOut)
		for i, minutes := range []time.Duration{2, 6, 20} {
			if got := b.at(minutes * time.Minute); got != "healthy healthy "+want[i] {
				t.Errorf("with {%s}, after %d minutes the targets are %s; the new one should be %s", image, minutes, got, want[i])
			}
		}
	}
}

func TestWithNoGracePeriodABootMustEndSoonAfterItsRegistration(t *testing.T) {
	for bootTime, cutShort := range map[string]bool{"80s": false, "3m": true} {
		b := newBalanced(t, "boot_time: "+bootTime, "target_groups: [api], health_check: ELB", scaleOut)
		b.at(10 * time.Minute)
		b.Same(slices.ContainsFunc(b.activities(), func(a fleet.Activity) bool { return a.Fault == fleet.FailedBalancerChecks }), cutShort)
	}
}

func TestAnOutageFailsEveryTargetAndEnds(t *testing.T) {
	b := newBalanced(t, "", "load_balancers: [api]", "{after: 1m, fail_targets: {for: 10m}}")
	b.Same(b.at(3*time.Minute), "unhealthy unhealthy")
	b.Same(b.at(13*time.Minute), "unhealthy unhealthy")
	b.Same(b.at(14*time.Minute), "healthy healthy")
	b.Same(*b.Compute.Tallies()[0].MinServing, 0)
}

func TestOnlyELBHealthChecksKeepARefreshFromReplacingEveryHealthyTarget(t *testing.T) {
	blind := newBalanced(t, "serves: false", "target_groups: [api], grace: 5m", refresh)
	blind.Same(blind.at(2*time.Hour), "unhealthy unhealthy")
	blind.Same(blind.Compute.Group("api").Refreshes[0].Status, "Successful")

	heeding := newBalanced(t, "serves: false", "target_groups: [api], grace: 5m, health_check: ELB", refresh)
	heeding.at(5 * time.Minute)
	replaced := func(a fleet.Activity) bool { return a.Fault == fleet.FailedBalancerChecks }
	heeding.Same(slices.ContainsFunc(heeding.activities(), replaced), false)
	heeding.at(2 * time.Hour)
	heeding.Same(slices.ContainsFunc(heeding.activities(), replaced), true)
	heeding.Same(heeding.Compute.Group("api").Refreshes[0].Status, "Failed")
	heeding.Same(*heeding.Compute.Tallies()[0].MinServing, 1)
}

func TestActivitiesSayWhyALaunchFailed(t *testing.T) {
	because := func(hindrance string) string {
		return "{after: 0s, fail_launches: {for: 1h, because: " + hindrance + "}}"
	}
	state := func(state string) string {
		return "{after: 0s, set_image: {id: " + nextImage + ", state: " + state + "}}"
	}
	for _, c := range []struct {
		image, group, step string
		want               fleet.ActivityFault
		hasInstance        bool
	}{
		{hasInstance: true},
		{image: "launches: false", want: fleet.LaunchDied, hasInstance: true},
		{image: "architecture: arm64", want: fleet.LaunchImageUnfit},
		{group: "hooks: [{name: own, timeout: 30s, default_result: ABANDON}]", want: fleet.LaunchAbandoned, hasInstance: true},
		{step: because("disabled-key"), want: fleet.LaunchDied, hasInstance: true},
		{step: because("volume-quota"), want: fleet.LaunchOverQuota, hasInstance: true},
		{step: because("vcpu-quota"), want: fleet.LaunchOverQuota},
		{step: because("instance-quota"), want: fleet.LaunchOverQuota},
		{step: because("full-subnet"), want: fleet.LaunchSubnetFull},
		{step: because("no-capacity"), want: fleet.LaunchNoCapacity},
		{step: because("denied"), want: fleet.LaunchDenied},
		{step: state("disabled"), want: fleet.LaunchImageGone},
		{step: state("deregistered"), want: fleet.LaunchImageGone},
		{step: "{after: 0s, delete_parameter: {name: /golden}}", want: fleet.LaunchFailedOtherwise},
	} {
		for _, named := range []bool{true, false} {
			b := newBalanced(t, c.image, c.group, scaleOut, c.step)
			b.World.Readings[compute.KeyFailureIsNamed] = named
			b.RunFor(time.Minute)
			all := b.activities()
			first := all[len(all)-1]
			if !first.Launch || first.Fault != c.want || (first.Instance != "") != c.hasInstance || first.Launched() != (c.want == "") {
				t.Errorf("%+v gives %+v", c, first)
			}
		}
	}
}

func TestOnlyBootsThatStartInTheSpellFail(t *testing.T) {
	b := newBalanced(t, "", "", scaleOut, "{after: 1m, fail_boots: {for: 5m}}",
		"{after: 5m, set_capacity: {group: api, desired: 4}}", "{after: 6m, set_capacity: {group: api, desired: 5}}")
	b.RunFor(time.Hour)
	var endings []compute.Ending
	for _, ended := range sim.Facts[compute.BootEnded](b.World.Journal) {
		endings = append(endings, ended.Ending)
	}
	b.Same(endings, []compute.Ending{compute.EndedWell, compute.EndedBadly, compute.EndedWell})
}
