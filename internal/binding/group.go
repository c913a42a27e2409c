package binding

import (
	"cmp"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/amiroll/amiroll/internal/cfn"
	"github.com/amiroll/amiroll/internal/fleet"
)

func (r reader) group(resource cfn.Resource) Group {
	group := Group{LogicalID: resource.LogicalID, Line: resource.Line, Uses: r.uses(resource)}
	var unreadable, unvalued []string
	size := func(property string) *int {
		value := r.Eval(resource.Properties, property)
		number, ok := value.Int()
		if ok {
			return &number
		}
		if value.Kind == cfn.Unknown || value.Text != "" {
			unreadable = append(unreadable, property+" ("+cmp.Or(value.Why, "it is not a plain number")+")")
			if r.lacksOnlyValues(value) {
				unvalued = append(unvalued, property)
			}
		}
		return nil
	}
	group.Declared.Min = size("MinSize")
	group.Declared.Max = size("MaxSize")
	group.Declared.Desired = size("DesiredCapacity")
	group.Declared.Unreadable = strings.Join(unreadable, " and ")
	if len(unvalued) == len(unreadable) {
		group.Unvalued = unvalued
	}
	group.Sizing, group.Scheduled = r.sizing(resource), r.scheduledSizes(resource.LogicalID)
	group.FixedName = r.fixedName(resource, "AutoScalingGroupName", cfn.Value{})
	group.ProtectsNew, _ = r.Eval(resource.Properties, "NewInstancesProtectedFromScaleIn").Bool()
	group.Balanced = slices.ContainsFunc([]string{"TargetGroupARNs", "LoadBalancerNames", "TrafficSources"}, func(property string) bool {
		named := r.Eval(resource.Properties, property)
		return named.Kind == cfn.Unknown || len(named.Items) > 0
	})
	group.HeedsBalancers = strings.Contains(r.Eval(resource.Properties, "HealthCheckType").Text, "ELB")
	group.NoGrace = group.HeedsBalancers && numberOr(r.Eval(resource.Properties, "HealthCheckGracePeriod"), 0) == 0
	seconds := func(property string) time.Duration {
		return time.Duration(max(numberOr(r.Eval(resource.Properties, property), 0), 0)) * time.Second
	}
	group.Grace, group.Warmup = seconds("HealthCheckGracePeriod"), seconds("DefaultInstanceWarmup")
	group.Operator = r.Eval(resource.Properties, "Operator", "Principal").Text
	r.readUpdatePolicy(resource, &group)
	return group
}

// lacksOnlyValues reports whether a value is unknown only for want of parameters that can be read from a live stack.
func (r reader) lacksOnlyValues(value cfn.Value) bool {
	inputs := value.AllInputs()
	return value.Kind == cfn.Unknown && len(inputs) > 0 && !slices.ContainsFunc(inputs, func(input cfn.Reference) bool {
		declared, _ := r.Template.Parameter(input.Name)
		return input.Kind != cfn.ToParameter || declared.NoEcho
	})
}

func (r reader) readUpdatePolicy(resource cfn.Resource, group *Group) {
	policy := r.Eval(resource.UpdatePolicy)
	replace := policy.Get("AutoScalingReplacingUpdate", "WillReplace")
	refresh, rolling := policy.Get("AutoScalingInstanceRefresh"), policy.Get("AutoScalingRollingUpdate")
	group.Updates = slices.DeleteFunc(policy.Keys(), func(key string) bool {
		return key != "AutoScalingReplacingUpdate" && key != "AutoScalingInstanceRefresh" && key != "AutoScalingRollingUpdate"
	})
	group.RolledBy = fleet.ByAmiroll
	if replaces, _ := replace.Bool(); replaces {
		group.RolledBy = fleet.ByReplacingUpdate
		signal := r.Eval(resource.CreationPolicy, "ResourceSignal")
		group.AwaitsSignals = signal.Kind == cfn.Map && numberOr(signal.Get("Count"), 1) != 0
		return
	}
	for _, value := range []cfn.Value{replace, refresh, rolling} {
		if value.Kind == cfn.Unknown {
			group.Undecided = value.Why
		}
	}
	// A new launch configuration is not among the changes that start the stack's refresh.
	configured := r.Eval(resource.Properties, "LaunchConfigurationName").Kind != cfn.Absent
	switch {
	case rolling.Kind == cfn.Map:
		group.RolledBy = fleet.ByRollingUpdate
		group.KeptInService = numberOr(rolling.Get("MinInstancesInService"), 0)
		group.AwaitsSignals, _ = rolling.Get("WaitOnResourceSignals").Bool()
		group.Batch = numberOr(rolling.Get("MaxBatchSize"), 1)
	case refresh.Kind == cfn.Map && !configured:
		group.RolledBy = fleet.ByStackRefresh
		treatment := func(name string) string {
			return strings.ToLower(cmp.Or(refresh.Get("Preferences", name).Text, "Wait"))
		}
		group.StackKeeps = fleet.KeptInstances{Protected: treatment("ScaleInProtectedInstances"), Standby: treatment("StandbyInstances")}
	}
}

func numberOr(value cfn.Value, absent int) int {
	if number, ok := value.Int(); ok {
		return number
	}
	if value.Kind == cfn.Absent {
		return absent
	}
	return -1
}

// uses lists what a group launches from; under an undecided condition, all that it may launch from.
func (r reader) uses(group cfn.Resource) []Use {
	var uses []Use
	each := func(add func(cfn.Value), path ...string) {
		for _, value := range r.Eval(group.Properties, path...).Possible() {
			if value.Kind != cfn.Absent {
				add(value)
			}
		}
	}
	each(func(mixed cfn.Value) { uses = r.addMixedUses(uses, mixed) }, "MixedInstancesPolicy", "LaunchTemplate")
	each(func(template cfn.Value) { uses = addUse(uses, r.templateUse(template)) }, "LaunchTemplate")
	each(func(name cfn.Value) { uses = addUse(uses, Use{Source: r.reference(name)}) }, "LaunchConfigurationName")
	if uses == nil {
		return []Use{{Source: Reference{Via: ViaUnknown, Why: "the group names no launch template or configuration"}}}
	}
	return uses
}

// addUse joins uses that differ only in their instance types.
func addUse(uses []Use, use Use) []Use {
	for i, other := range uses {
		if other.InstanceTypes = use.InstanceTypes; reflect.DeepEqual(other, use) {
			uses[i].InstanceTypes = append(uses[i].InstanceTypes, use.InstanceTypes...)
			return uses
		}
	}
	return append(uses, use)
}

func (r reader) templateUse(specification cfn.Value) Use {
	use := Use{Version: r.reference(specification.Get("Version"))}
	if id := specification.Get("LaunchTemplateId"); id.Kind != cfn.Absent {
		use.Source = r.reference(id)
		return use
	}
	name := specification.Get("LaunchTemplateName")
	use.Source = r.reference(name)
	for _, resource := range r.Resources {
		if resource.Type == templateType && name.Text != "" && name.Equal(r.Eval(resource.Properties, "LaunchTemplateName")) {
			use.Source = Reference{Via: ViaResource, Name: resource.LogicalID}
		}
	}
	return use
}

func (r reader) addMixedUses(uses []Use, mixed cfn.Value) []Use {
	base := r.templateUse(mixed.Get("LaunchTemplateSpecification"))
	overrides := mixed.Get("Overrides").Items
	if len(overrides) == 0 {
		return addUse(uses, base)
	}
	for _, override := range overrides {
		use := base
		if own := override.Get("LaunchTemplateSpecification"); own.Kind == cfn.Map {
			use = r.templateUse(own)
		}
		if image := override.Get("ImageId"); override.Kind == cfn.Map && image.Kind != cfn.Absent {
			use.Image = r.reference(image)
		}
		if kind := override.Get("InstanceType"); kind.Kind == cfn.String {
			use.InstanceTypes = []string{kind.Text}
		}
		uses = addUse(uses, use)
	}
	return uses
}
