//go:build integration

package deploy

import (
	"fmt"
	"reflect"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/cloudformation"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"
	"github.com/aws/aws-sdk-go-v2/service/ssm"

	"github.com/amiroll/amiroll/internal/sandbox/account"
	"github.com/amiroll/amiroll/internal/sandbox/compute"
	"github.com/amiroll/amiroll/internal/sandbox/iam"
	"github.com/amiroll/amiroll/internal/sandbox/sim"
)

const leadingKeys = "dynamodb:LeadingKeys"

func newRequest(action, resource string) iam.Request {
	return iam.Request{Action: action, Resource: resource, Context: map[string][]string{"aws:RequestedRegion": {sim.Region}}}
}

func withTags(request iam.Request, tags map[string]string) iam.Request {
	for key, value := range tags {
		request.Context["aws:ResourceTag/"+key] = []string{value}
	}
	return request
}

// member is an SDK input's string of that name; empty if it has none.
func member(input any, name string) string {
	field := reflect.ValueOf(input).Elem().FieldByName(name)
	if !field.IsValid() {
		return ""
	}
	return aws.ToString(field.Interface().(*string))
}

// requestsOf says what IAM is asked when a function makes a call.
func requestsOf(a *account.Account, action string, input any) []iam.Request {
	service, name, _ := strings.Cut(action, ":")
	var resource string
	switch {
	case service == "cloudformation":
		return stackRequests(a, action, input)
	case service == "ssm":
		return ssmRequests(action, input)
	case action == "dynamodb:BatchGetItem":
		return batchRequests(action, input.(*dynamodb.BatchGetItemInput))
	case service == "dynamodb":
		request := newRequest(action, sim.ARN("dynamodb", "table/"+member(input, "TableName")))
		request.Context[leadingKeys] = []string{partitionOf(input)}
		return []iam.Request{request}
	case strings.HasPrefix(name, "Describe"), service == "ecs", service == "iam", service == "lambda" && name != "InvokeFunction":
		resource = "*"
	case action == "ec2:RunInstances":
		// The sandbox asks about the template, the image, the role and the tags itself.
		resource = sim.ARN("ec2", "instance/*")
	case service == "ec2":
		id := member(input, "LaunchTemplateId")
		return []iam.Request{withTags(newRequest(action, sim.ARN("ec2", "launch-template/"+id)), a.Compute.Template(id).Tags)}
	case service == "autoscaling":
		return []iam.Request{groupRequest(a, action, member(input, "AutoScalingGroupName"))}
	case name == "RegisterTargets":
		resource = member(input, "TargetGroupArn")
	case name == "RegisterInstancesWithLoadBalancer":
		resource = sim.ARN("elasticloadbalancing", "loadbalancer/"+member(input, "LoadBalancerName"))
	case service == "sqs":
		url := member(input, "QueueUrl")
		resource = sim.ARN("sqs", url[strings.LastIndex(url, "/")+1:])
	case service == "sns":
		resource = member(input, "TopicArn")
	case service == "lambda":
		resource = sim.ARN("lambda", "function:"+member(input, "FunctionName"))
	default:
		panic("say here which resource IAM checks for " + action)
	}
	return []iam.Request{newRequest(action, resource)}
}

func groupRequest(a *account.Account, action, name string) iam.Request {
	if group := a.Compute.Group(name); group != nil {
		return withTags(newRequest(action, group.ARN), group.Tags)
	}
	return newRequest(action, sim.ARN("autoscaling", "autoScalingGroup:*:autoScalingGroupName/"+name))
}

func stackRequests(a *account.Account, action string, input any) []iam.Request {
	name := member(input, "StackName")
	if _, listing := input.(*cloudformation.DescribeStacksInput); listing && name == "" {
		return []iam.Request{newRequest(action, "*"), newRequest("cloudformation:ListStacks", "*")}
	}
	request := newRequest(action, sim.ARN("cloudformation", "stack/"+name+"/*"))
	if stack := a.Stacks.Stack(name); stack != nil {
		request = withTags(newRequest(action, stack.ID), stack.Tags)
	}
	if changeSet := member(input, "ChangeSetName"); changeSet != "" {
		request.Context["cloudformation:ChangeSetName"] = []string{changeSet}
	}
	requests := []iam.Request{request}
	if created, ok := input.(*cloudformation.CreateChangeSetInput); ok && strings.Contains(aws.ToString(created.TemplateBody), "AWS::LanguageExtensions") {
		requests = append(requests, newRequest(action, "arn:aws:cloudformation:"+sim.Region+":aws:transform/LanguageExtensions"))
	}
	return requests
}

func ssmRequests(action string, input any) []iam.Request {
	var resources []string
	switch in := input.(type) {
	case *ssm.GetParametersInput:
		for _, name := range in.Names {
			resources = append(resources, compute.ParameterARN(name))
		}
	case *ssm.GetParametersByPathInput:
		resources = []string{compute.ParameterARN(*in.Path)}
	case *ssm.PutParameterInput:
		resources = []string{compute.ParameterARN(*in.Name)}
	case *ssm.SendCommandInput:
		resources = []string{sim.ARN("ssm", "document/"+*in.DocumentName)}
		for _, id := range in.InstanceIds {
			resources = append(resources, sim.ARN("ec2", "instance/"+id))
		}
	default:
		resources = []string{"*"}
	}
	var requests []iam.Request
	for _, resource := range resources {
		requests = append(requests, newRequest(action, resource))
	}
	return requests
}

// batchRequests asks about each key by itself, which under ForAllValues comes to the same.
func batchRequests(action string, in *dynamodb.BatchGetItemInput) []iam.Request {
	var requests []iam.Request
	for table, asked := range in.RequestItems {
		for _, key := range asked.Keys {
			request := newRequest(action, sim.ARN("dynamodb", "table/"+table))
			request.Context[leadingKeys] = []string{key["pk"].(*types.AttributeValueMemberS).Value}
			requests = append(requests, request)
		}
	}
	return requests
}

func partitionOf(input any) string {
	var key types.AttributeValue
	switch in := input.(type) {
	case *dynamodb.GetItemInput:
		key = in.Key["pk"]
	case *dynamodb.UpdateItemInput:
		key = in.Key["pk"]
	case *dynamodb.DeleteItemInput:
		key = in.Key["pk"]
	case *dynamodb.PutItemInput:
		key = in.Item["pk"]
	case *dynamodb.QueryInput:
		key = in.ExpressionAttributeValues[":pk"]
	default:
		panic(fmt.Sprintf("say here which partition IAM checks for %T", input))
	}
	return key.(*types.AttributeValueMemberS).Value
}

// forwardedRequest is what IAM is asked when another service acts with a function's permissions.
func forwardedRequest(action, resource string) iam.Request {
	request := newRequest(action, resource)
	switch action {
	case "iam:PassRole":
		request.Context["iam:PassedToService"] = []string{"ec2.amazonaws.com"}
	case "ec2:CreateTags":
		request.Context["ec2:CreateAction"] = []string{"RunInstances"}
	case "ec2:RunInstances", "ec2:DescribeImages", "ssm:GetParameters":
		// Auto Scaling and SSM check these too, with no CloudFormation in between.
	default:
		request.Context["aws:CalledViaFirst"] = []string{"cloudformation.amazonaws.com"}
	}
	return request
}
