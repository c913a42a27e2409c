package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/cloudformation"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/lambda"
	"github.com/aws/smithy-go"

	"github.com/amiroll/amiroll/integration/recordings"
	"github.com/amiroll/amiroll/internal/api"
	"github.com/amiroll/amiroll/internal/cloud"
	"github.com/amiroll/amiroll/internal/fleet"
)

const (
	poll     = 15 * time.Second
	patience = 40 * time.Minute
)

// trial is what the steps work with. Its clients' answers are recorded, so they must be asked only about the run's own resources.
type trial struct {
	*session
	*results
	recorder *recordings.Recorder
	images   struct{ First, Good, Bad, Unfit string }

	cloud   *cloud.Client
	scaling *autoscaling.Client
	stacks  *cloudformation.Client
	ec2     *ec2.Client
}

func connect(s *session, cfg aws.Config) *trial {
	return &trial{session: s, cloud: cloud.New(cfg), scaling: autoscaling.NewFromConfig(cfg), stacks: cloudformation.NewFromConfig(cfg), ec2: ec2.NewFromConfig(cfg)}
}

func newTrial(s *session) *trial {
	recorder := &recordings.Recorder{Folder: s.folder}
	t := connect(s, recorder.Recorded(s.config))
	t.recorder, t.results = recorder, &results{progress: s.out, observed: map[string]string{}}
	return t
}

var errGaveUp = errors.New("gave up")

func (t *trial) until(ctx context.Context, what string, done func() (bool, error)) error {
	for range patience / poll {
		if is, err := done(); is || err != nil {
			return err
		}
		if err := t.pause(ctx, poll); err != nil {
			return err
		}
	}
	return fmt.Errorf("%w after %.0f minutes of waiting for %s", errGaveUp, patience.Minutes(), what)
}

// ask sends a request to the control function.
func (t *trial) ask(ctx context.Context, request api.Request, answer any) error {
	payload, err := json.Marshal(request)
	if err != nil {
		return err
	}
	out, err := lambda.NewFromConfig(t.config).Invoke(ctx, &lambda.InvokeInput{FunctionName: new(install + "-control"), Payload: payload})
	if err != nil {
		return err
	}
	if out.FunctionError != nil {
		return fmt.Errorf("control refused %s: %s", payload, out.Payload)
	}
	return json.Unmarshal(out.Payload, answer)
}

// setImage writes a parameter, and leaves time for all of Parameter Store to have it.
func (t *trial) setImage(ctx context.Context, key, image string) error {
	if err := t.cloud.PutParameter(ctx, key, image); err != nil {
		return err
	}
	return t.pause(ctx, poll)
}

func (t *trial) group(ctx context.Context, name string) (fleet.Group, error) {
	groups, err := t.cloud.GroupsNamed(ctx, []string{name})
	if err == nil && len(groups) == 0 {
		err = fmt.Errorf("there is no group %s", name)
	}
	if err != nil {
		return fleet.Group{}, err
	}
	return groups[0], nil
}

func (t *trial) groupOf(ctx context.Context, stack string) (fleet.Group, error) {
	resources, err := t.cloud.StackResources(ctx, stack)
	for _, resource := range resources {
		if resource.LogicalID == "Group" {
			return t.group(ctx, resource.PhysicalID)
		}
	}
	return fleet.Group{}, errors.Join(err, fmt.Errorf("the group of the stack %s was not found", stack))
}

// untilGroup keeps the group up to date until it is as wanted.
func (t *trial) untilGroup(ctx context.Context, group *fleet.Group, what string, wanted func() bool) error {
	return t.until(ctx, what, func() (bool, error) {
		now, err := t.group(ctx, group.Name)
		if err != nil {
			return false, err
		}
		*group = now
		return wanted(), nil
	})
}

// untilSize waits for so many instances in service, and no others.
func (t *trial) untilSize(ctx context.Context, group *fleet.Group, size int) error {
	return t.untilGroup(ctx, group, fmt.Sprintf("%s to have %d in service", group.Name, size), func() bool {
		return len(group.Instances) == size && !slices.ContainsFunc(group.Instances, func(i fleet.Instance) bool { return !i.InService() })
	})
}

func (t *trial) scale(ctx context.Context, group string, size int32) error {
	_, err := t.scaling.SetDesiredCapacity(ctx, &autoscaling.SetDesiredCapacityInput{AutoScalingGroupName: &group, DesiredCapacity: &size})
	return err
}

// instanceIn is zero for one that has left the group.
func instanceIn(group fleet.Group, id string) fleet.Instance {
	for _, instance := range group.Instances {
		if instance.ID == id {
			return instance
		}
	}
	return fleet.Instance{}
}

const succeeds = "succeeds"

// outcome is how AWS answered a call. Being denied, throttled or cut off says nothing of an assumption, and stays an error.
func outcome(err error) (string, error) {
	if err == nil {
		return succeeds, nil
	}
	refusal, answered := errors.AsType[smithy.APIError](err)
	if !answered || cloud.FaultOf(err).Kind == fleet.Denied || cloud.IsThrottle(err) || refusal.ErrorFault() == smithy.FaultServer {
		return "", err
	}
	return refusal.ErrorCode(), nil
}

func (t *trial) observeCall(name string, err error) error {
	code, err := outcome(err)
	if err == nil {
		t.observe(name, code)
	}
	return err
}

func errorOf[T any](_ T, err error) error { return err }
