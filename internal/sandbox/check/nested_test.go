package check

import (
	"strings"
	"testing"
	"time"

	"github.com/amiroll/amiroll/internal/sandbox/account"
	"github.com/amiroll/amiroll/internal/sandbox/scenario"
)

const (
	rootTemplate = `
Parameters: {Note: {Type: String, Default: first}}
Resources:
  Child: {Type: AWS::CloudFormation::Stack, Properties: {TemplateURL: "https://templates.example/child"}}
  Queue: {Type: AWS::SQS::Queue, Properties: {QueueName: !Ref Note}}`
	childTemplate = `
Resources:
  Template: {Type: AWS::EC2::LaunchTemplate, Properties: {LaunchTemplateData: {ImageId: ami-0000000a, InstanceType: t3.small}}}
  Group:
    Type: AWS::AutoScaling::AutoScalingGroup
    Properties:
      MinSize: "0"
      MaxSize: "1"
      AvailabilityZones: [us-east-1a]
      LaunchTemplate: {LaunchTemplateId: !Ref Template, Version: !GetAtt Template.LatestVersionNumber}`
	editedScenario = `
start: 2027-01-04T09:00:00Z
run_for: 3h
images: {ami-0000000a: {}}
stacks: {web: {template: root, nested: {child: child}}}
timeline:
  - {after: 10m, set_nested_template: {stack: web, name: child, template: edited}}
`
)

func TestAnEditedNestedTemplateIsACauseOnlyWhileItIsNotDeployed(t *testing.T) {
	const deploy, restore = "update_stack: {name: web, parameters: {Note: second}}", "set_nested_template: {stack: web, name: child, template: child}"
	for name, c := range map[string]struct {
		steps  []string
		stands bool
	}{
		"left as it is":                {nil, true},
		"restored":                     {[]string{restore}, false},
		"deployed":                     {[]string{deploy}, false},
		"deployed, and then restored":  {[]string{deploy, restore}, true},
		"in a stack that has now gone": {[]string{"delete_stack: {name: web}"}, false},
	} {
		t.Run(name, func(t *testing.T) {
			text := editedScenario
			for i, step := range c.steps {
				text += "  - {after: " + (time.Duration(i+1) * 30 * time.Minute).String() + ", " + step + "}\n"
			}
			parsed, err := scenario.Parse([]byte(text), scenario.Files(map[string]string{
				"root": rootTemplate, "child": childTemplate, "edited": strings.Replace(childTemplate, "t3.small", "t3.large", 1),
			}))
			if err != nil {
				t.Fatal(err)
			}
			a, err := account.New(parsed, account.Options{})
			if err != nil {
				t.Fatal(err)
			}
			defer a.Close()
			r := newReplay(a, func(any) {})
			a.RunFor(2 * time.Hour)
			for _, entry := range a.World.Journal {
				r.take(entry)
			}
			if stands := r.workloads["web"].had(a.World.Now(), a.World.Now(), nil, hindered); stands != c.stands {
				t.Errorf("it is still a cause: %t, want %t", stands, c.stands)
			}
		})
	}
}
