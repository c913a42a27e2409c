package loopback_test

import (
	"context"
	"errors"
	"reflect"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	scaling "github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
	"github.com/aws/aws-sdk-go-v2/service/cloudformation"
	stacks "github.com/aws/aws-sdk-go-v2/service/cloudformation/types"
	"github.com/aws/aws-sdk-go-v2/service/cloudwatch"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	items "github.com/aws/aws-sdk-go-v2/service/dynamodb/types"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	machines "github.com/aws/aws-sdk-go-v2/service/ec2/types"
	"github.com/aws/aws-sdk-go-v2/service/ecs"
	"github.com/aws/aws-sdk-go-v2/service/lambda"
	"github.com/aws/aws-sdk-go-v2/service/sns"
	topics "github.com/aws/aws-sdk-go-v2/service/sns/types"
	"github.com/aws/aws-sdk-go-v2/service/sqs"
	queues "github.com/aws/aws-sdk-go-v2/service/sqs/types"
	"github.com/aws/aws-sdk-go-v2/service/ssm"
	"github.com/aws/smithy-go"
	"github.com/aws/smithy-go/middleware"
	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/amiroll/amiroll/internal/sandbox/account"
	"github.com/amiroll/amiroll/internal/sandbox/loopback"
	"github.com/amiroll/amiroll/internal/sandbox/scenario"
	"github.com/amiroll/amiroll/internal/sandbox/sim"
)

// outcome is a call's output, or its error's type and message.
type outcome struct {
	Output         any
	Error, Message string
}

func outcomeOf(output any, err error) outcome {
	if refusal, ok := errors.AsType[smithy.APIError](err); ok {
		if _, generic := refusal.(*smithy.GenericAPIError); generic {
			return outcome{Error: refusal.ErrorCode(), Message: refusal.ErrorMessage()}
		}
		return outcome{Error: reflect.TypeOf(refusal).String(), Message: refusal.ErrorMessage()}
	}
	if err != nil {
		return outcome{Error: "not the service's", Message: err.Error()}
	}
	return outcome{Output: output}
}

type session struct {
	ctx      context.Context
	cfg      aws.Config
	outcomes []outcome
	// wait lets a minute pass.
	wait func()
}

func (s *session) note(output any, err error) {
	s.outcomes = append(s.outcomes, outcomeOf(output, err))
}

func (s *session) autoScaling() {
	client, api := autoscaling.NewFromConfig(s.cfg), new("api")
	refresh := &autoscaling.StartInstanceRefreshInput{AutoScalingGroupName: api, Preferences: &scaling.RefreshPreferences{
		MinHealthyPercentage: new(int32(100)), MaxHealthyPercentage: new(int32(110)), CheckpointPercentages: []int32{50, 100}, SkipMatching: new(false),
	}}
	s.note(client.StartInstanceRefresh(s.ctx, refresh))
	s.note(client.StartInstanceRefresh(s.ctx, refresh))
	s.wait()
	s.note(client.DescribeInstanceRefreshes(s.ctx, &autoscaling.DescribeInstanceRefreshesInput{AutoScalingGroupName: api}))
	s.note(client.DescribeAutoScalingGroups(s.ctx, nil))
	s.note(client.DescribeAutoScalingGroups(s.ctx, &autoscaling.DescribeAutoScalingGroupsInput{Filters: []scaling.Filter{{Name: new("tag:team"), Values: []string{"shop"}}}}))
	s.note(client.DescribeAutoScalingInstances(s.ctx, nil))
	s.note(client.DescribeWarmPool(s.ctx, &autoscaling.DescribeWarmPoolInput{AutoScalingGroupName: api}))
	s.note(client.DescribeLifecycleHooks(s.ctx, &autoscaling.DescribeLifecycleHooksInput{AutoScalingGroupName: api}))
	s.note(client.DescribeLifecycleHooks(s.ctx, &autoscaling.DescribeLifecycleHooksInput{AutoScalingGroupName: new("<gone>")}))
}

func (s *session) cloudFormation() {
	client, web, change := cloudformation.NewFromConfig(s.cfg), new("web"), new("grow")
	s.note(client.CreateChangeSet(s.ctx, &cloudformation.CreateChangeSetInput{
		StackName: web, ChangeSetName: change, UsePreviousTemplate: new(true), NotificationARNs: []string{}, Parameters: []stacks.Parameter{
			{ParameterKey: new("Image"), UsePreviousValue: new(true)}, {ParameterKey: new("Size"), ParameterValue: new("5")},
		},
	}))
	s.wait()
	s.note(client.DescribeChangeSet(s.ctx, &cloudformation.DescribeChangeSetInput{StackName: web, ChangeSetName: change}))
	s.note(client.ListChangeSets(s.ctx, &cloudformation.ListChangeSetsInput{StackName: web}))
	s.note(client.ExecuteChangeSet(s.ctx, &cloudformation.ExecuteChangeSetInput{
		StackName: web, ChangeSetName: change, ClientRequestToken: new("token"), DisableRollback: new(false),
	}))
	s.wait()
	s.note(client.DescribeStacks(s.ctx, nil))
	s.note(client.DescribeStackEvents(s.ctx, &cloudformation.DescribeStackEventsInput{StackName: web}))
	s.note(client.ListStackResources(s.ctx, &cloudformation.ListStackResourcesInput{StackName: web}))
	s.note(client.GetTemplate(s.ctx, &cloudformation.GetTemplateInput{StackName: web, TemplateStage: "Original"}))
	s.note(client.DescribeChangeSet(s.ctx, &cloudformation.DescribeChangeSetInput{StackName: web, ChangeSetName: new("gone")}))
}

func (s *session) ec2() {
	client := ec2.NewFromConfig(s.cfg)
	s.note(client.DescribeImages(s.ctx, &ec2.DescribeImagesInput{ImageIds: []string{imageA, imageB}, IncludeDeprecated: new(true)}))
	s.note(client.DescribeImages(s.ctx, &ec2.DescribeImagesInput{ImageIds: []string{"ami-bad"}}))
	s.note(client.DescribeInstances(s.ctx, &ec2.DescribeInstancesInput{Filters: []machines.Filter{{Name: new("instance-state-name"), Values: []string{"running", "stopped"}}}}))
	s.note(client.DescribeImages(s.ctx, &ec2.DescribeImagesInput{Owners: []string{"amazon"}}))
	s.note(client.DescribeImages(s.ctx, &ec2.DescribeImagesInput{Owners: []string{"self"}, Filters: []machines.Filter{{Name: new("name"), Values: []string{"*"}}}}))
	s.note(client.DescribeInstanceTypes(s.ctx, &ec2.DescribeInstanceTypesInput{InstanceTypes: []machines.InstanceType{"t3.small"}}))
	templates, err := client.DescribeLaunchTemplates(s.ctx, nil)
	if s.note(templates, err); err == nil {
		s.note(client.DescribeLaunchTemplateVersions(s.ctx, &ec2.DescribeLaunchTemplateVersionsInput{
			LaunchTemplateId: templates.LaunchTemplates[0].LaunchTemplateId, Versions: []string{"$Latest"},
		}))
		id := templates.LaunchTemplates[0].LaunchTemplateId
		s.note(client.CreateLaunchTemplateVersion(s.ctx, &ec2.CreateLaunchTemplateVersionInput{
			LaunchTemplateId: id, SourceVersion: new("1"), ClientToken: new("once"), VersionDescription: new("a copy"),
			LaunchTemplateData: &machines.RequestLaunchTemplateData{ImageId: new(imageB), BlockDeviceMappings: []machines.LaunchTemplateBlockDeviceMappingRequest{
				{DeviceName: new("/dev/sdf"), Ebs: &machines.LaunchTemplateEbsBlockDeviceRequest{SnapshotId: new("snap-1")}},
			}},
		}))
		s.note(client.ModifyLaunchTemplate(s.ctx, &ec2.ModifyLaunchTemplateInput{LaunchTemplateId: id, DefaultVersion: new("2")}))
		s.note(client.DeleteLaunchTemplateVersions(s.ctx, &ec2.DeleteLaunchTemplateVersionsInput{LaunchTemplateId: id, Versions: []string{"2"}}))
	}
}

func (s *session) ssm() {
	client := ssm.NewFromConfig(s.cfg)
	s.note(client.PutParameter(s.ctx, &ssm.PutParameterInput{Name: new("/new"), Value: new("größe \"<&>\""), Type: "String"}))
	s.note(client.PutParameter(s.ctx, &ssm.PutParameterInput{Name: new("/new"), Value: new("again")}))
	s.note(client.GetParameters(s.ctx, &ssm.GetParametersInput{Names: []string{"/new", "/gone"}}))
	online, err := client.DescribeInstanceInformation(s.ctx, nil)
	if s.note(online, err); err != nil {
		return
	}
	id := online.InstanceInformationList[0].InstanceId
	sent, err := client.SendCommand(s.ctx, &ssm.SendCommandInput{DocumentName: new("amiroll-probe"), InstanceIds: []string{*id}, Parameters: map[string][]string{"tail": {"true"}}})
	if s.note(sent, err); err == nil {
		s.wait()
		s.note(client.GetCommandInvocation(s.ctx, &ssm.GetCommandInvocationInput{CommandId: sent.Command.CommandId, InstanceId: id, PluginName: new("linux")}))
	}
}

func (s *session) dynamoDB() {
	client, text := dynamodb.NewFromConfig(s.cfg), &items.AttributeValueMemberS{Value: "text"}
	put := &dynamodb.PutItemInput{TableName: new("amiroll"), ConditionExpression: new("attribute_not_exists(pk)"), Item: map[string]items.AttributeValue{
		"pk": text, "sk": text, "n": &items.AttributeValueMemberN{Value: "12"}, "b": &items.AttributeValueMemberB{Value: []byte{0, 255}},
		"m": &items.AttributeValueMemberM{Value: map[string]items.AttributeValue{
			"l": &items.AttributeValueMemberL{Value: []items.AttributeValue{&items.AttributeValueMemberBOOL{}, &items.AttributeValueMemberNULL{Value: true}}},
		}},
	}}
	s.note(client.PutItem(s.ctx, put))
	s.note(client.PutItem(s.ctx, put))
	s.note(client.Query(s.ctx, &dynamodb.QueryInput{
		TableName: put.TableName, KeyConditionExpression: new("pk = :pk"), ExpressionAttributeValues: map[string]items.AttributeValue{":pk": text}, Limit: new(int32(1)),
	}))
}

func (s *session) cloudWatch() {
	client := cloudwatch.NewFromConfig(s.cfg)
	s.note(client.SetAlarmState(s.ctx, &cloudwatch.SetAlarmStateInput{AlarmName: new("web-5xx"), StateValue: "ALARM", StateReason: new("drill")}))
	s.note(client.SetAlarmState(s.ctx, &cloudwatch.SetAlarmStateInput{AlarmName: new("gone"), StateValue: "ALARM", StateReason: new("drill")}))
	s.note(client.DescribeAlarms(s.ctx, &cloudwatch.DescribeAlarmsInput{AlarmNames: []string{"web-5xx"}, MaxRecords: new(int32(100))}))
	s.note(client.DescribeAlarmHistory(s.ctx, &cloudwatch.DescribeAlarmHistoryInput{StartDate: new(time.Date(2027, 1, 4, 0, 0, 0, 0, time.UTC))}))
}

func (s *session) messages() {
	queue, topic := sqs.NewFromConfig(s.cfg), sns.NewFromConfig(s.cfg)
	s.note(queue.SendMessageBatch(s.ctx, &sqs.SendMessageBatchInput{QueueUrl: new("http://127.0.0.1/123456789012/amiroll-gate"), Entries: []queues.SendMessageBatchRequestEntry{
		{Id: new("good"), MessageBody: new("text")}, {Id: new("late"), MessageBody: new("text"), DelaySeconds: 901},
	}}))
	s.note(queue.SendMessage(s.ctx, &sqs.SendMessageInput{QueueUrl: new("http://127.0.0.1/123456789012/gone"), MessageBody: new("text")}))
	for _, value := range []string{"started", ""} {
		s.note(topic.Publish(s.ctx, &sns.PublishInput{TopicArn: new(sim.ARN("sns", "amiroll")), Message: new("text"), MessageAttributes: map[string]topics.MessageAttributeValue{
			"event": {DataType: new("String"), StringValue: &value},
		}}))
	}
}

func (s *session) ecs() {
	client, cluster := ecs.NewFromConfig(s.cfg), new("default")
	s.note(client.ListClusters(s.ctx, &ecs.ListClustersInput{}))
	s.note(client.DescribeClusters(s.ctx, &ecs.DescribeClustersInput{Clusters: []string{*cluster, "gone"}}))
	s.note(client.DescribeCapacityProviders(s.ctx, &ecs.DescribeCapacityProvidersInput{}))
	s.note(client.ListContainerInstances(s.ctx, &ecs.ListContainerInstancesInput{Cluster: new("gone")}))
	hosts, err := client.ListContainerInstances(s.ctx, &ecs.ListContainerInstancesInput{Cluster: cluster})
	if s.note(hosts, err); err == nil {
		s.note(client.DescribeContainerInstances(s.ctx, &ecs.DescribeContainerInstancesInput{Cluster: cluster, ContainerInstances: hosts.ContainerInstanceArns}))
	}
}

func (s *session) lambda() {
	client := lambda.NewFromConfig(s.cfg)
	s.note(client.Invoke(s.ctx, &lambda.InvokeInput{FunctionName: new(sim.ARN("lambda", "function:amiroll-control")), Qualifier: new("read-only"), Payload: []byte(`{"a":1}`)}))
	s.note(client.Invoke(s.ctx, &lambda.InvokeInput{FunctionName: new("amiroll-control"), Payload: []byte(`"fail"`)}))
	s.note(client.Invoke(s.ctx, &lambda.InvokeInput{FunctionName: new("amiroll-control"), InvocationType: "Event"}))
	s.note(client.Invoke(s.ctx, &lambda.InvokeInput{FunctionName: new("gone")}))
	s.note(client.GetAccountSettings(s.ctx, &lambda.GetAccountSettingsInput{}))
	s.note(client.ListEventSourceMappings(s.ctx, &lambda.ListEventSourceMappingsInput{}))
	s.note(client.ListEventSourceMappings(s.ctx, &lambda.ListEventSourceMappingsInput{FunctionName: new("amiroll-control")}))
}

func withHosts(s *scenario.Scenario) *scenario.Scenario {
	s.Groups = map[string]scenario.Group{"hosts": {Instance: scenario.Instance{Image: "ami-0aaaaaaaaaaaaaaaa"}, Provider: &scenario.Provider{}}}
	s.Timeline = nil
	return s
}

// The same calls go to two accounts of one seed: in process, where nothing is serialised, and over HTTP.
func TestTheWireChangesNoAnswerAndNoError(t *testing.T) {
	same := cmp.Options{
		cmpopts.IgnoreTypes(middleware.Metadata{}), cmpopts.EquateEmpty(), cmpopts.EquateApproxTime(2 * time.Millisecond),
		cmp.Exporter(func(reflect.Type) bool { return true }),
	}
	for name, calls := range map[string]func(*session){
		"Auto Scaling": (*session).autoScaling, "CloudFormation": (*session).cloudFormation, "EC2": (*session).ec2, "SSM": (*session).ssm,
		"DynamoDB": (*session).dynamoDB, "CloudWatch": (*session).cloudWatch, "SQS and SNS": (*session).messages, "Lambda": (*session).lambda,
		"ECS": (*session).ecs,
	} {
		t.Run(name, func(t *testing.T) {
			given := func() *scenario.Scenario {
				if name == "ECS" {
					return withHosts(week(t))
				}
				return week(t)
			}
			direct := build(t, given(), account.Options{Control: echo})
			inProcess := session{ctx: t.Context(), cfg: direct.Config(sim.Outsider), wait: func() { direct.RunFor(time.Minute) }}
			served := serve(t, build(t, given(), account.Options{Control: echo}), loopback.Clock{})
			overHTTP := session{ctx: t.Context(), cfg: served.config("anyone"), wait: func() { served.page(t, "POST", "advance?by=1m") }}
			calls(&inProcess)
			calls(&overHTTP)
			if diff := cmp.Diff(inProcess.outcomes, overHTTP.outcomes, same); diff != "" {
				t.Error(diff)
			}
			refused := 0
			for _, each := range inProcess.outcomes {
				if each.Error != "" {
					refused++
				}
			}
			if refused < 1 || refused > 2 {
				t.Errorf("each service has one or two calls that it must refuse, but got %+v", inProcess.outcomes)
			}
		})
	}
}
