package compute

import (
	"cmp"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"

	"github.com/amiroll/amiroll/internal/sandbox/sim"
)

func checkPreferences(p types.RefreshPreferences) error {
	const twoDays = 172800
	err := cmp.Or(
		inRange("preferences.minHealthyPercentage", p.MinHealthyPercentage, 0, 100),
		inRange("preferences.maxHealthyPercentage", p.MaxHealthyPercentage, 100, 200),
		inRange("preferences.instanceWarmup", p.InstanceWarmup, 0, 1<<31-1),
		inRange("preferences.checkpointDelay", p.CheckpointDelay, 0, twoDays),
		inRange("preferences.bakeTime", p.BakeTime, 0, twoDays))
	switch {
	case err != nil:
		return err
	case p.MaxHealthyPercentage != nil && p.MinHealthyPercentage == nil:
		return invalid("MinHealthyPercentage must be specified with MaxHealthyPercentage.")
	case p.MaxHealthyPercentage != nil && *p.MaxHealthyPercentage-*p.MinHealthyPercentage > 100:
		return invalid("The difference between MaxHealthyPercentage and MinHealthyPercentage cannot be greater than 100.")
	case p.CheckpointDelay != nil && len(p.CheckpointPercentages) == 0:
		return invalid("CheckpointPercentages must be specified with CheckpointDelay.")
	case p.AlarmSpecification != nil && len(p.AlarmSpecification.Alarms) > 0:
		return sim.Unmodelled("a refresh's own alarms")
	}
	last := int32(0)
	for _, point := range p.CheckpointPercentages {
		if point <= last || point > 100 {
			return invalid("CheckpointPercentages must be unique, ascending, and from 1 to 100.")
		}
		last = point
	}
	return nil
}

// Comparable reports whether Auto Scaling can tell which instances match the Launch. It cannot
// where an SSM parameter names the image, or attributes choose the type.
func (c *Cloud) Comparable(l Launch) bool {
	sources, _ := c.sources(l)
	return !slices.ContainsFunc(sources, func(s source) bool {
		_, aliased := s.data.alias()
		return aliased || s.data.ByAttributes
	})
}

func (g *Group) checkSupport(p types.RefreshPreferences, desired *Launch) error {
	launch := *cmp.Or(desired, &g.Launch)
	if _, err := g.cloud.sources(launch); err != nil {
		return err
	}
	if (desired != nil || aws.ToBool(p.SkipMatching)) && !g.cloud.Comparable(launch) {
		return invalid("SkipMatching and DesiredConfiguration are not supported with an SSM parameter in place of an AMI ID, or with InstanceRequirements.")
	}
	if aws.ToBool(p.AutoRollback) && !g.reversible(desired) {
		return invalid("AutoRollback needs a desired configuration, and a numbered launch template version with no SSM parameter on the group.")
	}
	return nil
}

func (g *Group) reversible(desired *Launch) bool {
	_, floats := g.cloud.launchImages(g.Launch)
	return desired != nil && !floats
}

func (g *Group) withDefaults(asked types.RefreshPreferences) Preferences {
	bounds := *cmp.Or(g.Maintenance, &Healthy{90, 100})
	p := Preferences{
		MinHealthy:      int(*cmp.Or(asked.MinHealthyPercentage, new(int32(bounds.Min)))),
		MaxHealthy:      int(*cmp.Or(asked.MaxHealthyPercentage, new(int32(bounds.Max)))),
		LaunchesFirst:   asked.MaxHealthyPercentage != nil || g.Maintenance != nil,
		SkipMatching:    aws.ToBool(asked.SkipMatching),
		AutoRollback:    aws.ToBool(asked.AutoRollback),
		Warmup:          *cmp.Or(g.Warmup, &g.Grace),
		CheckpointDelay: seconds(cmp.Or(asked.CheckpointDelay, new(int32(3600)))),
		Bake:            seconds(asked.BakeTime),
		Protected:       cmp.Or(string(asked.ScaleInProtectedInstances), "Wait"),
		Standby:         cmp.Or(string(asked.StandbyInstances), "Wait"),
	}
	if asked.InstanceWarmup != nil {
		p.Warmup = seconds(asked.InstanceWarmup)
	}
	for _, point := range asked.CheckpointPercentages {
		p.Checkpoints = append(p.Checkpoints, int(point))
	}
	return p
}

// describePreferences fills in some that were left out. The maximum, and the choices for protected and standby instances, stay out.
func (r *Refresh) describePreferences() *types.RefreshPreferences {
	shown, used := r.shown.asked, r.Preferences
	shown.MinHealthyPercentage, shown.InstanceWarmup = new(int32(used.MinHealthy)), inSeconds(used.Warmup)
	shown.SkipMatching, shown.AutoRollback = new(used.SkipMatching), new(used.AutoRollback)
	shown.AlarmSpecification = &types.AlarmSpecification{}
	if len(used.Checkpoints) > 0 {
		shown.CheckpointDelay = inSeconds(used.CheckpointDelay)
	}
	return &shown
}
