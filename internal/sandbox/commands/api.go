package commands

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ssm"
	"github.com/aws/aws-sdk-go-v2/service/ssm/types"

	"github.com/amiroll/amiroll/internal/cloudinit"
	"github.com/amiroll/amiroll/internal/sandbox/reads"
	"github.com/amiroll/amiroll/internal/sandbox/sim"
)

const (
	mostInstances                   = 50
	longestComment                  = 100
	shortestTimeout, longestTimeout = 30, 2592000
	skippedOutput                   = "Step execution skipped due to unsatisfied preconditions"
)

var documentParameters = map[string]*regexp.Regexp{
	"waitSeconds": regexp.MustCompile(`^[0-9]{1,4}$`),
	"tail":        regexp.MustCompile(`^(true|false)$`),
}

func invalid(message string) error { return sim.Refuse("ValidationException", "%s", message) }

// prepare checks a command, and returns what its invocations share.
func (r *RunCommand) prepare(in *ssm.SendCommandInput) (invocation, error) {
	document := strings.TrimPrefix(aws.ToString(in.DocumentName), sim.ARN("ssm", "document/"))
	ready, exists := r.Documents[document]
	timeout := cmp.Or(aws.ToInt32(in.TimeoutSeconds), 3600)
	switch {
	case len(in.Targets) > 0:
		return invocation{}, sim.Unmodelled("SendCommand with Targets")
	case len(in.InstanceIds) == 0 || len(in.InstanceIds) > mostInstances:
		return invocation{}, invalid("Value at 'instanceIds' failed to satisfy constraint: Member must have length between 1 and 50")
	case len(aws.ToString(in.Comment)) > longestComment:
		return invocation{}, invalid("Value at 'comment' failed to satisfy constraint: Member must have length less than or equal to 100")
	case timeout < shortestTimeout || timeout > longestTimeout:
		return invocation{}, invalid("Value at 'timeoutSeconds' failed to satisfy constraint: Member must have value between 30 and 2592000")
	case !exists:
		return invocation{}, &types.InvalidDocument{Message: new("Document " + document + " does not exist.")}
	}
	values := map[string]string{}
	for name, given := range in.Parameters {
		if allowed := documentParameters[name]; allowed == nil || len(given) != 1 || !allowed.MatchString(given[0]) {
			return invocation{}, &types.InvalidParameters{Message: new("The document takes only waitSeconds (up to four digits) and tail (true or false).")}
		}
		values[name] = given[0]
	}
	seconds, _ := strconv.Atoi(values["waitSeconds"]) // digits, or absent
	return invocation{
		document: document, comment: aws.ToString(in.Comment), probe: Probe{ready, values["tail"] != "false"},
		wait: time.Duration(seconds) * time.Second, deliverWithin: time.Duration(timeout) * time.Second,
		sent: r.world.Now(), status: types.CommandInvocationStatusPending, details: "Pending",
	}, nil
}

// SendCommand runs a probe document on instances whose agents have registered.
func (r *RunCommand) SendCommand(_ context.Context, in *ssm.SendCommandInput) (*ssm.SendCommandOutput, error) {
	shared, err := r.prepare(in)
	if err != nil {
		return nil, err
	}
	shared.command = r.world.UUID()
	runs := make([]*invocation, len(in.InstanceIds))
	for i, id := range in.InstanceIds {
		machine, _ := r.fleet.Machine(id)
		if !r.registered(machine) {
			return nil, &types.InvalidInstanceId{Message: new("Instances [[" + id + "]] not in a valid state for account " + sim.Account)}
		}
		runs[i] = new(shared)
		runs[i].instance, runs[i].step = id, cloudinit.Linux
		if machine.Windows {
			runs[i].step = cloudinit.Windows
		}
	}
	for _, run := range runs {
		r.invocations[run.invocationKey] = run
		r.world.After(r.world.Latency("command-delivery", time.Second), func() { r.deliver(run) })
	}
	return &ssm.SendCommandOutput{Command: &types.Command{
		CommandId: &shared.command, DocumentName: &shared.document, Comment: &shared.comment, InstanceIds: in.InstanceIds,
		Parameters: in.Parameters, RequestedDateTime: &shared.sent, Status: types.CommandStatusPending, StatusDetails: &shared.details,
		TargetCount: int32(len(runs)),
	}}, nil
}

// GetCommandInvocation gives one step's result. It lags behind SendCommand, and with stale reads behind the event too.
func (r *RunCommand) GetCommandInvocation(_ context.Context, in *ssm.GetCommandInvocationInput) (*ssm.GetCommandInvocationOutput, error) {
	const staleFor = 3 * time.Second
	found, now := r.invocations[invocationKey{aws.ToString(in.CommandId), aws.ToString(in.InstanceId)}], r.world.Now()
	step := aws.ToString(in.PluginName)
	switch {
	case found == nil || now.Sub(found.sent) < r.world.Latency("command-listing", time.Second):
		return nil, &types.InvocationDoesNotExist{}
	case step != cloudinit.Linux && step != cloudinit.Windows:
		return nil, &types.InvalidPluginName{}
	}
	run := *found
	if !run.ended.IsZero() && now.Sub(run.ended) < staleFor && r.world.Chance(r.world.StaleReads) {
		run.status, run.details, run.output, run.ended = types.CommandInvocationStatusInProgress, "InProgress", "", time.Time{}
	}
	code := int32(-1)
	if run.status == types.CommandInvocationStatusSuccess {
		if code = 0; step != run.step {
			run.output = skippedOutput
		}
	}
	return &ssm.GetCommandInvocationOutput{
		CommandId: &run.command, InstanceId: &run.instance, DocumentName: &run.document, Comment: &run.comment, PluginName: &step,
		Status: run.status, StatusDetails: &run.details, ResponseCode: code,
		StandardOutputContent: &run.output, StandardErrorContent: new(""),
		ExecutionStartDateTime: new(timestamp(run.started)), ExecutionEndDateTime: new(timestamp(run.ended)),
	}, nil
}

// DescribeInstanceInformation lists the running instances whose agents have registered.
func (r *RunCommand) DescribeInstanceInformation(_ context.Context, in *ssm.DescribeInstanceInformationInput) (*ssm.DescribeInstanceInformationOutput, error) {
	size := int(cmp.Or(aws.ToInt32(in.MaxResults), 10))
	var ids []string
	switch {
	case size < 5 || size > mostInstances:
		return nil, invalid("Value at 'maxResults' failed to satisfy constraint: Member must have value between 5 and 50")
	case len(in.InstanceInformationFilterList) > 0 || len(in.Filters) > 1 || len(in.Filters) == 1 && aws.ToString(in.Filters[0].Key) != "InstanceIds":
		return nil, sim.Unmodelled("DescribeInstanceInformation with filters other than InstanceIds")
	case len(in.Filters) == 0:
		ids = r.fleet.MachineIDs()
	case len(in.Filters[0].Values) == 0 || len(in.Filters[0].Values) > 100:
		return nil, invalid("Value at 'filters.1.member.values' failed to satisfy constraint: Member must have length between 1 and 100")
	default:
		ids = slices.Compact(slices.Sorted(slices.Values(in.Filters[0].Values)))
	}
	online := []types.InstanceInformation{}
	for _, id := range ids {
		if machine, _ := r.fleet.Machine(id); r.registered(machine) {
			platform := types.PlatformTypeLinux
			if machine.Windows {
				platform = types.PlatformTypeWindows
			}
			online = append(online, types.InstanceInformation{
				InstanceId: &id, PingStatus: types.PingStatusOnline, LastPingDateTime: new(r.world.Now()),
				PlatformType: platform, ResourceType: types.ResourceTypeEc2Instance,
			})
		}
	}
	page, next, err := reads.Listing[types.InstanceInformation]{Items: online, Token: in.NextToken, Size: size, EmptyPages: true}.PageByPosition(r.world)
	if err != nil {
		return nil, &types.InvalidNextToken{Message: new("The specified token isn't valid.")}
	}
	return &ssm.DescribeInstanceInformationOutput{InstanceInformationList: page, NextToken: next}, nil
}
