package check_test

import (
	"context"
	"encoding/json"
	"fmt"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	scaling "github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
	"github.com/aws/aws-sdk-go-v2/service/cloudformation"
	"github.com/aws/aws-sdk-go-v2/service/cloudformation/types"
	"github.com/aws/aws-sdk-go-v2/service/ssm"

	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/sandbox/account"
	"github.com/amiroll/amiroll/internal/sandbox/check"
	"github.com/amiroll/amiroll/internal/sandbox/compute"
	"github.com/amiroll/amiroll/internal/sandbox/functions"
	"github.com/amiroll/amiroll/internal/sandbox/scenario"
	"github.com/amiroll/amiroll/internal/sandbox/sim"
	"github.com/amiroll/amiroll/internal/sandbox/topic"
	"github.com/amiroll/amiroll/internal/settings"
)

const (
	old    = "ami-0aaaaaaaaaaaaaaaa"
	good   = "ami-0bbbbbbbbbbbbbbbb"
	broken = "ami-0cccccccccccccccc"
	pin    = "/amiroll/pins/api/golden.web"
)

// The window is from 10:00 to 14:00 each day. The group other is in no policy.
const fleetText = `
start: 2027-01-04T09:00:00Z
run_for: 2d
images: {` + old + `: {}, ` + good + `: {}, ` + broken + `: {boot: fails}}
parameters: {/golden/web: ` + old + `, ` + pin + `: ` + old + `}
stacks:
  web: {template: web.yaml, parameters: {Image: ` + old + `, Secret: s3cret}}
groups:
  api: {image: "resolve:ssm:` + pin + `", desired: 2, boot_needs: [%s]}
  other: {image: "resolve:ssm:/golden/web"}
policies:
  prod: {select: {stacks: [web], groups: [api]}, windows: [{cron: "0 10 * * ? *", duration: 4h}], alarms: ["{workload}-5xx"], %s}
`

const templateText = `
Parameters:
  Image: {Type: "AWS::EC2::Image::Id"}
  Secret: {Type: String, NoEcho: true, Default: unset}
Resources:
  Template:
    Type: AWS::EC2::LaunchTemplate
    Properties: {LaunchTemplateData: {ImageId: !Ref Image, InstanceType: t3.small}}
  Group:
    Type: AWS::AutoScaling::AutoScalingGroup
    Properties:
      MinSize: "1"
      MaxSize: "8"
      DesiredCapacity: "2"
      VPCZoneIdentifier: [subnet-0123456789abcdef0]
      LaunchTemplate: {LaunchTemplateId: !Ref Template, Version: !GetAtt Template.LatestVersionNumber}
`

// rogue plays amiroll by hand, in an account where only a control function with a set answer is installed.
type rogue struct {
	*account.Account
	t     *testing.T
	watch *check.Watch
	// api is what status says of the group api.
	api map[string]any
}

func newRogue(t *testing.T, needs, policy string) *rogue {
	t.Helper()
	parsed, err := scenario.Parse(fmt.Sprintf(fleetText, needs, policy), scenario.Files(map[string]string{"web.yaml": templateText}))
	if err != nil {
		t.Fatal(err)
	}
	r := &rogue{t: t}
	r.says("waiting", old, "the window is shut", "None needed.")
	r.Account, err = account.New(parsed, account.Options{Control: func(aws.Config, settings.Settings, settings.Clock) functions.Handler { return r }})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(r.Close)
	r.watch = check.Begin(r.Account)
	return r
}

// Invoke answers every request with the status.
func (r *rogue) Invoke(context.Context, []byte) ([]byte, error) {
	web := map[string]string{"name": "web", "phase": "waiting", "reason": "the window is shut", "remedy": "None needed."}
	return json.Marshal(map[string]any{"workloads": []any{web, r.api}})
}

func (r *rogue) says(phase, target, reason, remedy string) {
	r.api = map[string]any{"name": "api", "phase": phase, "target": target, "reason": reason, "remedy": remedy}
}

var asRoller = sim.As(context.Background(), account.Roller)

func (r *rogue) must(_ any, err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

func (r *rogue) step(step scenario.Step) { r.must(nil, r.Do(step)) }

func (r *rogue) ask(request string) { r.must(r.Request(request)) }

func (r *rogue) until(hour, minute int) {
	r.World.RunUntil(time.Date(2027, 1, 4, hour, minute, 0, 0, time.UTC))
}

func (r *rogue) write(name, image string) {
	r.must(r.Parameters.PutParameter(asRoller, &ssm.PutParameterInput{Name: &name, Value: &image, Overwrite: new(true)}))
	r.RunFor(10 * time.Second)
}

func (r *rogue) publish(image string) { r.Parameters.Set("/golden/web", image, "") }

func (r *rogue) alarm(workload string) {
	r.step(scenario.Step{SetAlarm: &scenario.Alarm{Name: workload + "-5xx", State: "ALARM"}})
}

func (r *rogue) outage(service string, length time.Duration) {
	r.step(scenario.Step{Outage: &scenario.Outage{Service: service, For: length}})
}

func (r *rogue) refresh(group string, minHealthy int32) { r.refreshWarming(group, minHealthy, nil) }

func (r *rogue) refreshWarming(group string, minHealthy int32, warmup *int32) {
	r.must(r.Compute.AutoScaling.StartInstanceRefresh(asRoller, &autoscaling.StartInstanceRefreshInput{
		AutoScalingGroupName: &group, Preferences: &scaling.RefreshPreferences{
			MinHealthyPercentage: &minHealthy, MaxHealthyPercentage: new(minHealthy + 50), InstanceWarmup: warmup,
			ScaleInProtectedInstances: scaling.ScaleInProtectedInstancesWait, StandbyInstances: scaling.StandbyInstancesWait,
		},
	}))
}

func (r *rogue) cancelRefresh() {
	r.must(r.Compute.AutoScaling.CancelInstanceRefresh(asRoller, &autoscaling.CancelInstanceRefreshInput{
		AutoScalingGroupName: new("api"), WaitForTransitioningInstances: new(false),
	}))
}

// update moves the stack's image. Unless told to keep it, the secret falls back to its default.
func (r *rogue) update(image string, keepSecret bool) {
	parameters := []types.Parameter{{ParameterKey: new("Image"), ParameterValue: &image}}
	if keepSecret {
		parameters = append(parameters, types.Parameter{ParameterKey: new("Secret"), UsePreviousValue: new(true)})
	}
	r.must(r.Stacks.CloudFormation.UpdateStack(asRoller, &cloudformation.UpdateStackInput{
		StackName: new("web"), UsePreviousTemplate: new(true), Parameters: parameters,
	}))
	r.RunFor(2 * time.Minute)
}

func (r *rogue) attach(defaultResult string) {
	hook := compute.Hook{Name: fleet.HookName, DefaultResult: defaultResult, Timeout: 15 * time.Minute, Metadata: fleet.AttachedMark}
	r.must(nil, r.Compute.PutHook(account.Roller, r.Compute.Group("api"), hook))
}

func (r *rogue) scale(target scenario.Target, desired int) {
	r.step(scenario.Step{SetCapacity: &scenario.Capacity{Target: target, Desired: desired}})
}

// answer waits, and then probes each instance that the hook holds and gives it the result.
func (r *rogue) answer(after time.Duration, result string) {
	r.RunFor(after)
	for _, i := range r.Compute.Group("api").Instances {
		if i.HeldBy(fleet.HookName) {
			r.probe(i.ID)
		}
	}
	r.answerUnprobed(result)
}

func (r *rogue) probe(instance string) {
	r.World.Note(&sim.Call{Principal: account.Gate, Input: &ssm.SendCommandInput{InstanceIds: []string{instance}}})
}

func (r *rogue) answerUnprobed(result string) {
	for _, i := range r.Compute.Group("api").Instances {
		if i.HeldBy(fleet.HookName) {
			r.must(r.Compute.AutoScaling.CompleteLifecycleAction(sim.As(context.Background(), account.Gate), &autoscaling.CompleteLifecycleActionInput{
				AutoScalingGroupName: new("api"), LifecycleHookName: new(fleet.HookName), InstanceId: &i.ID, LifecycleActionResult: &result,
			}))
		}
	}
	r.RunFor(10 * time.Second)
}

// probeAll waits, and then probes every instance.
func (r *rogue) probeAll(after time.Duration) {
	r.RunFor(after)
	for _, i := range r.Compute.Group("api").Instances {
		r.probe(i.ID)
	}
}

func (r *rogue) saysWatched() {
	r.api["groups"] = []map[string]any{{"name": "api", "watched": true, "reason": "its boot waits"}}
}

func (r *rogue) detach() {
	r.must(r.Compute.AutoScaling.DeleteLifecycleHook(asRoller, &autoscaling.DeleteLifecycleHookInput{
		AutoScalingGroupName: new("api"), LifecycleHookName: new(fleet.HookName),
	}))
}

func (r *rogue) announce(event, to, remedy string) {
	message := fmt.Sprintf("api: %s\n\nWhat to do: %s\n\nTo: %s\nTime: %s\n", event, remedy, to, r.World.Now().Format(time.RFC3339))
	r.World.Note(topic.Published{Principal: account.Roller, Message: message, Attributes: map[string]string{"event": event, "workload": "api"}})
	r.RunFor(time.Second)
}

// failRollout takes api to the broken image, whose first two boots the gate abandons.
func (r *rogue) failRollout() {
	r.until(10, 0)
	r.attach(fleet.Abandon)
	r.write(pin, broken)
	r.refresh("api", 100)
	r.answer(3*time.Minute, fleet.Abandon)
	r.answer(5*time.Minute, fleet.Abandon)
	r.cancelRefresh()
	r.answer(5*time.Minute, fleet.Abandon)
	r.attach(fleet.Continue)
}
