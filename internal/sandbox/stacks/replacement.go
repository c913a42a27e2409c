package stacks

import (
	"slices"
	"strings"

	"github.com/amiroll/amiroll/internal/cfn"
)

// launchProperties are those of a group whose change sets off its update policy.
var launchProperties = []string{
	"LaunchTemplate", "LaunchConfigurationName", "MixedInstancesPolicy", "VPCZoneIdentifier", "AvailabilityZones", "PlacementGroup",
}

// recreation is what a change set says of a changed property. It does not look at a group's update policy.
func recreation(old *resource, properties cfn.Value, property string) string {
	switch {
	case createOnly(old, properties, property):
		return "Always"
	case strings.HasPrefix(old.kind, "Custom::"), old.kind == "AWS::CloudFormation::CustomResource",
		old.kind == groupType && slices.Contains(launchProperties, property):
		return "Conditionally"
	}
	return "Never"
}

func replaces(updatePolicy cfn.Value) bool {
	return truth(updatePolicy.Get("AutoScalingReplacingUpdate", "WillReplace"))
}

// createOnly reports whether the change of a property replaces the resource. For types that the
// sandbox does not know, it guesses from the property's name.
func createOnly(old *resource, properties cfn.Value, property string) bool {
	switch old.kind {
	case configurationType:
		return true
	case templateType:
		return property == "LaunchTemplateName"
	case groupType, warmPoolType:
		return property == "AutoScalingGroupName"
	case hookType:
		return property == "AutoScalingGroupName" || property == "LifecycleHookName"
	case providerType:
		return property == "Name" || !old.properties.Get(property, "AutoScalingGroupArn").Equal(properties.Get(property, "AutoScalingGroupArn"))
	case "AWS::IAM::Policy", "AWS::CloudFormation::CustomResource":
		return false
	}
	own := old.kind[strings.LastIndex(old.kind, ":")+1:]
	return strings.HasPrefix(old.kind, "AWS::") && slices.Contains([]string{"Name", own + "Name", "AutoScalingGroupName", "ImageId"}, property)
}
