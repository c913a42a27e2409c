package scan

import (
	"reflect"
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/cloudformation"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ecs"
	"github.com/aws/aws-sdk-go-v2/service/iam"
	"github.com/aws/aws-sdk-go-v2/service/ssm"
)

// The calls whose failure bears on a verdict in a way that the inventory does not report.
const (
	listStacks    = "cloudformation:DescribeStacks"
	listResources = "cloudformation:ListStackResources"
	listTemplates = "ec2:DescribeLaunchTemplates"
	listImages    = "ec2:DescribeImages"
)

// call is one that a scan may make.
type call struct {
	action string
	// hides is what a user loses if it fails.
	hides string
	// empty is the type of its answer, where the scan can go on as if that had listed nothing.
	empty reflect.Type
}

func typeOf[T any]() reflect.Type { return reflect.TypeFor[T]() }

// calls are all that a scan makes, by their input. The snapshot refuses any other, and IAMPolicy is made of them.
var calls = map[reflect.Type]call{
	typeOf[autoscaling.DescribeAutoScalingGroupsInput]():    {"autoscaling:DescribeAutoScalingGroups", "every group", nil},
	typeOf[autoscaling.DescribeLaunchConfigurationsInput](): {"autoscaling:DescribeLaunchConfigurations", "what groups on launch configurations launch", nil},
	typeOf[autoscaling.DescribeLifecycleHooksInput]():       {"autoscaling:DescribeLifecycleHooks", "lifecycle hooks, such as those that drain nodes", nil},
	typeOf[autoscaling.DescribeWarmPoolInput]():             {"autoscaling:DescribeWarmPool", "the images in warm pools", typeOf[autoscaling.DescribeWarmPoolOutput]()},

	typeOf[cloudformation.DescribeStacksInput]():     {listStacks, "the stacks", typeOf[cloudformation.DescribeStacksOutput]()},
	typeOf[cloudformation.GetTemplateInput]():        {"cloudformation:GetTemplate", "how stacks choose their images", nil},
	typeOf[cloudformation.ListStackResourcesInput](): {listResources, "which launch templates a stack owns", nil},

	typeOf[ec2.DescribeImagesInput]():                 {listImages, "the images' names and ages", typeOf[ec2.DescribeImagesOutput]()},
	typeOf[ec2.DescribeInstanceTypesInput]():          {"ec2:DescribeInstanceTypes", "whether an image fits the instance types", typeOf[ec2.DescribeInstanceTypesOutput]()},
	typeOf[ec2.DescribeInstancesInput]():              {"ec2:DescribeInstances", "what runs, so the image shown is what would launch", typeOf[ec2.DescribeInstancesOutput]()},
	typeOf[ec2.DescribeLaunchTemplateVersionsInput](): {"ec2:DescribeLaunchTemplateVersions", "what groups on launch templates launch", nil},
	typeOf[ec2.DescribeLaunchTemplatesInput]():        {listTemplates, "the launch templates' latest and default versions", typeOf[ec2.DescribeLaunchTemplatesOutput]()},

	typeOf[ecs.DescribeCapacityProvidersInput](): {"ecs:DescribeCapacityProviders", "whether ECS drains its hosts", nil},
	typeOf[ecs.DescribeClustersInput]():          {"ecs:DescribeClusters", "whether ECS drains its hosts", nil},
	typeOf[ecs.ListClustersInput]():              {"ecs:ListClusters", "whether ECS drains its hosts", nil},

	typeOf[iam.ListInstanceProfilesInput](): {"iam:ListInstanceProfiles", "the instances' roles, for pass_roles", nil},

	typeOf[ssm.DescribeInstanceInformationInput](): {"ssm:DescribeInstanceInformation", "whether instances have the SSM agent", nil},
	typeOf[ssm.GetParametersInput]():               {"ssm:GetParameters", "the images that aliases name", nil},
}

// PolicyDocument is an IAM policy.
type PolicyDocument struct {
	Version   string
	Statement []Statement
}

// Statement is a part of a PolicyDocument.
type Statement struct {
	Sid, Effect string
	Action      []string
	Resource    string
	Condition   map[string]map[string]string `json:",omitempty"`
}

// IAMPolicy is the policy that a scan needs.
func IAMPolicy() PolicyDocument {
	// DescribeStacks needs this too, when it names no stack.
	actions := []string{"cloudformation:ListStacks"}
	for _, each := range calls {
		actions = append(actions, each.action)
	}
	slices.Sort(actions)
	return PolicyDocument{"2012-10-17", []Statement{
		{Sid: "ReadFleet", Effect: "Allow", Action: actions, Resource: "*"},
		// The default SSM key would let whoever can read a parameter decrypt the secret ones too.
		{
			Sid: "NeverDecryptParameters", Effect: "Deny", Action: []string{"kms:Decrypt"}, Resource: "*",
			Condition: map[string]map[string]string{"StringLike": {"kms:EncryptionContext:PARAMETER_ARN": "*"}},
		},
	}}
}
