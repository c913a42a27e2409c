package recordings

import (
	"context"
	"encoding/json"
	"fmt"
	"reflect"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/smithy-go/middleware"
	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/amiroll/amiroll/internal/cloud"
	"github.com/amiroll/amiroll/internal/sandbox/account"
	"github.com/amiroll/amiroll/internal/sandbox/scenario"
	"github.com/amiroll/amiroll/internal/sandbox/sim"
	"github.com/amiroll/amiroll/internal/sandbox/transport"
)

// Result is what a replay found.
type Result struct {
	// Counts says how many things were "read" by amiroll, "compared" with the sandbox's, or "checked" as change sets.
	Counts     map[string]int
	Mismatches []string
}

// Replay has amiroll read each answer. Where the sandbox can be made to hold the same thing, amiroll reads that too, and must see the same.
func Replay(ctx context.Context, all []Recording) Result {
	result := Result{Counts: map[string]int{}}
	for _, recording := range all {
		for at, answer := range recording.Answers {
			r := &replay{ctx: ctx, result: &result, name: recording.Name + "/" + answer.Name, answer: answer, earlier: recording.Answers[:at]}
			if play := players[answer.Operation]; play != nil && answer.Refusal == nil {
				play(r)
			}
		}
	}
	return result
}

var players = map[string]func(*replay){
	"DescribeAutoScalingGroups": (*replay).groups, "DescribeImages": (*replay).images,
	"DescribeLaunchConfigurations": (*replay).configurations, "DescribeLaunchTemplates": (*replay).templates,
	"DescribeLaunchTemplateVersions": (*replay).versions, "DescribeStacks": (*replay).stacks, "DescribeChangeSet": (*replay).changeSet,

	"DescribeInstanceRefreshes": (*replay).refreshes, "DescribeLifecycleHooks": (*replay).hooks, "DescribeScalingActivities": (*replay).activities,
	"DescribeStackEvents": (*replay).events, "GetTemplate": (*replay).template,
	"ListChangeSets": (*replay).changeSetList, "ListStackResources": (*replay).resources,
}

// replay is the work on one answer.
type replay struct {
	ctx     context.Context
	result  *Result
	name    string
	answer  Answer
	earlier []Answer
}

func (r *replay) mismatch(format string, args ...any) {
	r.result.Mismatches = append(r.result.Mismatches, r.name+": "+fmt.Sprintf(format, args...))
}

func (r *replay) ok(err error) bool {
	if err != nil {
		r.mismatch("%v", err)
	}
	return err == nil
}

// read counts what amiroll has made of an answer. It is whole if it has all that amiroll cannot do without.
func (r *replay) read(kind string, converted any, whole bool) {
	r.result.Counts[kind+" read"]++
	if !whole {
		r.mismatch("amiroll reads one of the %s as %+v", kind, converted)
	}
}

func (r *replay) compare(kind string, recorded, simulated any, options ...cmp.Option) {
	r.result.Counts[kind+" compared"]++
	options = append(options, cmpopts.EquateEmpty(), cmpopts.IgnoreTypes(time.Time{}), cmpopts.SortSlices(func(a, b string) bool { return a < b }))
	if diff := cmp.Diff(recorded, simulated, options...); diff != "" {
		r.mismatch("%s differ (-recorded +sandbox):\n%s", kind, diff)
	}
}

// decode gives an empty output for an answer that does not fit the SDK's type.
func decode[Output any](r *replay, answer Answer) *Output {
	output := new(Output)
	if !r.ok(json.Unmarshal(answer.Data, output)) {
		return new(Output)
	}
	return output
}

// Answering returns a client whose every call gets the output, as its only page, or the error. It sends nothing.
func Answering(output any, err error) *cloud.Client {
	if output != nil {
		if token := reflect.ValueOf(output).Elem().FieldByName("NextToken"); token.IsValid() {
			token.SetZero()
		}
	}
	answering := middleware.SerializeMiddlewareFunc("Replay", func(context.Context, middleware.SerializeInput, middleware.SerializeHandler) (
		middleware.SerializeOutput, middleware.Metadata, error,
	) {
		return middleware.SerializeOutput{Result: output}, middleware.Metadata{}, err
	})
	return cloud.New(aws.Config{
		Region: sim.Region, Credentials: aws.AnonymousCredentials{}, BaseEndpoint: new("http://127.0.0.1:1"),
		APIOptions: []func(*middleware.Stack) error{func(stack *middleware.Stack) error { return stack.Serialize.Add(answering, middleware.Before) }},
	})
}

// twin is an empty simulated account, in which to rebuild what was recorded. No function runs in it, so it needs no closing.
type twin struct {
	*account.Account
	client *cloud.Client
}

func newTwin() twin {
	simulated, err := account.New(&scenario.Scenario{Start: someTime, RunFor: time.Hour}, account.Options{})
	if err != nil {
		panic(err)
	}
	simulated.Compute.DefaultImages = true
	return twin{simulated, cloud.New(simulated.Gateway.Config(transport.Caller{Principal: sim.Outsider, Unseen: true}))}
}
