package scenarios

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/cloudformation"

	"github.com/amiroll/amiroll/internal/sandbox/sim"
	"github.com/amiroll/amiroll/internal/sandbox/stacks"
)

const (
	nestedStacks = `  Network: {Type: AWS::CloudFormation::Stack, Properties: {TemplateURL: "https://templates.example/network.yaml"}}
  Service:
    Type: AWS::CloudFormation::Stack
    Properties: {TemplateURL: "https://templates.example/service", Parameters: {Name: !GetAtt Network.Outputs.Subnet}}
`
	// exporter is sound, but both of its exports are named after a value that a change set does not know.
	exporter = `
Parameters:
  Name: {Type: String}
  Level: {Type: "AWS::SSM::Parameter::Value<String>", Default: /settings/level}
Resources:
  Queue: {Type: AWS::SQS::Queue, Properties: {DelaySeconds: !Ref Level}}
Outputs:
  First: {Value: !Ref Queue, Export: {Name: !Sub "${Name}-first"}}
  Second: {Value: !Ref Queue, Export: {Name: !Sub "${Name}-second"}}
`
	passesImage = `
Parameters:
  Image: {Type: "AWS::SSM::Parameter::Value<AWS::EC2::Image::Id>", Default: /golden/web}
Resources:
  Cluster:
    Type: AWS::CloudFormation::Stack
    Properties: {TemplateURL: "https://templates.example/cluster", Parameters: {Image: !Ref Image}}
`
	middle = `
Parameters:
  Image: {Type: "AWS::EC2::Image::Id"}
Resources:
  Inner:
    Type: AWS::CloudFormation::Stack
    Properties: {TemplateURL: "https://templates.example/inner", Parameters: {Image: !Ref Image}}
`
	withExporter = `
readings: {nested-outputs-are-always-unknown: true}
parameters: {/settings/level: "1"}
stacks: {web: {nested: {network.yaml: network.yaml, service: exporter}}}`
	groupInChild = "stacks: {web: {template: passes-image, nested: {cluster: id}}}"
)

func init() {
	variants["exporter"], variants["exporter-edited"] = exporter, strings.Replace(exporter, "DelaySeconds", "VisibilityTimeout", 1)
	variants["group-beside-nested"] = plain + nestedStacks
	variants["passes-image"], variants["all-nested"] = passesImage, passesImage+nestedStacks
	variants["middle"], variants["middle-edited"] = middle, middle+"  Topic: {Type: AWS::SNS::Topic}\n"
	variants["id-edited"] = strings.Replace(variants["id"], "m7i.large", "m7i.metal-48xl", 1)
	variants["id-reworded"] = "Description: The shop\n# A note.\n" + strings.Replace(variants["id"], "m7i.large", `"m7i.large"`, 1)
}

// executedWithNested says of each change set that amiroll executed whether it included the nested stacks.
func (w *world) executedWithNested() (included []bool) {
	for _, created := range inputs[*cloudformation.CreateChangeSetInput](w) {
		if len(times(w, func(u stacks.UpdateStarted) bool { return u.ChangeSet == *created.ChangeSetName })) > 0 {
			included = append(included, aws.ToBool(created.IncludeNestedStacks))
		}
	}
	return included
}

func TestANestedStacksReasonIsToldBeforeTheWindow(t *testing.T) {
	w := story(t, withExporter, groupInChild, web("all-nested"))
	w.publish(newImage)
	w.runTo("00:30")
	w.wantPhase("web", blocked, "change-set-failed", "web-Service-", "duplicate Export names")
	w.wantEvents("web", "blocked")
	w.wantNoChangeSetsLeft()
	w.runTo("02:00")
	w.wantPhase("web", blocked, "duplicate Export names")
	w.wantUntouched("web")
}

func TestARootOnlyChangeSetServesWhereNothingNestedMoves(t *testing.T) {
	w := story(t, withExporter, web("group-beside-nested"))
	w.publish(newImage)
	w.runTo("00:50")
	w.wantPhase("web", waiting, "outside-window")
	w.runTo("03:00")
	w.wantCurrent("web", newImage)
	w.publish(badImage)
	w.runTo("10:00")
	w.wantPhase("web", rolledBack, badImage)
	want(w, "all three updates were root-only", slices.Equal(w.executedWithNested(), []bool{false, false, false}), true)
	w.wantNoChangeSetsLeft()
}

func TestARootOnlyChangeSetHidesNoRealFault(t *testing.T) {
	each(t, map[string]struct{ step, says string }{
		"an edit":           {"set_nested_template: {stack: web, name: service, template: exporter-edited}", "Resources.Queue.Properties"},
		"a missing SSM key": {"delete_parameter: {name: /settings/level}", "Unable to fetch parameters [/settings/level]"},
	}, func(t *testing.T, c struct{ step, says string }) {
		w := newWorld(t, withExporter, web("group-beside-nested"))
		w.do("%s", c.step)
		w.publish(newImage)
		for _, clock := range []string{"00:30", "02:00"} {
			w.runTo(clock)
			w.wantPhase("web", blocked, c.says)
		}
		w.wantUntouched("web")
	})
}

func TestAnEditInsideANestedLaunchTemplateIsCaught(t *testing.T) {
	each(t, map[string]string{"by the rehearsal": "00:10", "on the night": "00:59"}, func(t *testing.T, when string) {
		w := newWorld(t, groupInChild)
		w.publish(newImage)
		w.runTo(when)
		w.do("set_nested_template: {stack: web, name: cluster, template: id-edited}")
		w.RunFor(10 * time.Minute)
		w.wantPhase("web", blocked, "Cluster", "Resources.Template.Properties.LaunchTemplateData.InstanceType")
		w.runTo("02:00")
		w.wantUntouched("web")
		w.wantNoChangeSetsLeft()
	})
}

func TestARestoredTemplateEndsTheBlockBeforeTheWindow(t *testing.T) {
	w := story(t, groupInChild)
	w.runTo("04:10")
	w.do("set_nested_template: {stack: web, name: cluster, template: id-edited}")
	w.publish(newImage)
	w.runTo("04:30")
	w.wantPhase("web", blocked, "InstanceType")
	w.do("set_nested_template: {stack: web, name: cluster, template: id-reworded}")
	w.runTo("05:45")
	w.wantPhase("web", waiting, "outside-window")
	w.runTo("09:00")
	w.wantCurrent("web", newImage)
}

func TestARehearsalChangesNothingAndIsNotRepeated(t *testing.T) {
	w := story(t, groupInChild, "{stacks: {web: {parameters: {Image: "+webPin+"}}}, parameters: {"+webPin+": ami-old}}")
	w.runTo("04:10")
	want(w, "change sets while current", w.calls("cloudformation:CreateChangeSet"), 0)
	w.publish(newImage)
	w.runTo("06:55")
	w.wantPhase("web", waiting, "outside-window")
	want(w, "change sets", w.calls("cloudformation:CreateChangeSet"), 1)
	w.wantParameter(webPin, oldImage)
	w.wantUntouched("web")
	w.wantNoChangeSetsLeft()
	w.wantEvents("web")
}

func TestARehearsalFindsAMissingPermission(t *testing.T) {
	w := story(t, groupInChild)
	w.do("deny: {actions: ['cloudformation:CreateChangeSet']}")
	w.publish(newImage)
	w.runTo("00:40")
	w.wantPhase("web", blocked, "missing-permission", "cloudformation:CreateChangeSet")
}

func TestNoRehearsal(t *testing.T) {
	each(t, map[string][]string{"in observe mode": {groupInChild, prod("mode: observe")}, "of a flat stack": {onAlias}}, func(t *testing.T, text []string) {
		w := newWorld(t, text...)
		w.publish(newImage)
		w.runTo("00:55")
		want(w, "change sets", w.calls("cloudformation:CreateChangeSet"), 0)
	})
}

func TestARehearsalIsDeletedWhateverEndsIt(t *testing.T) {
	each(t, map[string]string{
		"observe mode": "set_policy: {name: prod, policy: {mode: observe}}",
		"a pause":      "invoke: {action: pause, all: true, reason: drill}",
		"no policy":    "remove_policy: {name: prod}",
	}, func(t *testing.T, step string) {
		w := newWorld(t, groupInChild, "latencies: {change-set: 3m}")
		w.publish(newImage)
		w.runUntil("a rehearsal", func() bool { return w.calls("cloudformation:CreateChangeSet") > 0 })
		w.do("%s", step)
		w.runTo("00:55")
		want(w, "change sets", w.calls("cloudformation:CreateChangeSet"), 1)
		w.wantNoChangeSetsLeft()
	})
}

// A change set of the root alone would not show the edit, and its update would deploy it.
func TestAnEditIsCaughtEvenWhereNothingNestedMoves(t *testing.T) {
	w := newWorld(t, withExporter, web("group-beside-nested"), "readings: {nested-outputs-are-always-unknown: false}")
	w.do("set_nested_template: {stack: web, name: service, template: exporter-edited}")
	w.publish(newImage)
	w.runTo("02:00")
	w.wantPhase("web", blocked, "Service", "Resources.Queue.Properties")
	w.wantUntouched("web")
}

// What lies below an edit may not be deployed at all, and a failure to read it would hide the reason.
func TestNoTemplateIsComparedBelowAnEdit(t *testing.T) {
	w := newWorld(t, "stacks: {web: {template: passes-image, nested: {cluster: middle, inner: id}}}")
	w.do("set_nested_template: {stack: web, name: cluster, template: middle-edited}")
	w.Gateway.Permit = func(_, _ string, input any) error {
		if read, is := input.(*cloudformation.GetTemplateInput); is && read.ChangeSetName != nil && strings.Contains(aws.ToString(read.StackName), "Inner") {
			return sim.Refuse("ValidationError", "there is no template to show")
		}
		return nil
	}
	w.publish(newImage)
	w.runTo("00:30")
	w.wantPhase("web", blocked, "Cluster", "Resources.Topic")
}
