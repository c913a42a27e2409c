package offline

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"go.yaml.in/yaml/v3"

	"github.com/amiroll/amiroll/internal/cli/term"
)

const (
	workersTemplate = "testdata/inspect/workers.yaml"
	rootTemplate    = "testdata/inspect/root.json"
	someImage       = "ami-0bbbbbbbbbbbbbbbb"
)

func runInspect(format term.Format, input string, args ...string) (string, error) {
	var out strings.Builder
	command := inspectCommand(&term.Env{In: strings.NewReader(input), Out: &out, Format: format})
	command.SetOut(io.Discard)
	command.SetErr(io.Discard)
	command.SetArgs(args)
	err := command.Execute()
	return out.String(), err
}

func inspected(t *testing.T, input string, args ...string) inspection {
	t.Helper()
	out, err := runInspect(term.JSON, input, args...)
	var report inspection
	if err != nil || json.Unmarshal([]byte(out), &report) != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	return report
}

// summarise gives each group as "id binding parameter rolled-by", then its problems and risks.
func summarise(report inspection) string {
	var lines []string
	for _, group := range report.Groups {
		parameter := "-"
		if group.Parameter != nil {
			parameter = *group.Parameter
		}
		line := fmt.Sprintf("%s %s %s %s", group.LogicalID, group.Binding, parameter, group.RolledBy)
		for _, finding := range append(group.Problems, group.Risks...) {
			line += " " + finding.Code
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "; ")
}

func TestInspectFollowsParametersRegionAndNestedStacks(t *testing.T) {
	const rest = " rolling-update declared-capacity downtime"
	for want, args := range map[string][]string{
		"Workers ssm-parameter Image" + rest:                                            {workersTemplate},
		"Workers id-parameter Override" + rest:                                          {workersTemplate, "--parameter", "Override=" + someImage, "--parameter", "Subnets=a,b"},
		"Workers ssm-parameter Image" + rest + "; Relays fixed - amiroll fixed-image":   {workersTemplate, "--region", "eu-west-1"},
		"Workers id-parameter Override" + rest + "; Relays fixed - amiroll fixed-image": {workersTemplate, "--region", "eu-west-1", "--policy-parameter", "Override"},
		"":                                      {rootTemplate},
		"Pool/Workers ssm-parameter Key" + rest: {rootTemplate, "--nested", "Pool=" + workersTemplate},
	} {
		if got := summarise(inspected(t, "", args...)); got != want {
			t.Errorf("%v:\ngot  %s\nwant %s", args, got, want)
		}
	}
}

func TestInspectPrintsATableThenEachGroup(t *testing.T) {
	out, err := runInspect(term.Table, "", workersTemplate, "--region", "eu-west-1")
	if err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{
		"Workers  ssm-parameter  Image      rolling-update  declared-capacity, downtime  at risk\n",
		"Relays   fixed          -          amiroll         -                            blocked\n",
		"Workers (line 27)\n  Template takes its AMI from the SSM key in parameter Image (/golden/workers).\n",
		"Image: /amiroll/pins/STACK-NAME/golden.workers\n",
	} {
		if !strings.Contains(out, want) {
			t.Errorf("no %q in:\n%s", want, out)
		}
	}
}

func mergeYAML(into, from *yaml.Node) {
next:
	for i := 0; i < len(from.Content); i += 2 {
		for j := 0; j < len(into.Content); j += 2 {
			if into.Content[j].Value != from.Content[i].Value {
				continue
			}
			if from.Content[i+1].Kind == yaml.MappingNode && into.Content[j+1].Kind == yaml.MappingNode {
				mergeYAML(into.Content[j+1], from.Content[i+1])
			} else {
				into.Content[j+1] = from.Content[i+1]
			}
			continue next
		}
		into.Content = append(into.Content, from.Content[i:i+2]...)
	}
}

func TestInspectsSnippetsSettleWhatTheyAreGivenFor(t *testing.T) {
	text, err := os.ReadFile(workersTemplate)
	var template yaml.Node
	if err != nil || yaml.Unmarshal(text, &template) != nil {
		t.Fatal(err)
	}
	for _, group := range inspected(t, string(text), "-", "--region", "eu-west-1").Groups {
		for _, finding := range append(append(group.Problems, group.Risks...), group.Advice...) {
			var snippet yaml.Node
			if err := yaml.Unmarshal([]byte(finding.Snippet), &snippet); err != nil {
				t.Fatal(finding.Code, err)
			}
			if strings.Contains(finding.Snippet, "Resources:") {
				mergeYAML(template.Content[0], snippet.Content[0])
			}
		}
	}
	edited, _ := yaml.Marshal(&template)
	report := inspected(t, string(edited), "-", "--region", "eu-west-1", "--parameter", "Image=/amiroll/pins/w/a", "--parameter", "AmiAlias=/amiroll/pins/w/b")
	if got, want := summarise(report), "Workers ssm-parameter Image rolling-update; Relays ssm-parameter AmiAlias amiroll"; got != want {
		t.Errorf("got %s", got)
	}
	for _, group := range report.Groups {
		if len(group.Advice) > 0 {
			t.Errorf("still advised: %+v", group.Advice)
		}
	}
}

func TestInspectReadsOtherShapes(t *testing.T) {
	const head = `
Parameters: {Spot: {Type: String}, Image: {Type: AWS::EC2::Image::Id}}
Conditions: {Spot: !Equals [!Ref Spot, "yes"]}
Metadata: {Own: &own {LaunchTemplateId: !Ref T, Version: !GetAtt T.LatestVersionNumber}}
Resources:
  T: {Type: AWS::EC2::LaunchTemplate, Properties: {LaunchTemplateData: {ImageId: %s}}}
  G: {Type: AWS::AutoScaling::AutoScalingGroup, Properties: {%s}}`
	for _, c := range [][3]string{
		{"!Sub 'resolve:ssm:/golden/${Spot}'", "LaunchTemplate: *own", "G launch-time - amiroll"},
		{"!If [Spot, !Ref Image, " + someImage + "]", "LaunchTemplate: *own", "G unknown - amiroll untraceable-image"},
		{"!Ref Image", "LaunchTemplate: {LaunchTemplateId: !ImportValue shared, Version: 1}", "G unknown - amiroll untraceable-image"},
		{"!Ref Image", "LaunchTemplate: {LaunchTemplateId: !Ref T, Version: 1}", "G id-parameter Image amiroll version-not-followed"},
		{"!Ref Image", "InstanceId: i-1", "G unknown - amiroll untraceable-image"},
		{"!Ref Image", `LaunchTemplate: !If [Spot, !Ref "AWS::NoValue", *own],
      MixedInstancesPolicy: !If [Spot, {LaunchTemplate: {LaunchTemplateSpecification: *own}}, !Ref "AWS::NoValue"]`, "G id-parameter Image amiroll"},
	} {
		if got := summarise(inspected(t, fmt.Sprintf(head, c[0], c[1]), "-")); got != c[2] {
			t.Errorf("%s, %s: got %s", c[0], c[1], got)
		}
	}
}

func TestInspectSaysWhatIsWrongWithItsInput(t *testing.T) {
	for want, args := range map[string][]string{
		"takes one template":        {},
		"cannot read":               {"testdata/inspect/missing.yaml"},
		"line 2: not valid YAML":    {"-"},
		"NAME=VALUE":                {workersTemplate, "--parameter", "Image"},
		"did you mean Image?":       {workersTemplate, "--parameter", "image=/a"},
		"must be one of test, prod": {workersTemplate, "--parameter", "Stage=live"},
		"is not a region":           {workersTemplate, "--region", "Ireland"},
		"no such nested stack":      {rootTemplate, "--nested", "Other=" + workersTemplate},
	} {
		if out, err := runInspect(term.Table, "Resources:\n\tA: b", args...); err == nil || !strings.Contains(err.Error(), want) || out != "" {
			t.Errorf("%v: got %v, want %q", args, err, want)
		}
	}
}

func TestInspectKeepsATemplatesTextFromSteeringTheTerminal(t *testing.T) {
	out, err := runInspect(term.Table, `{"Resources": {"G\u001b[2J": {"Type": "AWS::AutoScaling::AutoScalingGroup"}}}`, "-")
	if err != nil || strings.Contains(out, "\x1b") || !strings.Contains(out, `G\x1b[2J`) {
		t.Errorf("%v\n%q", err, out)
	}
}

func TestInspectUnderstandsPublicTemplates(t *testing.T) {
	const folder = "../../../../shared/templates"
	if _, err := os.Stat(folder); err != nil {
		t.Skip("no folder of public templates beside the repository")
	}
	for command, want := range map[string]string{
		"aws-multiaz-ssm.json":                                        "ssm-parameter rolling-update",
		"aws-rolling-mappings.yaml":                                   "fixed rolling-update",
		"bastion-dynamic-ref.yaml":                                    "dynamic-reference replacing-update",
		"bastion-dynamic-ref.yaml --policy-parameter OSImageOverride": "id-parameter replacing-update",
		"bottlerocket-plain-id-mixed.yaml":                            "id-parameter amiroll",
		"buildkite-elastic-ci.yaml --parameter ImageId=" + someImage:  "id-parameter replacing-update",
		"buildkite-elastic-ci.yaml --parameter ImageIdParameter=/a":   "unknown replacing-update",
		"buildkite-elastic-ci.yaml --parameter ImageIdParameter=/a --nested ImageIdParameterStack=@buildkite-ssm-ami-child.yaml": "ssm-parameter replacing-update",
		"buildkite-ssm-ami-child.yaml":                                 "",
		"cdk-instance-refresh-policy.json":                             "ssm-parameter stack-refresh",
		"ecs-refarch-cluster.yaml":                                     "ssm-parameter rolling-update",
		"ecs-refarch-root.yaml --nested ECS=@ecs-refarch-cluster.yaml": "ssm-parameter rolling-update",
		"eks-nodegroup.yaml":                                           "ssm-parameter rolling-update",
		"eks-nodegroup.yaml --parameter NodeImageId=" + someImage:      "id-parameter rolling-update",
		"sam-lifecycle-hook-linux.yaml":                                "ssm-parameter amiroll",
	} {
		args := strings.Fields(strings.ReplaceAll("@"+command, "@", folder+string(filepath.Separator)))
		report, got := inspected(t, "", args...), ""
		for _, group := range report.Groups {
			got += fmt.Sprint(group.Binding, " ", group.RolledBy)
		}
		if diff := cmp.Diff(want, got); diff != "" || len(report.Problems) > 0 {
			t.Errorf("%s: %s %v", command, diff, report.Problems)
		}
	}
}
