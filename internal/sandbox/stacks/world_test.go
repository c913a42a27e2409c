package stacks_test

import (
	"context"
	"fmt"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/cloudformation"
	"github.com/aws/aws-sdk-go-v2/service/cloudformation/types"

	"github.com/amiroll/amiroll/internal/sandbox/compute"
	"github.com/amiroll/amiroll/internal/sandbox/expect"
	"github.com/amiroll/amiroll/internal/sandbox/sim"
	"github.com/amiroll/amiroll/internal/sandbox/stacks"
)

const (
	imageA = "ami-0aaaaaaaaaaaaaaaa"
	imageB = "ami-0bbbbbbbbbbbbbbbb"
	alias  = "/golden/web"
)

var (
	roller = sim.As(context.Background(), "roller")
	web    = new("web")
)

// webTemplate ends inside the group's properties, so that tests can add to those, the group or the resources.
const webTemplate = `
Parameters:
  Image: {Type: "AWS::SSM::Parameter::Value<AWS::EC2::Image::Id>", Default: /golden/web, AllowedPattern: "/[a-z/]+"}
  Size: {Type: Number, Default: 4}
  Secret: {Type: String, NoEcho: true, Default: unset}
Resources:
  Template:
    Type: AWS::EC2::LaunchTemplate
    Properties:
      LaunchTemplateData: {ImageId: !Ref Image, InstanceType: t3.small}
  Group:
    Type: AWS::AutoScaling::AutoScalingGroup
    Properties:
      MinSize: !Ref Size
      MaxSize: 40
      LaunchTemplate: {LaunchTemplateId: !Ref Template, Version: !GetAtt Template.LatestVersionNumber}
`

func withPolicy(policy string) string { return webTemplate + "    UpdatePolicy: {" + policy + "}\n" }

type account struct {
	expect.T
	*stacks.Service
	api        *stacks.CloudFormation
	cloud      *compute.Cloud
	world      *sim.World
	parameters map[string]string
	// anyParameter, if set, is the value of every other SSM parameter.
	anyParameter string
	statuses     []string
	changeSets   int
}

// emptyAccount takes every unconfirmed fact as false, but for those named.
func emptyAccount(t *testing.T, readings ...string) *account {
	a := &account{T: expect.T{T: t}, world: sim.New(time.Date(2027, 1, 4, 9, 0, 0, 0, time.UTC), 1), parameters: map[string]string{alias: imageA}}
	for _, name := range stacks.Readings {
		a.world.Readings[name] = false
	}
	for _, name := range readings {
		a.world.Readings[name] = true
	}
	a.world.Bus = func(event sim.Event) {
		if event.Source == "aws.cloudformation" {
			a.statuses = append(a.statuses, event.Detail.(map[string]any)["status-details"].(map[string]any)["status"].(string))
		}
	}
	lookup := func(name string) (string, bool) {
		value, ok := a.parameters[name]
		if !ok {
			return a.anyParameter, a.anyParameter != ""
		}
		return value, true
	}
	a.cloud = compute.New(a.world, lookup)
	a.cloud.AddImage(compute.Image{ID: imageA})
	a.cloud.AddImage(compute.Image{ID: imageB})
	a.Service = stacks.New(a.world, a.cloud, lookup)
	a.api = a.CloudFormation
	return a
}

// newAccount has the stack web in service on image A, and the alias already moved to B.
func newAccount(t *testing.T, template string, readings ...string) *account {
	return emptyAccount(t, readings...).seed(stacks.Spec{Template: template, Parameters: map[string]string{"Secret": "s3cret"}})
}

func (a *account) seed(spec stacks.Spec) *account {
	a.Helper()
	spec.Name = "web"
	a.OK(expect.ErrorOf(a.Seed(spec)))
	a.parameters[alias] = imageB
	return a
}

func (a *account) run(d time.Duration) { a.world.RunUntil(a.world.Now().Add(d)) }

func (a *account) status() string { return a.Stack("web").Status }

func (a *account) group() *compute.Group { return a.cloud.GroupAt("web", "Group") }

func (a *account) tally() compute.Tally { return a.cloud.Tallies()[0] }

func (a *account) ended() stacks.UpdateEnded {
	a.Helper()
	facts := sim.Facts[stacks.UpdateEnded](a.world.Journal)
	if len(facts) == 0 {
		a.Fatalf("no update has ended; the stack is %s", a.status())
	}
	return facts[len(facts)-1]
}

// request asks for a change set that keeps every parameter.
func (a *account) request() *cloudformation.CreateChangeSetInput {
	a.changeSets++
	in := &cloudformation.CreateChangeSetInput{
		StackName: web, ChangeSetName: new(fmt.Sprint("set", a.changeSets)), UsePreviousTemplate: new(true), IncludeNestedStacks: new(true),
	}
	described := a.describe()
	in.Capabilities = described.Capabilities
	for _, p := range described.Parameters {
		in.Parameters = append(in.Parameters, types.Parameter{ParameterKey: p.ParameterKey, UsePreviousValue: new(true)})
	}
	return in
}

func (a *account) describe() types.Stack {
	return expect.Must(a.api.DescribeStacks(roller, &cloudformation.DescribeStacksInput{StackName: web})).Stacks[0]
}

func (a *account) changeSet(in *cloudformation.CreateChangeSetInput) *cloudformation.DescribeChangeSetOutput {
	a.Helper()
	made, err := a.api.CreateChangeSet(roller, in)
	a.OK(err)
	a.run(10 * time.Second)
	return a.read(made.Id)
}

func (a *account) read(id *string) *cloudformation.DescribeChangeSetOutput {
	return expect.Must(a.api.DescribeChangeSet(roller, &cloudformation.DescribeChangeSetInput{ChangeSetName: id}))
}

func (a *account) execute(id *string) error {
	return expect.ErrorOf(a.api.ExecuteChangeSet(roller, &cloudformation.ExecuteChangeSetInput{ChangeSetName: id, DisableRollback: new(false)}))
}

// update takes the alias's image through a change set, and runs on.
func (a *account) update(d time.Duration) {
	a.Helper()
	a.OK(a.execute(a.changeSet(a.request()).ChangeSetId))
	a.run(d)
}

func (a *account) cancel() error {
	return expect.ErrorOf(a.api.CancelUpdateStack(roller, &cloudformation.CancelUpdateStackInput{StackName: web}))
}

// changes words each change on one line, with its details.
func changes(cs *cloudformation.DescribeChangeSetOutput) []string {
	var lines []string
	for _, c := range cs.Changes {
		r := c.ResourceChange
		line := fmt.Sprint(r.Action, " ", *r.LogicalResourceId, " ", r.Replacement)
		for _, d := range r.Details {
			line += fmt.Sprintf(" [%s %s %s %s]", aws.ToString(d.Target.Name), d.Evaluation, d.ChangeSource, aws.ToString(d.CausingEntity))
		}
		lines = append(lines, line)
	}
	return lines
}
