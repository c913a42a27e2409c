package stacks_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/cloudformation"
	"github.com/aws/aws-sdk-go-v2/service/cloudformation/types"

	"github.com/amiroll/amiroll/internal/sandbox/expect"
	"github.com/amiroll/amiroll/internal/sandbox/sim"
	"github.com/amiroll/amiroll/internal/sandbox/stacks"
)

func TestAChangeSetIsMadeLateAndFreezesSSMValues(t *testing.T) {
	a := newAccount(t, webTemplate)
	request := a.request()
	id := expect.Must(a.api.CreateChangeSet(roller, request)).Id
	a.Refused(expect.ErrorOf(a.api.CreateChangeSet(roller, request)), "AlreadyExistsException")
	a.Refused(a.execute(id), "InvalidChangeSetStatus")
	a.parameters[alias] = "ami-0cccccccccccccccc"
	a.run(time.Minute)
	a.Same(*a.read(id).Parameters[0].ResolvedValue, imageB)
	a.Same(changes(a.read(id)), []string{
		"Modify Group Conditional [LaunchTemplate Dynamic ResourceAttribute Template.LatestVersionNumber]",
		"Modify Template False [LaunchTemplateData Static DirectModification ]",
	})
	a.OK(a.execute(id))
	a.run(time.Hour)
	a.Same(a.statuses, []string{"UPDATE_IN_PROGRESS", "UPDATE_COMPLETE_CLEANUP_IN_PROGRESS", "UPDATE_COMPLETE"})
	a.Same([]any{a.tally().LaunchImage, a.tally().InService}, []any{imageB, map[string]int{imageA: 4}})
	a.Same(a.ended().Changed[0].Differences, []stacks.Difference{{Property: "LaunchTemplateData.ImageId", Before: imageA, After: imageB}})
	a.Same(a.Summaries(), []stacks.Summary{
		{Name: "web", Status: "UPDATE_COMPLETE", Updates: 1, Parameters: map[string]string{"Image": alias, "Size": "4", "Secret": "s3cret"}},
	})
}

func TestAnEmptyChangeSetFailsAndCanBeDeleted(t *testing.T) {
	a := newAccount(t, webTemplate)
	a.parameters[alias] = imageA
	cs := a.changeSet(a.request())
	a.Same(cs.Status, types.ChangeSetStatusFailed)
	a.Says(*cs.StatusReason, "didn't contain changes")
	remove := &cloudformation.DeleteChangeSetInput{StackName: web, ChangeSetName: cs.ChangeSetName}
	expect.Must(a.api.DeleteChangeSet(roller, remove))
	a.OK(expect.ErrorOf(a.api.DeleteChangeSet(roller, remove)))
	a.Refused(expect.ErrorOf(a.api.DescribeChangeSet(roller, &cloudformation.DescribeChangeSetInput{ChangeSetName: cs.ChangeSetId})), "ChangeSetNotFound")
}

func TestOnlyItsIDFindsAnExecutedChangeSet(t *testing.T) {
	a := newAccount(t, webTemplate)
	cs := a.changeSet(a.request())
	a.OK(a.execute(cs.ChangeSetId))
	a.run(time.Hour)
	a.Same(a.read(cs.ChangeSetId).ExecutionStatus, types.ExecutionStatusExecuteComplete)
	a.Refused(expect.ErrorOf(a.api.DescribeChangeSet(roller, &cloudformation.DescribeChangeSetInput{StackName: web, ChangeSetName: cs.ChangeSetName})), "ChangeSetNotFound")
}

func TestAnEditBesideAChangedParameterShowsOnlyAsDynamic(t *testing.T) {
	a := newAccount(t, webTemplate)
	a.parameters["/pin"] = imageB
	request := a.request()
	request.UsePreviousTemplate, request.TemplateBody = nil, new(strings.Replace(webTemplate, "t3.small", "t3.large", 1))
	request.Parameters[0] = types.Parameter{ParameterKey: new("Image"), ParameterValue: new("/pin")}
	a.Same(changes(a.changeSet(request))[1], "Modify Template False [LaunchTemplateData Dynamic DirectModification ] [LaunchTemplateData Static ParameterReference Image]")
}

func TestWhatIsReplacedAlongWithAGroup(t *testing.T) {
	a := newAccount(t, withPolicy("AutoScalingReplacingUpdate: {WillReplace: true}")+`
  Policy: {Type: AWS::IAM::Policy, Properties: {PolicyName: !Ref Group}}
  Provider: {Type: AWS::ECS::CapacityProvider, Properties: {AutoScalingGroupProvider: {AutoScalingGroupArn: !Ref Group}}}
  Server: {Type: AWS::EC2::Instance, Properties: {ImageId: !Ref Image}}
  Topic: {Type: AWS::SNS::Topic, Properties: {DisplayName: !GetAtt Server.PrivateIp}}
`)
	listed := changes(a.changeSet(a.request()))
	a.Same([]string{listed[1], listed[2], listed[5]}, []string{
		"Modify Policy False [PolicyName Dynamic ResourceReference Group]",
		"Modify Provider Conditional [AutoScalingGroupProvider Dynamic ResourceReference Group]",
		"Modify Topic False [DisplayName Static ResourceAttribute Server.PrivateIp]",
	})
	before := a.Stack("web").PhysicalID("Provider")
	a.update(time.Hour)
	a.Same([]any{a.status(), a.Stack("web").PhysicalID("Provider") == before}, []any{"UPDATE_COMPLETE", false})
}

func TestANewKeyWithTheSameValueIsEmptyUnderOneReading(t *testing.T) {
	for _, empty := range []bool{false, true} {
		a := newAccount(t, webTemplate)
		a.world.Readings[stacks.ParameterOnlyChangeIsEmpty], a.parameters["/pin"] = empty, imageA
		request := a.request()
		request.Parameters[0] = types.Parameter{ParameterKey: new("Image"), ParameterValue: new("/pin")}
		a.Same(a.changeSet(request).Status == types.ChangeSetStatusFailed, empty)
	}
}

func TestExecutingDeletesOthersChangeSetsAndADirectUpdateMakesThemObsolete(t *testing.T) {
	a := newAccount(t, webTemplate)
	a.OK(a.Propose("web", "theirs", map[string]string{"Size": "5"}))
	a.update(time.Minute)
	a.Same(sim.Facts[stacks.ChangeSetDeleted](a.world.Journal), []stacks.ChangeSetDeleted{
		{Stack: "web", Name: "theirs", By: "roller", Owner: sim.Outsider, ByExecution: true, Usable: true},
	})
	a.Same(len(expect.Must(a.api.ListChangeSets(roller, &cloudformation.ListChangeSetsInput{StackName: web})).Summaries), 0)

	a.parameters[alias] = imageA
	id := a.changeSet(a.request()).ChangeSetId
	a.OK(a.Apply("web", stacks.Change{Parameters: map[string]string{"Size": "5"}}))
	a.run(time.Hour)
	a.Refused(a.execute(id), "OBSOLETE")
}

func TestATokenIsStampedOnEventsAndNeverActsTwice(t *testing.T) {
	for _, succeeds := range []bool{false, true} {
		a := newAccount(t, webTemplate)
		a.world.Readings[stacks.TokenReplaySucceeds] = succeeds
		execute := &cloudformation.ExecuteChangeSetInput{ChangeSetName: a.changeSet(a.request()).ChangeSetId, ClientRequestToken: new("once")}
		expect.Must(a.api.ExecuteChangeSet(roller, execute))
		a.Same(expect.ErrorOf(a.api.ExecuteChangeSet(roller, execute)) == nil, succeeds)
		a.Refused(expect.ErrorOf(a.api.CreateChangeSet(roller, a.request())), "is in UPDATE_IN_PROGRESS state and can not be updated")
		a.run(time.Hour)
		newest := expect.Must(a.api.DescribeStackEvents(roller, &cloudformation.DescribeStackEventsInput{StackName: web})).StackEvents[0]
		a.Same([]any{*newest.ClientRequestToken, string(newest.ResourceStatus), a.Summaries()[0].Updates}, []any{"once", "UPDATE_COMPLETE", 1})
	}
}

func TestResourcesThatAreNotModelledShowInPagedChanges(t *testing.T) {
	var extra strings.Builder
	for n := range 110 {
		fmt.Fprintf(&extra, "  Server%03d: {Type: AWS::EC2::Instance, Properties: {ImageId: !Ref Image}}\n", n)
	}
	extra.WriteString("  Alarm: {Type: AWS::CloudWatch::Alarm, Properties: {Dimensions: [{Value: !Ref Group}]}}\n")
	extra.WriteString("  Quiet: {Type: AWS::SNS::Topic}\n")
	a := newAccount(t, webTemplate+extra.String())
	first := a.changeSet(a.request())
	a.Same(changes(first)[0], "Modify Alarm False [Dimensions Dynamic ResourceReference Group]")
	a.Says(changes(first)[1], "Modify Group Conditional")
	a.Says(changes(first)[2], "Modify Server000 True")
	rest := expect.Must(a.api.DescribeChangeSet(roller, &cloudformation.DescribeChangeSetInput{ChangeSetName: first.ChangeSetId, NextToken: first.NextToken}))
	a.Same([]int{len(first.Changes), len(rest.Changes)}, []int{100, 13})
	a.Same(expect.Must(a.api.ListStackResources(roller, &cloudformation.ListStackResourcesInput{StackName: web})).NextToken != nil, true)
	a.Same(expect.Must(a.api.DescribeStackEvents(roller, &cloudformation.DescribeStackEventsInput{StackName: web})).NextToken != nil, true)
}

const rootTemplate = `
Resources:
  Network: {Type: AWS::CloudFormation::Stack, Properties: {TemplateURL: "https://example.com/network.yaml"}}
  Cluster:
    Type: AWS::CloudFormation::Stack
    Properties:
      TemplateURL: https://example.com/v1/cluster.yaml
      Parameters: {Size: 2, Secret: !GetAtt Network.Outputs.Key}
`

func nestedAccount(t *testing.T, cluster string, readings ...string) *account {
	return emptyAccount(t, readings...).seed(stacks.Spec{
		Template: rootTemplate, Tags: map[string]string{"team": "shop"}, Templates: map[string]string{"cluster.yaml": cluster},
	})
}

func TestANestedStackReadsItsOwnAliasAndIsFrozenInItsChangeSet(t *testing.T) {
	a := nestedAccount(t, webTemplate, stacks.NestedOutputsAlwaysUnknown)
	a.Same([]string{a.group().Path, a.group().Tags["team"]}, []string{"Cluster/Group", "shop"})
	root := a.changeSet(a.request())
	a.Same(changes(root), []string{
		"Modify Cluster False [Parameters Dynamic ResourceAttribute Network.Outputs.Key] [ Dynamic Automatic ]",
		"Modify Network False [ Dynamic Automatic ]",
	})
	child := a.read(root.Changes[0].ResourceChange.ChangeSetId)
	a.Same([]any{*child.RootChangeSetId, *child.Parameters[0].ResolvedValue, len(child.Changes)}, []any{*root.ChangeSetId, imageB, 2})
	a.Refused(a.execute(child.ChangeSetId), "InvalidChangeSetStatus")

	a.parameters[alias] = imageA
	a.OK(a.execute(root.ChangeSetId))
	a.run(time.Hour)
	a.Same([]string{a.tally().LaunchImage, a.ended().After.Resolved["Cluster/Image"]}, []string{imageB, imageB})
	for _, st := range a.Stacks() {
		a.Same(st.Status, "UPDATE_COMPLETE")
	}
}

func TestWithoutIncludeNestedStacksTheChildIsNeitherShownNorFrozen(t *testing.T) {
	a := nestedAccount(t, webTemplate)
	request := a.request()
	request.IncludeNestedStacks = nil
	root := a.changeSet(request)
	a.Same(root.Changes[0].ResourceChange.ChangeSetId == nil, true)
	a.parameters[alias] = imageA
	a.OK(a.execute(root.ChangeSetId))
	a.run(time.Hour)
	a.Same(a.tally().LaunchImage, imageA)
}

func TestAStaleReadMissesANewChangeSetAndANewStatus(t *testing.T) {
	a := newAccount(t, webTemplate)
	id := expect.Must(a.api.CreateChangeSet(roller, a.request())).Id
	a.world.StaleReads = 1
	a.Refused(expect.ErrorOf(a.api.DescribeChangeSet(roller, &cloudformation.DescribeChangeSetInput{ChangeSetName: id})), "ChangeSetNotFound")
	a.run(time.Minute)
	a.OK(a.execute(id))
	a.Same([]any{a.describe().StackStatus, *a.describe().Parameters[0].ResolvedValue}, []any{types.StackStatusCreateComplete, imageA})
	a.run(4 * time.Second)
	a.Same(a.describe().StackStatus, types.StackStatusUpdateInProgress)
}
