package stacks_test

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/cloudformation"
	"github.com/aws/aws-sdk-go-v2/service/cloudformation/types"

	"github.com/amiroll/amiroll/internal/sandbox/expect"
	"github.com/amiroll/amiroll/internal/sandbox/sim"
	"github.com/amiroll/amiroll/internal/sandbox/stacks"
)

func TestAnOmittedParameterTakesItsDefaultButTagsAndRoleStay(t *testing.T) {
	a := emptyAccount(t).seed(stacks.Spec{
		Template: webTemplate, Parameters: map[string]string{"Secret": "s3cret"}, Tags: map[string]string{"team": "shop"}, Role: "deployer",
	})
	a.Same(*a.describe().Parameters[2].ParameterValue, "****")
	update := &cloudformation.UpdateStackInput{StackName: web, UsePreviousTemplate: new(true)}
	expect.Must(a.api.UpdateStack(roller, update))
	a.run(time.Hour)
	after := a.ended().After
	a.Same([]any{after.Parameters["Secret"], after.Tags["team"], after.Role}, []any{"unset", "shop", "deployer"})
	a.Refused(expect.ErrorOf(a.api.UpdateStack(roller, update)), "No updates are to be performed")

	update.Tags = []types.Tag{}
	expect.Must(a.api.UpdateStack(roller, update))
	a.run(time.Hour)
	a.Same([]any{len(a.describe().Tags), a.group().Tags["team"]}, []any{0, ""})
}

func TestBadParametersAreRefused(t *testing.T) {
	a := newAccount(t, webTemplate)
	for words, parameter := range map[string]types.Parameter{
		"must match pattern":         {ParameterKey: new("Image"), ParameterValue: new(imageB)},
		"Unable to fetch parameters": {ParameterKey: new("Image"), ParameterValue: new("/missing")},
		"must be a number":           {ParameterKey: new("Size"), ParameterValue: new("four")},
		"do not exist in the":        {ParameterKey: new("Other"), ParameterValue: new("1")},
		"not in the previous":        {ParameterKey: new("Other"), UsePreviousValue: new(true)},
		"and non empty value":        {ParameterKey: new("Size"), ParameterValue: new("4"), UsePreviousValue: new(true)},
	} {
		request := a.request()
		request.Parameters = []types.Parameter{parameter}
		a.Refused(expect.ErrorOf(a.api.CreateChangeSet(roller, request)), words)
	}
	a.Refused(expect.ErrorOf(a.api.DescribeStacks(roller, &cloudformation.DescribeStacksInput{StackName: new("other")})), "does not exist")
}

func TestAStackThatCannotBeSeededSaysWhy(t *testing.T) {
	for words, template := range map[string]string{
		"[Size] must have values": strings.Replace(webTemplate, ", Default: 4", "", 1),
		"Template format error":   "Resources: [",
		"$Latest":                 strings.Replace(webTemplate, "!GetAtt Template.LatestVersionNumber", "$Latest", 1),
		"architecture 'arm64'":    strings.Replace(webTemplate, "t3.small", "t4g.small", 1),
		"Circular dependency":     strings.Replace(webTemplate, "t3.small", "!Ref Group", 1),
		"include itself":          "Resources: {Again: {Type: AWS::CloudFormation::Stack, Properties: {TemplateURL: self}}}",
	} {
		a := emptyAccount(t)
		a.Refused(expect.ErrorOf(a.Seed(stacks.Spec{Name: "web", Template: template, Templates: map[string]string{"self": template}})), words)
	}
}

func TestCapabilitiesMustBeSentAgain(t *testing.T) {
	a := newAccount(t, webTemplate+"  Role: {Type: AWS::IAM::Role, Properties: {RoleName: web}}\nTransform: AWS::Serverless-2016-10-31\n")
	a.Same(a.describe().Capabilities, []types.Capability{"CAPABILITY_NAMED_IAM", "CAPABILITY_AUTO_EXPAND"})
	request := a.request()
	request.Capabilities = []types.Capability{"CAPABILITY_IAM"}
	a.Refused(expect.ErrorOf(a.api.CreateChangeSet(roller, request)), "Requires capabilities : [CAPABILITY_NAMED_IAM]")
	request.Capabilities = []types.Capability{"CAPABILITY_NAMED_IAM"}
	a.Same(len(a.changeSet(request).Changes), 2)
	_, err := a.api.UpdateStack(roller, &cloudformation.UpdateStackInput{StackName: web, UsePreviousTemplate: new(true), Capabilities: request.Capabilities})
	a.Refused(err, "[CAPABILITY_AUTO_EXPAND]")
}

func TestThePreviousTemplateMissesNewValuesUnderATransform(t *testing.T) {
	for transform, readings := range map[string][]string{"AWS::LanguageExtensions": nil, "AWS::Serverless-2016-10-31": {stacks.SAMMissesValues}} {
		template := webTemplate + "Transform: " + transform + "\n"
		a := newAccount(t, template, readings...)
		a.update(time.Hour)
		a.Same([]string{a.Stack("web").Resolved["Image"], a.tally().LaunchImage}, []string{imageB, imageA})
		request := a.request()
		request.UsePreviousTemplate, request.TemplateBody = nil, &template
		a.OK(a.execute(a.changeSet(request).ChangeSetId))
		a.run(time.Hour)
		a.Same(a.tally().LaunchImage, imageB)
	}
}

func TestADynamicReferenceIsReadOnlyWhenItsResourceChanges(t *testing.T) {
	template := strings.Replace(webTemplate, "!Ref Image", `"{{resolve:ssm:/golden/web}}"`, 1)
	a := newAccount(t, template, stacks.ParameterOnlyChangeIsEmpty)
	a.Same(a.changeSet(a.request()).Status, types.ChangeSetStatusFailed)
	a.OK(a.Apply("web", stacks.Change{Template: strings.Replace(template, "t3.small", "t3.large", 1)}))
	a.run(time.Hour)
	a.Same([]any{a.tally().LaunchImage, a.ended().Unread}, []any{imageB, []string{"Image"}})
}

func TestApplyAdoptsTheNewestImageAndUndoesWhatItDidNotConfigure(t *testing.T) {
	a := newAccount(t, webTemplate)
	a.parameters["/pin"] = imageA
	request := a.request()
	request.Parameters[0] = types.Parameter{ParameterKey: new("Image"), ParameterValue: new("/pin")}
	a.OK(a.execute(a.changeSet(request).ChangeSetId))
	a.Refused(a.Apply("web", stacks.Change{}), "UPDATE_IN_PROGRESS")
	a.run(time.Hour)
	a.OK(a.Apply("web", stacks.Change{Parameters: map[string]string{"Size": "5"}}))
	a.run(time.Hour)
	a.Same(a.Stack("web").Parameters, map[string]string{"Image": alias, "Size": "5", "Secret": "s3cret"})
	a.Same([]any{a.ended().By, a.tally().InService}, []any{sim.Outsider, map[string]int{imageA: 4, imageB: 1}})
	a.OK(a.Apply("web", stacks.Change{}))
	a.Same(a.Summaries()[0].Updates, 2)
}

func deny(denied string) func(_, action, _ string) error {
	return func(_, action, _ string) error {
		if action == denied {
			return errors.New("denied")
		}
		return nil
	}
}

func TestOnlyAStackWithNoRoleUsesTheCallersPermissions(t *testing.T) {
	for action, words := range map[string]string{
		"ec2:CreateLaunchTemplateVersion":    "not authorized to perform: ec2:CreateLaunchTemplateVersion",
		"autoscaling:UpdateAutoScalingGroup": "not authorized to perform: autoscaling:UpdateAutoScalingGroup",
		"ec2:RunInstances":                   "not authorized to use launch template",
	} {
		a := newAccount(t, webTemplate, stacks.RollbackRestoresVersion)
		a.world.Authorize = deny(action)
		a.update(time.Hour)
		a.Same([]string{a.status(), a.tally().LaunchImage}, []string{"UPDATE_ROLLBACK_COMPLETE", imageA})
		a.Says(a.ended().Failure, words)

		a = emptyAccount(t).seed(stacks.Spec{Template: webTemplate, Role: "deployer"})
		a.world.Authorize = deny(action)
		a.update(time.Hour)
		a.Same(a.status(), "UPDATE_COMPLETE")
	}
}

func TestWhoResolvesSSMParametersDependsOnTheReading(t *testing.T) {
	for _, role := range []bool{false, true} {
		a := emptyAccount(t).seed(stacks.Spec{Template: webTemplate, Role: "deployer"})
		a.world.Readings[stacks.RoleResolvesParameters], a.world.Authorize = role, deny("ssm:GetParameters")
		a.Same(expect.ErrorOf(a.api.CreateChangeSet(roller, a.request())) == nil, role)
	}
}

func TestADeletedStackTakesItsGroupAlongAndIsFoundOnlyByID(t *testing.T) {
	a := newAccount(t, webTemplate)
	id := a.Stack("web").ID
	a.OK(a.Delete("web"))
	a.run(time.Hour)
	listed := expect.Must(a.api.DescribeStacks(roller, &cloudformation.DescribeStacksInput{})).Stacks
	a.Same([]any{len(listed), len(a.cloud.Groups()), a.Stack("web") == nil, a.Stack(id).Status}, []any{0, 0, true, "DELETE_COMPLETE"})
}

func TestATemplateIsReadBackInASCII(t *testing.T) {
	a := newAccount(t, "\ufeffDescription: café"+webTemplate)
	a.Same(*expect.Must(a.api.GetTemplate(roller, &cloudformation.GetTemplateInput{StackName: web})).TemplateBody, "Description: caf?"+webTemplate)
}
