package binding

import (
	"cmp"
	"encoding/base64"
	"maps"
	"slices"
	"strings"

	"github.com/amiroll/amiroll/internal/cfn"
	"github.com/amiroll/amiroll/internal/cloudinit/userdata"
	"github.com/amiroll/amiroll/internal/fleet"
)

const (
	launching   = "autoscaling:EC2_INSTANCE_LAUNCHING"
	terminating = "autoscaling:EC2_INSTANCE_TERMINATING"
)

// addSigns notes each group's hooks, and what shows that its instances are a cluster's nodes.
func (r reader) addSigns(analysis *Analysis) {
	for i := range analysis.Sources {
		source := &analysis.Sources[i]
		resource, _ := r.Resource(source.LogicalID)
		source.Floating = floating(r.Eval(resource.Properties), source.Image.Key)
		source.Fixed = r.fixedOf(resource)
		source.Nodes = cmp.Or(nodesOfUserData(r.launchData(resource, "UserData").Text), r.nodesOfMetadata(resource))
	}
	for i := range analysis.Groups {
		group := &analysis.Groups[i]
		resource, _ := r.Resource(group.LogicalID)
		properties := r.Eval(resource.Properties)
		group.Floating = floating(properties, "")
		tags := map[string]string{}
		for _, tag := range properties.Get("Tags").Items {
			tags[tag.Get("Key").Text] = ""
		}
		group.Nodes = cmp.Or(nodesOfTags(tags), r.nodesOfMetadata(resource))
		_, group.TerminationHandler = tags[fleet.TerminationHandlerTag]
		group.Maintenance = healthyRangeOf(properties.Get("InstanceMaintenancePolicy"))
		group.StackRefresh = healthyRangeOf(r.Eval(resource.UpdatePolicy).Get("AutoScalingInstanceRefresh", "Preferences"))
		for _, hook := range properties.Get("LifecycleHookSpecificationList").Items {
			transition := hook.Get("LifecycleTransition").Text
			group.noteHook(hook)
			group.InlineGate = group.InlineGate || transition == launching && hook.Get("LifecycleHookName").Text == fleet.HookName
		}
		r.addAttachments(group)
	}
}

// addAttachments looks at the hooks, warm pools and ECS capacity providers that name the group.
func (r reader) addAttachments(group *Group) {
	for _, resource := range r.Resources {
		switch resource.Type {
		case "AWS::AutoScaling::LifecycleHook":
			hook := r.Eval(resource.Properties)
			if hook.Get("AutoScalingGroupName").Origin.Name == group.LogicalID {
				group.noteHook(hook)
			}
		case "AWS::AutoScaling::WarmPool":
			group.WarmPool = group.WarmPool || r.Eval(resource.Properties, "AutoScalingGroupName").Origin.Name == group.LogicalID
		case "AWS::ECS::CapacityProvider":
			provider := r.Eval(resource.Properties, "AutoScalingGroupProvider")
			if provider.Get("AutoScalingGroupArn").Origin.Name == group.LogicalID {
				group.Nodes, group.Provider = fleet.ECS, providerOf(resource.LogicalID, provider)
			}
		}
	}
}

func (g *Group) noteHook(hook cfn.Value) {
	g.Drains = g.Drains || ownDrain(hook)
	g.SharesLaunch = g.SharesLaunch || hook.Get("LifecycleTransition").Text == launching && hook.Get("LifecycleHookName").Text != fleet.HookName
}

// nodesOfMetadata reads the commands and files that cfn-init would apply.
func (r reader) nodesOfMetadata(resource cfn.Resource) string {
	return nodesOfUserData(textsOf(r.Eval(resource.Metadata, "AWS::CloudFormation::Init")))
}

func nodesOfUserData(text string) string {
	raw, err := base64.StdEncoding.DecodeString(text)
	if err != nil {
		raw = []byte(text)
	}
	return map[string]string{userdata.ECS: fleet.ECS, userdata.Kubernetes: fleet.Kubernetes}[userdata.Orchestrator(raw)]
}

func nodesOfTags(tags map[string]string) string {
	for _, key := range slices.Sorted(maps.Keys(tags)) {
		switch {
		case key == "AmazonECSManaged":
			return fleet.ECS
		case key == "KubernetesCluster", key == fleet.TerminationHandlerTag, strings.HasPrefix(key, "kubernetes.io/cluster/"), strings.HasPrefix(key, "k8s.io/"):
			return fleet.Kubernetes
		}
	}
	return ""
}

// nodesOfAlias knows the public aliases, and the names, of images that are made to be nodes.
func nodesOfAlias(alias string) string {
	switch {
	case strings.Contains(alias, "/aws/service/ecs/"), strings.Contains(alias, "/bottlerocket/aws-ecs-"), strings.Contains(alias, "-ECS_Optimized"),
		strings.Contains(alias, "-ami-ecs-"), strings.Contains(alias, ":bottlerocket-aws-ecs-"):
		return fleet.ECS
	case strings.Contains(alias, "/aws/service/eks/"), strings.Contains(alias, "/bottlerocket/aws-k8s-"), strings.Contains(alias, "-EKS_Optimized"),
		strings.Contains(alias, ":amazon-eks-"), strings.Contains(alias, ":bottlerocket-aws-k8s-"):
		return fleet.Kubernetes
	}
	return ""
}
