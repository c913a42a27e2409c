package inventory_test

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/aws/smithy-go/middleware"
	"github.com/google/go-cmp/cmp"

	"github.com/amiroll/amiroll/internal/cloud"
	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/inventory"
	"github.com/amiroll/amiroll/internal/policy"
	"github.com/amiroll/amiroll/internal/sandbox/compute"
	"github.com/amiroll/amiroll/internal/sandbox/params"
	"github.com/amiroll/amiroll/internal/sandbox/sim"
	"github.com/amiroll/amiroll/internal/sandbox/stacks"
	"github.com/amiroll/amiroll/internal/sandbox/table"
	"github.com/amiroll/amiroll/internal/sandbox/transport"
	"github.com/amiroll/amiroll/internal/store"
)

const (
	oldImage = "ami-0aaaaaaaaaaaaaaaa"
	newImage = "ami-0bbbbbbbbbbbbbbbb"
	armImage = "ami-0cccccccccccccccc"
	alias    = "/golden/web"
	armAlias = "/golden/arm"
	pin      = "/amiroll/pins/web/golden.web"
)

type texts = map[string]string

// account is a simulated account with a reader on it.
type account struct {
	testing.TB
	world   *sim.World
	params  *params.Store
	compute *compute.Cloud
	stacks  *stacks.Service
	table   *table.Table
	gateway *transport.Gateway
	client  *cloud.Client
	reader  *inventory.Reader
	set     policy.Set
	// intercept, if set, can fail a call before it reaches the sandbox.
	intercept func(input any) error
}

func newAccount(tb testing.TB) *account {
	a := &account{TB: tb, world: sim.New(time.Date(2027, 1, 4, 9, 0, 0, 0, time.UTC), 1)}
	tb.Cleanup(a.world.Close)
	a.params, a.table, a.gateway = params.New(a.world), table.New(a.world, "amiroll"), transport.New(a.world)
	a.compute = compute.New(a.world, a.params.Lookup)
	a.stacks = stacks.New(a.world, a.compute, a.params.Lookup)
	a.gateway.Serve(a.params, a.table, a.compute.EC2, a.compute.AutoScaling, a.stacks.CloudFormation)
	a.compute.AddImage(compute.Image{ID: oldImage})
	a.compute.AddImage(compute.Image{ID: newImage})
	a.compute.AddImage(compute.Image{ID: armImage, Architecture: "arm64"})
	a.params.Set(alias, oldImage, params.ImageType)
	a.params.Set(pin, oldImage, params.ImageType)
	a.params.Set(armAlias, armImage, params.ImageType)
	a.coldStart()
	return a
}

// coldStart forgets everything that is not in the table.
func (a *account) coldStart() {
	cfg := a.gateway.Config(transport.Caller{Principal: "roller"})
	cfg.APIOptions = append(cfg.APIOptions, func(stack *middleware.Stack) error {
		return stack.Initialize.Add(middleware.InitializeMiddlewareFunc("intercept", a.intercepting), middleware.Before)
	})
	a.client = cloud.New(cfg)
	a.reader = inventory.New(a.client, store.New(cfg, "amiroll"), sim.Clock{World: a.world})
	a.reader.SaveCache = true
}

func (a *account) intercepting(ctx context.Context, in middleware.InitializeInput, next middleware.InitializeHandler) (
	middleware.InitializeOutput, middleware.Metadata, error,
) {
	if a.intercept != nil {
		if err := a.intercept(in.Parameters); err != nil {
			return middleware.InitializeOutput{}, middleware.Metadata{}, err
		}
	}
	return next.HandleInitialize(ctx, in)
}

func (a *account) check(err error) {
	a.Helper()
	if err != nil {
		a.Fatal(err)
	}
}

// policies installs policies named p1, p2 and so on.
func (a *account) policies(bodies ...string) {
	a.Helper()
	named := texts{}
	for i, body := range bodies {
		named[fmt.Sprint("p", i+1)] = body
	}
	a.set = policy.Load(named)
	for _, err := range a.set.Broken {
		a.Fatal(err)
	}
}

func (a *account) selecting(selection string) {
	a.Helper()
	a.policies(`{"select": {` + selection + `}}`)
}

func (a *account) seed(spec stacks.Spec) {
	a.Helper()
	_, err := a.stacks.Seed(spec)
	a.check(err)
}

func (a *account) stack(name, template string) {
	a.Helper()
	a.seed(stacks.Spec{Name: name, Template: template})
}

func (a *account) template(name string, data compute.LaunchData) *compute.Template {
	a.Helper()
	template, err := a.compute.CreateTemplate(name, data)
	a.check(err)
	return template
}

// templateOf is a stack's launch template, at a version.
func (a *account) templateOf(stack, version string) compute.Launch {
	a.Helper()
	resources, err := a.client.StackResources(context.Background(), stack)
	a.check(err)
	i := slices.IndexFunc(resources, func(r cloud.StackResource) bool { return r.LogicalID == "Template" })
	return compute.Launch{Template: compute.TemplateRef{ID: resources[i].PhysicalID, Version: version}}
}

// launching is a launch template of no stack, with this image.
func (a *account) launching(image string) compute.Launch {
	return compute.Launch{Template: a.template(a.world.ID("template"), compute.LaunchData{Image: image, InstanceType: "m5.large"}).Ref("1")}
}

func (a *account) seedGroup(spec compute.GroupSpec) *compute.Group {
	a.Helper()
	if spec.Capacity.Max == 0 {
		spec.Capacity = fleet.Capacity{Max: 4, Desired: 2}
	}
	group, err := a.compute.SeedGroup(spec)
	a.check(err)
	return group
}

func (a *account) group(name string, launch compute.Launch) *compute.Group {
	a.Helper()
	return a.seedGroup(compute.GroupSpec{Name: name, Launch: launch})
}

func (a *account) survey() inventory.Fleet {
	a.Helper()
	found, err := a.reader.Survey(context.Background(), a.set, time.Time{})
	a.check(err)
	return found
}

func (a *account) look(w fleet.Workload) fleet.Workload {
	a.Helper()
	again, err := a.reader.Look(context.Background(), a.set, w.Name, w.Locator)
	a.check(err)
	return again
}

// workloads surveys, expects these workloads, and holds that a look at each, from a cold start, sees the same.
func (a *account) workloads(names ...string) []fleet.Workload {
	a.Helper()
	found := a.survey()
	if !found.Complete || !slices.Equal(namesOf(found), names) {
		a.Fatalf("found %v (complete: %v, problems: %v), want %v", namesOf(found), found.Complete, found.Problems, names)
	}
	a.coldStart()
	for _, w := range found.Workloads {
		a.check(w.Unread)
		equal(a, a.look(w), w)
	}
	return found.Workloads
}

func (a *account) workload(name string) fleet.Workload {
	a.Helper()
	return a.workloads(name)[0]
}

// calls counts the calls that do makes.
func (a *account) calls(do func()) map[string]int {
	before := a.gateway.Counts()
	do()
	made := a.gateway.Counts()
	for action := range made {
		made[action] -= before[action]
	}
	maps.DeleteFunc(made, func(_ string, count int) bool { return count == 0 })
	return made
}

func namesOf(found inventory.Fleet) (names []string) {
	for _, w := range found.Workloads {
		names = append(names, w.Name)
	}
	return names
}

func equal[T any](tb testing.TB, got, want T) {
	tb.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		tb.Errorf("-want +got:\n%s", diff)
	}
}

// only holds that there is one problem, with this code, which mentions each of the words.
func only(tb testing.TB, problems []fleet.Problem, code string, words ...string) {
	tb.Helper()
	if len(problems) != 1 || problems[0].Code != code || problems[0].Remedy == "" {
		tb.Fatalf("want one %s with a remedy, got %+v", code, problems)
	}
	for _, word := range words {
		if !strings.Contains(problems[0].Reason+" "+problems[0].Remedy, word) {
			tb.Errorf("%q is not in %+v", word, problems[0])
		}
	}
}

// The templates are put together from these parts.

const ssmType = "AWS::SSM::Parameter::Value<AWS::EC2::Image::Id>"

func parameter(name, kind, value string) string {
	return fmt.Sprintf("  %s: {Type: '%s', Default: '%s'}\n", name, kind, value)
}

func launchTemplate(name, imageParameter, instanceType string) string {
	return fmt.Sprintf(`  %s:
    Type: AWS::EC2::LaunchTemplate
    Properties:
      LaunchTemplateData:
        ImageId: !Ref %s
        InstanceType: %s
        BlockDeviceMappings: [{DeviceName: /dev/xvda, Ebs: {VolumeSize: 20}}]
`, name, imageParameter, instanceType)
}

func latest(template string) string {
	return fmt.Sprintf("{LaunchTemplateId: !Ref %s, Version: !GetAtt %[1]s.LatestVersionNumber}", template)
}

// groupWith declares a group that is tagged with its logical id as its role.
func groupWith(name, launch string) string {
	return fmt.Sprintf(`  %s:
    Type: AWS::AutoScaling::AutoScalingGroup
    Properties:
      MinSize: 2
      MaxSize: 4
      AvailabilityZones: [us-east-1a]
      Tags: [{Key: role, Value: %[1]s, PropagateAtLaunch: false}]
      %s
`, name, launch)
}

func groupOn(name, template string) string {
	return groupWith(name, "LaunchTemplate: "+latest(template))
}

func document(parameters string, resources ...string) string {
	return "Parameters:\n" + parameters + "Resources:\n" + strings.Join(resources, "")
}

const replacing = "    UpdatePolicy: {AutoScalingReplacingUpdate: {WillReplace: true}}\n"

var (
	onAlias      = parameter("Image", ssmType, alias)
	webTemplate  = launchTemplate("Template", "Image", "m5.large")
	templateOnly = document(onAlias, webTemplate)
	webStack     = templateOnly + groupOn("Group", "Template")
	network      = "Resources:\n  Network: {Type: 'AWS::EC2::VPC', Properties: {CidrBlock: 10.0.0.0/16}}\n"
	// configured is a stack with a launch configuration.
	configured = document(onAlias,
		"  Configuration: {Type: 'AWS::AutoScaling::LaunchConfiguration', Properties: {ImageId: !Ref Image, InstanceType: m5.large}}\n",
		groupWith("Group", "LaunchConfigurationName: !Ref Configuration"))
	nested = stacks.Spec{
		Name: "web",
		Template: document(onAlias, `  Cluster:
    Type: AWS::CloudFormation::Stack
    Properties: {TemplateURL: 'https://templates.example/cluster.yaml', Parameters: {NodeImage: !Ref Image}}
`),
		Templates: texts{"cluster.yaml": document("  NodeImage: {Type: String}\n", launchTemplate("Template", "NodeImage", "m5.large"), groupOn("Group", "Template"))},
	}
)
