package readiness

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/amiroll/amiroll/internal/binding"
	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/policy"
)

const noValue = "!Ref AWS::NoValue"

// edit is a change of the template, and the group as it would then be.
type edit struct {
	// words is empty where the problem's own remedy says it.
	words, snippet string
	result         Group
}

// Snippet places lines under the resource at a path.
func Snippet(path string, lines ...string) string {
	return "Resources:\n  " + logicalID(path) + ":\n    " + strings.Join(lines, "\n    ") + "\n"
}

func logicalID(path string) string { return path[strings.LastIndex(path, "/")+1:] }

func editFor(code string, g Group, rules policy.Policy) (edit, bool) {
	if g.Path == "" {
		return edit{}, false
	}
	switch code {
	case binding.NamedConfiguration:
		return unnameConfiguration(g), true
	case policy.UndrainedNodes:
		return addDraining(g), true
	case binding.NamedGroup, binding.ReplacedProvider, binding.RollingInvalid, binding.SeveralAtOnce, policy.OutrunsHealth:
		return leaveToAmiroll(g), true
	case policy.CannotOverlap:
		change := leaveToAmiroll(g)
		change.words += " Then set the policy's refresh.strategy to terminate-first."
		return change, g.RolledBy != fleet.ByAmiroll
	case policy.DeclaredCapacity:
		return freeCapacity(g)
	case policy.Downtime:
		return shrinkBatch(g, rules), true
	case binding.InstancesKept:
		possible := g.RolledBy == fleet.ByStackRefresh && g.ProtectsNew && g.StackKeeps.Protected == "wait"
		g.StackKeeps.Protected = "refresh"
		return edit{
			"Set ScaleInProtectedInstances to Refresh in the stack's own refresh, which then ends protected instances too.",
			Snippet(g.Path, "UpdatePolicy:", "  AutoScalingInstanceRefresh:", "    Preferences:", "      ScaleInProtectedInstances: Refresh"), g,
		}, possible
	}
	return edit{}, false
}

func unnameConfiguration(g Group) edit {
	g.ImageRefs = slices.Clone(g.ImageRefs)
	at := slices.IndexFunc(g.ImageRefs, func(ref fleet.ImageRef) bool { return ref.NamedConfiguration })
	g.ImageRefs[at].NamedConfiguration = false
	return edit{snippet: Snippet(g.ImageRefs[at].Path, "Properties:", "  LaunchConfigurationName: "+noValue), result: g}
}

func addDraining(g Group) edit {
	id := logicalID(g.Path)
	switch {
	case g.Provider.Name != "":
		g.Provider.Drains = true
		return edit{snippet: Snippet(g.Provider.Name, "Properties:", "  AutoScalingGroupProvider:", "    ManagedDraining: ENABLED"), result: g}
	case g.Nodes == fleet.ECS:
		g.Provider = fleet.CapacityProvider{Name: id + "Provider", Drains: true}
		return edit{snippet: Snippet(g.Provider.Name, "Type: AWS::ECS::CapacityProvider  # list it among the cluster's capacity providers too", "Properties:",
			"  AutoScalingGroupProvider:", "    AutoScalingGroupArn: !Ref "+id, "    ManagedDraining: ENABLED"), result: g}
	}
	g.Drains = true
	return edit{snippet: Snippet(id+"Drain", "Type: AWS::AutoScaling::LifecycleHook  # the node termination handler must answer it", "Properties:",
		"  AutoScalingGroupName: !Ref "+id, "  LifecycleTransition: autoscaling:EC2_INSTANCE_TERMINATING",
		"  HeartbeatTimeout: 300", "  DefaultResult: "+fleet.Continue), result: g}
}

const replacingUpdate = "AutoScalingReplacingUpdate"

var updateKinds = map[fleet.RolledBy]string{
	fleet.ByReplacingUpdate: replacingUpdate, fleet.ByRollingUpdate: "AutoScalingRollingUpdate", fleet.ByStackRefresh: "AutoScalingInstanceRefresh",
}

// withoutUpdates turns off each kind of update, as one that was outranked would otherwise take over.
func withoutUpdates(g Group) (kinds string, lines []string, result Group) {
	names := slices.Compact(slices.Sorted(slices.Values(append([]string{updateKinds[g.RolledBy]}, g.Updates...))))
	lines = []string{"UpdatePolicy:"}
	for _, name := range names {
		if name == replacingUpdate {
			lines = append(lines, "  "+name+":", "    WillReplace: false")
		} else {
			lines = append(lines, "  "+name+": "+noValue)
		}
	}
	g.RolledBy, g.KeptInService, g.Batch, g.Updates = fleet.ByAmiroll, 0, 0, nil
	return strings.Join(names, " and "), lines, g
}

func leaveToAmiroll(g Group) edit {
	kinds, lines, result := withoutUpdates(g)
	return edit{"Remove " + kinds + " from the UpdatePolicy, so that amiroll refreshes the group.", Snippet(g.Path, lines...), result}
}

// freeCapacity takes away each way in which an update would set a size that the group may have left.
func freeCapacity(g Group) (edit, bool) {
	if g.Declared.Unreadable != "" {
		g.Declared.Unreadable = ""
		return edit{result: g}, true
	}
	var words, properties, updatePolicy []string
	var parameters string
	sizes := g.sizes()
	moves := func(property string) bool {
		declared := *g.Declared.Of(property)
		return declared != nil && slices.ContainsFunc(sizes, func(size fleet.Capacity) bool { return size.Of(property) != *declared })
	}
	freed := map[string]bool{fleet.DesiredCapacity: moves(fleet.DesiredCapacity)}
	if freed[fleet.DesiredCapacity] {
		words, properties = append(words, "remove DesiredCapacity"), append(properties, "  DesiredCapacity: "+noValue)
		g.Declared.Desired = nil
	}
	if g.RolledBy == fleet.ByReplacingUpdate && slices.ContainsFunc(sizes, func(size fleet.Capacity) bool { return size.Desired > size.Min }) {
		var kinds string
		kinds, updatePolicy, g = withoutUpdates(g)
		words = append(words, "remove "+kinds+", so that the group is not rebuilt at its MinSize")
	}
	var own []fleet.SizeParameter
	for _, bound := range []string{fleet.MinSize, fleet.MaxSize} {
		if freed[bound] = moves(bound); freed[bound] {
			name := logicalID(g.Path) + "Live" + bound
			parameters += fmt.Sprintf("  %s:\n    Type: Number\n    Default: %d\n", name, **g.Declared.Of(bound))
			words, properties = append(words, "give "+bound+" a parameter of its own in the root stack, for keep_capacity"), append(properties, "  "+bound+": !Ref "+name)
			own = append(own, fleet.SizeParameter{Name: name, Properties: []string{bound}})
		}
	}
	if len(words) == 0 {
		return edit{}, false
	}
	for _, parameter := range g.Sizing {
		parameter.Properties = slices.DeleteFunc(slices.Clone(parameter.Properties), func(property string) bool { return freed[property] })
		if len(parameter.Properties) > 0 {
			own = append(own, parameter)
		}
	}
	g.Sizing = own
	if len(properties) > 0 {
		properties = slices.Insert(properties, 0, "Properties:")
	}
	if parameters != "" {
		parameters = "Parameters:\n" + parameters
	}
	return edit{"In the template, " + strings.Join(words, "; and ") + ".", parameters + Snippet(g.Path, slices.Concat(properties, updatePolicy)...), g}, true
}

// shrinkBatch keeps the rolling update if a smaller batch and one instance kept make it safe, and bring no other problem.
func shrinkBatch(g Group, rules policy.Policy) edit {
	least := slices.MinFunc(g.sizes(), func(a, b fleet.Capacity) int { return cmp.Compare(a.Desired, b.Desired) }).Desired
	safer := g
	safer.Batch, safer.KeptInService = min(max(g.Batch, 1), max(least/2, 1)), max(g.KeptInService, 1)
	before := g.codes(rules)
	if slices.ContainsFunc(safer.codes(rules), func(code string) bool { return code == policy.Downtime || !slices.Contains(before, code) }) {
		return leaveToAmiroll(g)
	}
	return edit{
		fmt.Sprintf("Set MaxBatchSize to %d and MinInstancesInService to %d, or remove AutoScalingRollingUpdate so that amiroll launches first.", safer.Batch, safer.KeptInService),
		Snippet(g.Path, "UpdatePolicy:", "  AutoScalingRollingUpdate:",
			fmt.Sprintf("    MaxBatchSize: %d", safer.Batch), fmt.Sprintf("    MinInstancesInService: %d", safer.KeptInService)),
		safer,
	}
}

func (g Group) codes(rules policy.Policy) []string {
	codes := map[string]bool{}
	for _, found := range g.obstacles(rules) {
		codes[found.Code] = true
	}
	return slices.Sorted(maps.Keys(codes))
}
