// Command host runs one function of an earlier release, inside whose source it is built. It stands in for Lambda's
// runtime: invocations, AWS calls and the clock all go over its standard input and output, so that time is the sandbox's.
package main

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"io"
	"log"
	"log/slog"
	"net/http"
	"net/http/httputil"
	"os"
	"time"
	_ "time/tzdata"

	"github.com/aws/aws-lambda-go/lambda"
	"github.com/aws/aws-lambda-go/lambdacontext"
	"github.com/aws/aws-sdk-go-v2/aws"

	"github.com/amiroll/amiroll/integration/upgrade/turn"
	"github.com/amiroll/amiroll/internal/cloud"
	"github.com/amiroll/amiroll/internal/control"
	"github.com/amiroll/amiroll/internal/gate"
	"github.com/amiroll/amiroll/internal/roller"
	"github.com/amiroll/amiroll/internal/settings"
)

// link is the function's clock and its HTTP client.
type link struct {
	in  *json.Decoder
	out *json.Encoder
	now time.Time
}

func (l *link) exchange(sent turn.Message) (received turn.Message) {
	if l.out.Encode(sent) != nil || l.in.Decode(&received) != nil {
		os.Exit(0) // the test is over
	}
	l.now = received.Now
	return received
}

func (l *link) Now() time.Time { return l.now }

func (l *link) Sleep(ctx context.Context, d time.Duration) error {
	l.exchange(turn.Message{Kind: "sleep", Sleep: d})
	return ctx.Err()
}

func (l *link) Do(request *http.Request) (*http.Response, error) {
	if request.Body != nil {
		request.Body = struct{ io.ReadCloser }{request.Body}
	}
	text, err := httputil.DumpRequestOut(request, true)
	if err != nil {
		return nil, err
	}
	return http.ReadResponse(bufio.NewReader(bytes.NewReader(l.exchange(turn.Message{Kind: "call", Body: text}).Body)), request)
}

func main() {
	name, l := os.Args[1], &link{in: json.NewDecoder(os.Stdin), out: json.NewEncoder(os.Stdout)}
	given, err := settings.FromEnvironment(os.Getenv)
	if err != nil {
		log.Fatal(err)
	}
	given.Log, given.Metrics = slog.New(slog.DiscardHandler), io.Discard
	cfg := aws.Config{
		Region: os.Getenv("AWS_REGION"), HTTPClient: l, Retryer: cloud.Retryer, BaseEndpoint: aws.String("http://127.0.0.1"),
		Credentials: aws.CredentialsProviderFunc(func(context.Context) (aws.Credentials, error) {
			return aws.Credentials{AccessKeyID: name, SecretAccessKey: "test"}, nil
		}),
	}
	invocation := l.exchange(turn.Message{Kind: "started"})
	var handler lambda.Handler
	switch name {
	case "roller":
		handler = roller.New(cfg, given, l)
	case "gate":
		handler = gate.New(cfg, given, l)
	default:
		handler = control.New(cfg, given, l)
	}
	for {
		ctx := lambdacontext.NewContext(context.Background(), &lambdacontext.LambdaContext{AwsRequestID: invocation.RequestID, InvokedFunctionArn: invocation.ARN})
		result := turn.Message{Kind: "result"}
		if result.Body, err = handler.Invoke(ctx, invocation.Body); err != nil {
			result.Error = err.Error()
		}
		invocation = l.exchange(result)
	}
}
