// Package wire speaks AWS's wire protocols for the simulated services: query, EC2 query, JSON, CBOR and Lambda's REST.
// It knows no operation but Lambda's Invoke: the SDK's types are read and written by reflection.
package wire

import (
	"context"
	"errors"
	"io"
	"net/http"
	"reflect"
	"regexp"
	"strings"

	"github.com/aws/smithy-go"

	"github.com/amiroll/amiroll/internal/sandbox/sim"
	"github.com/amiroll/amiroll/internal/sandbox/transport"
)

// largestBody is above what any of the services takes.
const largestBody = 8 << 20

// requestID is the same for every answer, so that serving a request draws nothing from the seed.
const requestID = "00000000-0000-0000-0000-000000000000"

// Backend is what the requests are for. Its methods are called from many goroutines.
type Backend interface {
	// InputOf returns the SDK's input struct for an operation, or the error for one that is not modelled.
	InputOf(accessKey, service, operation string) (reflect.Type, error)
	Call(ctx context.Context, accessKey string, input any) (any, error)
}

// protocol is one request, in the protocol that it came in.
type protocol interface {
	operation() (service, name string)
	read(input reflect.Value) error
	answer(w http.ResponseWriter, output reflect.Value)
	refuse(w http.ResponseWriter, status int, refusal smithy.APIError)
}

// Handler serves all of the services on one endpoint. Signatures are not checked.
func Handler(backend Backend) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, largestBody))
		if err != nil {
			http.Error(w, "The request could not be read, or is over 8 MB.", http.StatusRequestEntityTooLarge)
			return
		}
		request := recognise(r, body)
		if request == nil {
			http.Error(w, "This is not a request of an AWS service that the sandbox plays. Its own pages are under /_sandbox/.", http.StatusNotFound)
			return
		}
		w.Header().Set("X-Amzn-Requestid", requestID)
		output, err := perform(r, backend, request)
		if err == nil {
			request.answer(w, reflect.ValueOf(output).Elem())
			return
		}
		if errors.Is(err, transport.ErrAnswerLost) {
			panic(http.ErrAbortHandler) // net/http's way to drop the connection
		}
		refusal, ok := errors.AsType[smithy.APIError](err)
		if !ok {
			refusal = &smithy.GenericAPIError{Code: "InternalFailure", Message: err.Error(), Fault: smithy.FaultServer}
		}
		service, _ := request.operation()
		request.refuse(w, transport.Status(service, refusal), refusal)
	})
}

func recognise(r *http.Request, body []byte) protocol {
	switch {
	case r.Header.Get("Smithy-Protocol") == cborProtocol:
		return newCBOR(r, body)
	case r.Header.Get("X-Amz-Target") != "":
		return newJSON(r, body)
	case lambdaPath.MatchString(r.URL.Path):
		return lambdaRequest{r, body}
	}
	return newQuery(r, body)
}

var credential = regexp.MustCompile(`Credential=([^/]+)/`)

func perform(r *http.Request, backend Backend, request protocol) (any, error) {
	accessKey := ""
	if found := credential.FindStringSubmatch(r.Header.Get("Authorization")); found != nil {
		accessKey = found[1]
	}
	service, name := request.operation()
	shape, err := backend.InputOf(accessKey, service, name)
	if err != nil {
		return nil, err
	}
	input := reflect.New(shape)
	if err := request.read(input.Elem()); err != nil {
		return nil, sim.Refuse("SerializationException", "%v", err)
	}
	return backend.Call(r.Context(), accessKey, input.Interface())
}

// targets maps the names that JSON and CBOR requests give their services to IAM prefixes.
var targets = map[string]string{
	"AmazonEC2ContainerServiceV20141113": "ecs", "AmazonSSM": "ssm", "AmazonSQS": "sqs", "DynamoDB_20120810": "dynamodb", "GraniteServiceVersion20100801": "cloudwatch",
}

func serviceOfTarget(target string) string {
	if service, known := targets[target]; known {
		return service
	}
	return target
}

func blame(refusal smithy.APIError) string {
	if refusal.ErrorFault() == smithy.FaultServer {
		return "Receiver"
	}
	return "Sender"
}

// shapeOf is the name that JSON and CBOR give an error: its shape's, where query has a code of its own.
func shapeOf(refusal smithy.APIError) string {
	if shape := reflect.TypeOf(refusal).Elem(); strings.HasSuffix(shape.PkgPath(), "/types") && strings.Contains(shape.PkgPath(), "aws-sdk-go") {
		return shape.Name()
	}
	return refusal.ErrorCode()
}

// sqsCodes are the codes that SQS's errors kept from its time on the query protocol.
var sqsCodes = map[string]string{
	"QueueDoesNotExist": "NonExistentQueue", "MessageNotInflight": "MessageNotInflight",
	"EmptyBatchRequest": "EmptyBatchRequest", "TooManyEntriesInBatchRequest": "TooManyEntriesInBatchRequest",
	"InvalidBatchEntryId": "InvalidBatchEntryId", "BatchEntryIdsNotDistinct": "BatchEntryIdsNotDistinct",
}

// addQueryCode gives the older code too, for the services that have moved on from the query protocol.
func addQueryCode(w http.ResponseWriter, service string, refusal smithy.APIError) {
	code := refusal.ErrorCode()
	if older, renamed := sqsCodes[code]; renamed {
		code = "AWS.SimpleQueueService." + older
	}
	if service == "sqs" || service == "cloudwatch" {
		w.Header().Set("X-Amzn-Query-Error", code+";"+blame(refusal))
	}
}

func send(w http.ResponseWriter, status int, contentType string, body []byte) {
	w.Header().Set("Content-Type", contentType)
	w.WriteHeader(status)
	_, _ = w.Write(body) // a client that has gone needs no answer
}
