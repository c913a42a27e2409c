package compute_test

import (
	"context"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"

	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/sandbox/compute"
	"github.com/amiroll/amiroll/internal/sandbox/expect"
	"github.com/amiroll/amiroll/internal/sandbox/sim"
)

const (
	imageA = "ami-0aaaaaaaaaaaaaaaa"
	imageB = "ami-0bbbbbbbbbbbbbbbb"
	alias  = "/golden/web"
)

var ctx = context.Background()

// account has the group web, on image A through $Latest.
type account struct {
	expect.T
	*compute.Cloud
	world      *sim.World
	parameters map[string]string
	events     []sim.Event
	template   *compute.Template
	web        *compute.Group
}

func newAccount(t *testing.T, desired int, edits ...func(*compute.GroupSpec)) *account {
	a := &account{T: expect.T{T: t}, world: sim.New(time.Date(2027, 1, 4, 9, 0, 0, 0, time.UTC), 1), parameters: map[string]string{alias: imageA}}
	a.world.Bus = func(event sim.Event) { a.events = append(a.events, event) }
	a.Cloud = compute.New(a.world, func(name string) (string, bool) {
		value, ok := a.parameters[name]
		return value, ok
	})
	a.AddImage(compute.Image{ID: imageA})
	a.AddImage(compute.Image{ID: imageB})
	a.template = expect.Must(a.CreateTemplate("web", compute.LaunchData{Image: imageA, InstanceType: "t3.small"}))
	spec := compute.GroupSpec{
		Name: "web", Capacity: fleet.Capacity{Max: 40, Desired: desired}, Launch: compute.Launch{Template: a.template.Ref("$Latest")},
	}
	for _, edit := range edits {
		edit(&spec)
	}
	a.web = expect.Must(a.SeedGroup(spec))
	return a
}

func withHooks(hooks ...compute.Hook) func(*compute.GroupSpec) {
	return func(spec *compute.GroupSpec) { spec.Hooks = hooks }
}

func withPool(size int) func(*compute.GroupSpec) {
	return func(spec *compute.GroupSpec) { spec.WarmPool = &compute.WarmPool{Min: size, MaxPrepared: new(0)} }
}

func (a *account) run(d time.Duration) { a.world.RunUntil(a.world.Now().Add(d)) }

func (a *account) moveTo(image string) {
	a.AddVersion(a.template, compute.LaunchData{Image: image, InstanceType: "t3.small"})
}

func (a *account) scale(desired int) {
	a.Helper()
	a.OK(a.SetDesired(a.web, desired))
}

func (a *account) tally() compute.Tally { return a.Tallies()[0] }

func (a *account) newest() *compute.Instance { return a.web.Instances[len(a.web.Instances)-1] }

func (a *account) tryRefresh(preferences types.RefreshPreferences) error {
	_, err := a.AutoScaling.StartInstanceRefresh(ctx, &autoscaling.StartInstanceRefreshInput{AutoScalingGroupName: new("web"), Preferences: &preferences})
	return err
}

func (a *account) refresh(preferences types.RefreshPreferences) *compute.Refresh {
	a.Helper()
	a.OK(a.tryRefresh(preferences))
	return a.web.ActiveRefresh()
}

func healthy(least, most int32) types.RefreshPreferences {
	return types.RefreshPreferences{MinHealthyPercentage: &least, MaxHealthyPercentage: &most}
}

func (a *account) answer(hook string, i *compute.Instance, result string) error {
	_, err := a.AutoScaling.CompleteLifecycleAction(sim.As(ctx, "gate"), &autoscaling.CompleteLifecycleActionInput{
		AutoScalingGroupName: new("web"), LifecycleHookName: &hook, InstanceId: &i.ID, LifecycleActionResult: &result,
	})
	return err
}

// details returns those of the events whose type ends so.
func (a *account) details(suffix string) []map[string]any {
	var found []map[string]any
	for _, event := range a.events {
		if strings.HasSuffix(event.DetailType, suffix) {
			found = append(found, event.Detail.(map[string]any))
		}
	}
	return found
}
