package scan

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/smithy-go"
	"github.com/aws/smithy-go/middleware"

	"github.com/amiroll/amiroll/internal/cloud"
	"github.com/amiroll/amiroll/internal/fleet"
)

// Gap is a call that failed, at least once.
type Gap struct {
	Action string `json:"action"`
	Denied bool   `json:"denied"`
	// Error is AWS's first answer, and Hides what the scan lacks for it.
	Error string `json:"error"`
	Hides string `json:"hides"`
}

const allowRemedy = "`amiroll scan --print-policy` prints the IAM policy that a scan needs."

// Problem words the gap.
func (g Gap) Problem() fleet.Problem {
	if g.Denied {
		return fleet.Problem{Code: fleet.CodeDenied, Reason: g.Action + " is denied, which hides " + g.Hides, Remedy: allowRemedy}
	}
	return fleet.Problem{Code: "call-failed", Reason: g.Action + " failed (" + g.Error + "), which hides " + g.Hides, Remedy: "Scan again."}
}

// snapshot stands between the SDK's clients and AWS. It makes each call once, so that the account can be surveyed
// under several policies and look the same; it notes the calls that fail; and it lets through none but the known reads.
type snapshot struct {
	mutex   sync.Mutex
	answers map[string]answer
	// gaps are by the action that was called, which need not be the one that is denied.
	gaps map[string]Gap
}

type answer struct {
	output any
	err    error
}

func newSnapshot() *snapshot {
	return &snapshot{answers: map[string]answer{}, gaps: map[string]Gap{}}
}

// behind gives a configuration whose clients call through the snapshot.
func (s *snapshot) behind(cfg aws.Config) aws.Config {
	cfg.Retryer = cloud.Retryer
	cfg.APIOptions = append(slices.Clone(cfg.APIOptions), func(stack *middleware.Stack) error { return stack.Initialize.Add(s, middleware.Before) })
	return cfg
}

func (*snapshot) ID() string { return "ScanSnapshot" }

func (s *snapshot) HandleInitialize(ctx context.Context, in middleware.InitializeInput, next middleware.InitializeHandler) (
	out middleware.InitializeOutput, metadata middleware.Metadata, _ error,
) {
	made, known := calls[reflect.TypeOf(in.Parameters).Elem()]
	if !known {
		return out, metadata, fmt.Errorf("a scan only reads, and makes no call with a %T", in.Parameters)
	}
	input, err := json.Marshal(in.Parameters)
	if err != nil {
		return out, metadata, err
	}
	key := made.action + string(input)
	s.mutex.Lock()
	found, asked := s.answers[key]
	s.mutex.Unlock()
	if !asked {
		out, metadata, err = next.HandleInitialize(ctx, in)
		found = s.keep(key, made, answer{out.Result, err})
	}
	if found.err != nil {
		return middleware.InitializeOutput{}, metadata, found.err
	}
	// The SDK writes its metadata into the answer that it is given.
	own := reflect.New(reflect.TypeOf(found.output).Elem())
	own.Elem().Set(reflect.ValueOf(found.output).Elem())
	return middleware.InitializeOutput{Result: own.Interface()}, metadata, nil
}

func (s *snapshot) keep(key string, made call, found answer) answer {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if found.err != nil {
		service, operation, _ := strings.Cut(made.action, ":")
		// A refusal of another kind is an answer, such as that a launch template has gone.
		if fault := cloud.FaultOf(&smithy.OperationError{ServiceID: service, OperationName: operation, Err: found.err}); fault.Kind != fleet.Rejected {
			s.gaps[made.action] = cmp.Or(s.gaps[made.action], gapOf(fault, made.hides))
			if made.empty != nil {
				found = answer{output: reflect.New(made.empty).Interface()}
			}
		}
	}
	s.answers[key] = found
	return found
}

func gapOf(fault *fleet.Fault, hides string) Gap {
	return Gap{Action: fault.Action, Denied: fault.Kind == fleet.Denied, Error: fault.Code + ": " + fault.Message, Hides: hides}
}

// failure words the gap that an action has left; it is zero if every such call was answered.
func (s *snapshot) failure(action string) fleet.Problem {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if gap, failed := s.gaps[action]; failed {
		return gap.Problem()
	}
	return fleet.Problem{}
}

// explain words an error of a call that was made through the snapshot.
func (s *snapshot) explain(err error) fleet.Problem {
	fault := cloud.FaultOf(err)
	return cmp.Or(s.failure(fault.Action), gapOf(fault, "a part of the workload").Problem())
}

func (s *snapshot) gapList() []Gap {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return append([]Gap{}, slices.SortedFunc(maps.Values(s.gaps), func(a, b Gap) int { return cmp.Compare(a.Action, b.Action) })...)
}
