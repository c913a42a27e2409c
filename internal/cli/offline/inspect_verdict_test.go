package offline

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"
	"pgregory.net/rapid"

	"github.com/amiroll/amiroll/internal/api"
	"github.com/amiroll/amiroll/internal/cli/term"
	"github.com/amiroll/amiroll/internal/readiness"
	"github.com/amiroll/amiroll/internal/rollout"
	"github.com/amiroll/amiroll/internal/sandbox"
	"github.com/amiroll/amiroll/internal/sandbox/account"
	"github.com/amiroll/amiroll/internal/sandbox/scenario"
)

// shape is a template of one group. Each text is YAML, and what is empty takes the usual.
type shape struct {
	Min, Max                    int
	Parameter, Image, Data      string
	Group, UpdatePolicy, Beside string
	// Configuration holds the properties of a launch configuration to use in place of the launch template.
	Configuration string
}

const (
	rollsOneByOne = "AutoScalingRollingUpdate: {MaxBatchSize: 1}"
	replaces      = "AutoScalingReplacingUpdate: {WillReplace: true}"
	desiredParam  = "DesiredCapacity: !Ref Desired"
	attachesDisk  = `UserData: !Base64 "#!/bin/sh -e\naws ec2 attach-volume --volume-id vol-0123456789abcdef0 --instance-id $SELF --device /dev/sdf"`
	balanced      = "TargetGroupARNs: [arn:aws:elasticloadbalancing:us-east-1:123456789012:targetgroup/shop/0123456789abcdef]"
	awaitsHealth  = `UserData: !Base64 "#!/bin/sh -e\naws elbv2 wait target-in-service --target-group-arn $TARGETS\ncfn-signal -e 0 --stack web --resource Group"`
	launchHook    = "Hook: {Type: AWS::AutoScaling::LifecycleHook, Properties: {AutoScalingGroupName: !Ref Group, LifecycleTransition: 'autoscaling:EC2_INSTANCE_LAUNCHING'}}"
	protectsNew   = "NewInstancesProtectedFromScaleIn: true"
	provider      = "Provider: {Type: AWS::ECS::CapacityProvider, Properties: {AutoScalingGroupProvider: {AutoScalingGroupArn: !Ref Group, ManagedDraining: %s}}}"
	nightly       = "Night: {Type: AWS::AutoScaling::ScheduledAction, Properties: {AutoScalingGroupName: !Ref Group, MinSize: 0}}"
)

func (s shape) String() string {
	or := func(text, usual string) string {
		if text == "" {
			return usual
		}
		return text
	}
	data := "ImageId: " + or(s.Image, "!Ref Image") + ", InstanceType: m7i.large, " + or(s.Data, "KeyName: shop")
	source := "{Type: AWS::EC2::LaunchTemplate, Properties: {LaunchTemplateData: {" + data + "}}}"
	launch := "LaunchTemplate: {LaunchTemplateId: !Ref Source, Version: !GetAtt Source.LatestVersionNumber}"
	if s.Configuration != "" {
		source, launch = "{Type: AWS::AutoScaling::LaunchConfiguration, Properties: {"+data+", "+s.Configuration+"}}", "LaunchConfigurationName: !Ref Source"
	}
	return fmt.Sprintf(`Parameters:
  Image: {Type: "AWS::SSM::Parameter::Value<AWS::EC2::Image::Id>", Default: /golden/web}
  Desired: {Type: Number, Default: %d}
  %s
Conditions:
  Overridden: !Not [!Equals [!Ref Override, ""]]
Resources:
  Source: %s
  Group:
    Type: AWS::AutoScaling::AutoScalingGroup
    UpdatePolicy: {%s}
    Properties: {MinSize: %d, MaxSize: %d, AvailabilityZones: [us-east-1a], %s, %s}
  %s
`, s.Min, or(s.Parameter, `Override: {Type: String, Default: ""}`), source, s.UpdatePolicy, s.Min, s.Max, launch, s.Group, s.Beside)
}

func codesOf(report inspection) []string {
	var codes []string
	for _, group := range report.Groups {
		for _, finding := range slices.Concat(group.Problems, group.Risks) {
			codes = append(codes, finding.Code)
		}
	}
	for _, problem := range report.Problems {
		codes = append(codes, problem.Code)
	}
	return codes
}

func TestInspectGivesAVerdictThatHoldsAtEverySize(t *testing.T) {
	const (
		listed      = `Override: {Type: String, Default: ami-0aaaaaaaaaaaaaaaa, `
		secondImage = "Override: {Type: String, Default: ''}\n  Second: {Type: 'AWS::SSM::Parameter::Value<AWS::EC2::Image::Id>', Default: "
		bastion     = "Bastion: {Type: AWS::EC2::Instance, Properties: {ImageId: !Ref Second}}"
	)
	for name, c := range map[string]struct {
		shape shape
		want  string
	}{
		"plain":                       {shape{Min: 2, Max: 9}, `ready {}`},
		"a size that cannot change":   {shape{Min: 2, Max: 2, Group: "DesiredCapacity: 2"}, `ready {}`},
		"a literal size":              {shape{Min: 2, Max: 9, Group: "DesiredCapacity: 2"}, `edit {} declared-capacity`},
		"a size parameter":            {shape{Min: 2, Max: 9, Group: desiredParam}, `setting {"keep_capacity":true} declared-capacity`},
		"the same, replaced":          {shape{Min: 2, Max: 9, Group: desiredParam, UpdatePolicy: replaces}, `setting {"keep_capacity":true} declared-capacity`},
		"a size parameter with a cap": {shape{Min: 2, Max: 9, Parameter: "Override: {Type: String, Default: ''}\n  Capped: {Type: Number, Default: 2, MaxValue: 5}", Group: "DesiredCapacity: !Ref Capped"}, `edit {"keep_capacity":true} declared-capacity`},
		"a hidden size":               {shape{Min: 2, Max: 9, Parameter: "Override: {Type: String, Default: ''}\n  Hidden: {Type: Number, Default: 2, NoEcho: true}", Group: "DesiredCapacity: !Ref Hidden"}, `edit {} declared-capacity`},
		"a size with no value yet":    {shape{Min: 2, Max: 9, Parameter: "Override: {Type: String, Default: ''}\n  Later: {Type: Number}", Group: "DesiredCapacity: !Ref Later"}, `setting {"keep_capacity":true} declared-capacity`},
		"a scheduled minimum":         {shape{Min: 2, Max: 9, Beside: nightly}, `edit {"keep_capacity":true} declared-capacity`},
		"one, rolled":                 {shape{Min: 1, Max: 1, UpdatePolicy: rollsOneByOne}, `setting {"accept":["downtime"]} downtime`},
		"three that may become one":   {shape{Min: 1, Max: 3, Group: "DesiredCapacity: 3", UpdatePolicy: rollsOneByOne}, `edit {} declared-capacity downtime`},
		"a large batch":               {shape{Min: 1, Max: 9, UpdatePolicy: "AutoScalingRollingUpdate: {MinInstancesInService: 1, MaxBatchSize: 4}"}, `edit {} downtime`},
		"the same, drained by ECS":    {shape{Min: 1, Max: 9, UpdatePolicy: "AutoScalingRollingUpdate: {MinInstancesInService: 1, MaxBatchSize: 4}", Beside: fmt.Sprintf(provider, "ENABLED")}, `ready {}`},
		"balanced and rolled":         {shape{Min: 3, Max: 9, Group: balanced, UpdatePolicy: rollsOneByOne}, `ready {}`},
		"the same, with a hook":       {shape{Min: 3, Max: 9, Group: balanced, UpdatePolicy: rollsOneByOne, Beside: launchHook}, `edit {} stack-outruns-health`},
		"balanced and replaced":       {shape{Min: 3, Max: 3, Group: balanced, UpdatePolicy: replaces}, `setting {"refresh":{"monitoring_time":"20m"}} stack-outruns-health`},
		"the same, slow to serve":     {shape{Min: 3, Max: 3, Group: balanced + ", HealthCheckGracePeriod: 1200", UpdatePolicy: replaces}, `setting {"refresh":{"monitoring_time":"35m"}} stack-outruns-health`},
		"a hook and no balancer":      {shape{Min: 3, Max: 9, UpdatePolicy: rollsOneByOne, Beside: launchHook}, `ready {}`},
		"a signal that is ignored":    {shape{Min: 3, Max: 9, Group: balanced, UpdatePolicy: rollsOneByOne, Data: awaitsHealth}, `edit {} stack-outruns-health`},
		"a signal that is awaited":    {shape{Min: 3, Max: 9, Group: balanced, UpdatePolicy: "AutoScalingRollingUpdate: {WaitOnResourceSignals: true}", Data: awaitsHealth}, `ready {}`},
		"one with a volume":           {shape{Min: 1, Max: 1, Data: attachesDisk}, `setting {"refresh":{"strategy":"terminate-first"}} cannot-overlap`},
		"a volume, replaced":          {shape{Min: 1, Max: 1, Data: attachesDisk, UpdatePolicy: replaces}, `edit {"refresh":{"strategy":"terminate-first"}} cannot-overlap`},
		"protected":                   {shape{Min: 0, Max: 9, Group: protectsNew}, `setting {"refresh":{"protected":"refresh"}} instances-kept`},
		"an operator":                 {shape{Min: 2, Max: 9, Group: "Operator: {Principal: batch.amazonaws.com}"}, `edit {} operator-managed`},
		"an override parameter":       {shape{Min: 2, Max: 9, Image: "!If [Overridden, !Ref Override, ami-0aaaaaaaaaaaaaaaa]"}, `setting {"parameter":"Override"} fixed-image`},
		"listed images":               {shape{Min: 2, Max: 9, Image: "!Ref Override", Parameter: listed + "AllowedValues: [ami-0aaaaaaaaaaaaaaaa]}"}, `edit {} parameter-constraint`},
		"a pattern for any image":     {shape{Min: 2, Max: 9, Image: "!Ref Override", Parameter: listed + "AllowedPattern: 'ami-[0-9a-f]+'}"}, `ready {}`},
		"a bastion on the same alias": {shape{Min: 2, Max: 9, Parameter: secondImage + "/golden/web}", Beside: bastion}, `edit {} parameter-moved`},
		"a bastion on another":        {shape{Min: 2, Max: 9, Parameter: secondImage + "/golden/bastion}", Beside: bastion}, `ready {}`},
		"a log group's ARN":           {shape{Min: 2, Max: 9, Data: "KeyName: !GetAtt Logs.Arn", Beside: "Logs: {Type: AWS::Logs::LogGroup}"}, `ready {}`},
		"a secret's ARN":              {shape{Min: 2, Max: 9, Data: "KeyName: !GetAtt Key.Id", Beside: "Key: {Type: AWS::SecretsManager::Secret}"}, `edit {} unreadable-attribute`},
		"accents":                     {shape{Min: 2, Max: 9, Data: "KeyName: clé"}, `ready {}`},
		"accents, sent again":         {shape{Min: 2, Max: 9, Data: "KeyName: clé", Beside: "\nTransform: AWS::LanguageExtensions"}, `edit {} not-ascii`},
		"user data that is not run":   {shape{Min: 2, Max: 9, Data: `UserData: !Base64 "yum -y update"`}, `edit {}`},
		"all at once": {
			shape{Min: 2, Max: 9, Image: "ami-0aaaaaaaaaaaaaaaa", Configuration: "LaunchConfigurationName: web", Group: protectsNew + ", DesiredCapacity: 2", UpdatePolicy: replaces, Beside: fmt.Sprintf(provider, "DISABLED")},
			`edit {"refresh":{"protected":"refresh"}} fixed-image named-configuration replaced-provider instances-kept undrained-nodes declared-capacity`,
		},
	} {
		report := inspected(t, c.shape.String(), "-")
		settings, _ := json.Marshal(report.Policy)
		if got := strings.Join(append([]string{string(report.Verdict), string(settings)}, codesOf(report)...), " "); got != c.want {
			t.Errorf("%s:\ngot  %s\nwant %s", name, got, c.want)
		}
	}
}

func TestAServiceRoleReadsAnyAttribute(t *testing.T) {
	template := shape{Min: 2, Max: 9, Data: "KeyName: !GetAtt Key.Id", Beside: "Key: {Type: AWS::SecretsManager::Secret}"}
	if report := inspected(t, template.String(), "-", "--service-role"); report.Verdict != readiness.Ready {
		t.Errorf("the verdict is %s, for %v", report.Verdict, codesOf(report))
	}
}

func TestInspectNotesWhatDoesNotBlock(t *testing.T) {
	for want, s := range map[string]shape{
		"cannot-resubmit": {Beside: "\nTransform: AWS::Serverless-2016-10-31\n#" + strings.Repeat("-", 51200)},
		"warm-pool-alias": {Image: "'resolve:ssm:/golden/web'", Beside: "Pool: {Type: AWS::AutoScaling::WarmPool, Properties: {AutoScalingGroupName: !Ref Group}}"},
		"no-grace-period": {Min: 2, Max: 2, Group: "HealthCheckType: ELB", UpdatePolicy: replaces},
		"pin-not-allowed": {Image: "!Ref Override", Parameter: "Override: {Type: 'AWS::SSM::Parameter::Value<String>', Default: /a, AllowedValues: [/a, /b]}"},
		"assumed-size":    {Max: 9, Group: "DesiredCapacity: !Ref Later", Parameter: "Override: {Type: String, Default: ''}\n  Later: {Type: Number}"},
	} {
		if out, err := runInspect(term.Table, s.String(), "-"); err != nil || !strings.Contains(out, want+":") || strings.Contains(out, "Verdict: edit") {
			t.Errorf("%v, no %s in\n%s", err, want, out)
		}
	}
}

func TestInspectNamesASlipAsTheCause(t *testing.T) {
	for image, want := range map[string]string{
		"!Ref Imagee":    "did you mean Image?",
		"!Sub ${image}":  "did you mean Image?",
		"!ref Image":     "ref is a mistyped Ref",
		"{Reff: Image}":  "Reff is a mistyped Ref",
		"'!Ref Image'":   "only looks like a Ref",
		"{Fn::Ref: Img}": "Ref takes no Fn::",
	} {
		out, err := runInspect(term.Table, shape{Min: 1, Max: 2, Image: strings.Replace(image, "${image}", "'${image}'", 1)}.String(), "-")
		if err != nil || !strings.Contains(out, want) || strings.Contains(out, "AmiAlias") || !strings.Contains(out, "Verdict: edit") {
			t.Errorf("%s: %v, no %q in\n%s", image, err, want, out)
		}
	}
	elsewhere := inspected(t, shape{Min: 1, Max: 2, Group: "DesiredCapacity: !Ref Desried"}.String(), "-")
	if len(elsewhere.Problems) != 1 || !strings.Contains(elsewhere.Problems[0].Remedy, "did you mean Desired?") {
		t.Errorf("got %v", elsewhere.Problems)
	}
}

func TestInspectNamesATabAsTheCause(t *testing.T) {
	const script = "Resources:\n  A:\n    Type: B\n    Properties:\n      Script: |\n        if true; then\n        \techo\n        fi\n"
	for rest, want := range map[string]string{
		"      Name: a\n    \tSize: 1\n": "line 10: not valid YAML: the line is indented with a tab",
		"  \tName: a\n":                  "line 9: not valid YAML: the line is indented with a tab",
		"      Name: [a\n":               "check the indentation and quotes",
	} {
		if _, err := runInspect(term.Table, script+rest, "-"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", rest, err, want)
		}
	}
}

var shapes = rapid.Custom(func(t *rapid.T) shape {
	one := func(label string, choices ...string) string { return rapid.SampledFrom(choices).Draw(t, label) }
	some := func(label string, choices ...string) string {
		return strings.Join(slices.DeleteFunc(choices, func(choice string) bool { return choice == "" || rapid.IntRange(0, 2).Draw(t, label) != 1 }), ", ")
	}
	s := shape{Min: rapid.IntRange(0, 4).Draw(t, "min")}
	s.Max = max(s.Min+rapid.SampledFrom([]int{0, 1, 4}).Draw(t, "room"), 1)
	rolling := fmt.Sprintf("AutoScalingRollingUpdate: {MaxBatchSize: %d, MinInstancesInService: %d}", rapid.IntRange(1, 5).Draw(t, "batch"), rapid.IntRange(0, 3).Draw(t, "kept"))
	s.UpdatePolicy = one("update", "", rolling, replaces, replaces+", "+rolling, "AutoScalingInstanceRefresh: {Strategy: Rolling}")
	s.Image = one("image", "", "", "ami-0aaaaaaaaaaaaaaaa", "'{{resolve:ssm:/golden/web}}'")
	s.Configuration = one("configuration", "", "", "EbsOptimized: true", "LaunchConfigurationName: web")
	s.Group = some("group", one("desired", desiredParam, fmt.Sprint("DesiredCapacity: ", s.Min)), protectsNew, "AutoScalingGroupName: web", balanced,
		one("nodes", "", "Tags: [{Key: AmazonECSManaged, Value: ''}]", "Tags: [{Key: k8s.io/role/node, Value: ''}]"))
	s.Beside = one("beside", "", "", nightly, launchHook, fmt.Sprintf(provider, "ENABLED"), fmt.Sprintf(provider, "DISABLED"))
	if s.Max == 1 {
		s.Data = one("data", "", attachesDisk)
	}
	return s
})

// advised merges into a template the snippet of each finding that no setting ends.
func advised(t interface{ Fatalf(string, ...any) }, text string, report inspection) string {
	var template yaml.Node
	if err := yaml.Unmarshal([]byte(text), &template); err != nil {
		t.Fatalf("%v in\n%s", err, text)
	}
	for _, finding := range slices.Concat(report.Groups[0].Problems, report.Groups[0].Risks) {
		var snippet yaml.Node
		if finding.Fix == readiness.Setting {
			continue
		}
		if err := yaml.Unmarshal([]byte(strings.ReplaceAll(finding.Snippet, "/your/alias", "/golden/web")), &snippet); err != nil || len(snippet.Content) == 0 {
			t.Fatalf("%s has the snippet %q (%v) for\n%s", finding.Code, finding.Snippet, err, text)
		}
		mergeYAML(template.Content[0], snippet.Content[0])
	}
	edited, _ := yaml.Marshal(&template)
	return string(edited)
}

func TestFollowingInspectsAdviceOnceEndsEveryProblem(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		text := shapes.Draw(rt, "shape").String()
		first := inspected(t, text, "-")
		edited := advised(rt, text, first)
		second := inspected(t, edited, "-")
		if second.Verdict == readiness.Edit {
			rt.Fatalf("after the advice for %v, there is still %v in\n%s", codesOf(first), codesOf(second), edited)
		}
		for _, finding := range slices.Concat(second.Groups[0].Problems, second.Groups[0].Risks) {
			proposed := func(earlier advice) bool { return earlier.Setting == finding.Setting }
			if !slices.ContainsFunc(slices.Concat(first.Groups[0].Problems, first.Groups[0].Risks), proposed) {
				rt.Fatalf("%s was not proposed at first, for\n%s", finding.Setting, text)
			}
		}
	})
}

// rolls simulates a template whose group has scaled, and returns its status and whether it runs only the new image.
func rolls(t *testing.T, template string, settings readiness.Settings, size int) (rollout.Status, bool) {
	rules, _ := json.Marshal(settings)
	text := fmt.Sprintf(`
start: 2027-01-04T09:00:00Z
run_for: 150m
images: {%[1]s: {created: 2027-01-03T00:00:00Z}}
parameters: {/golden/web: ami-0aaaaaaaaaaaaaaaa}
stacks: {web: {template: web.yaml}}
policies:
  p: {select: {stacks: [web]}, windows: [{cron: "20 9 * * ? *", duration: 4h}], bake: 1m, overrides: {web: %[2]s}}
timeline:
  - {after: 3m, set_capacity: {stack: web, desired: %[3]d}}
  - {after: 10m, set_parameter: {name: /golden/web, value: %[1]s}}
`, someImage, rules, size)
	parsed, err := scenario.Parse(text, scenario.Files(map[string]string{"web.yaml": template}))
	if err != nil {
		t.Fatal(err)
	}
	report, err := sandbox.Simulate(parsed, account.Options{})
	var status api.Status
	if err != nil || len(report.Violations) > 0 || json.Unmarshal(report.Status, &status) != nil {
		t.Fatalf("%v %v for\n%s", err, report.Violations, template)
	}
	return status.Workloads[0], report.Groups[0].InService[someImage] == size && status.Workloads[0].Phase == rollout.Current
}

func TestInspectAgreesWithASimulation(t *testing.T) {
	for seed := range 24 {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			s := shapes.Example(seed)
			text, size := s.String(), max([]int{s.Max, s.Min}[seed%2], 1)
			report := inspected(t, text, "-")
			if status, rolled := rolls(t, text, report.Policy, size); !rolled && (report.Verdict != readiness.Edit || !slices.Contains(codesOf(report), status.Code)) {
				t.Fatalf("inspect says %s of %v, and at %d it is %s: %s\n%s", report.Verdict, codesOf(report), size, status.Phase, status.Reason, text)
			}
			if report.Verdict != readiness.Edit {
				return
			}
			edited := advised(t, text, report)
			if status, rolled := rolls(t, edited, report.Policy, size); !rolled {
				t.Fatalf("after the advice for %v, at %d it is %s: %s\n%s", codesOf(report), size, status.Phase, status.Reason, edited)
			}
		})
	}
}
