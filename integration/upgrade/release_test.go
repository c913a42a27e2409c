//go:build integration

// Package upgrade tests that today's functions finish what those of the last release began. It needs git and a full clone.
package upgrade

import (
	"archive/zip"
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"testing"

	"github.com/aws/aws-lambda-go/lambdacontext"

	"github.com/amiroll/amiroll/integration/upgrade/turn"
	"github.com/amiroll/amiroll/internal/sandbox/account"
	"github.com/amiroll/amiroll/internal/sandbox/sim"
	"github.com/amiroll/amiroll/internal/sandbox/transport"
	"github.com/amiroll/amiroll/internal/sandbox/wire"
)

const released = "93b18d6"

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// buildRelease builds testdata/host within the release's source. It sets no flag, so that the SDK comes from the build cache.
func buildRelease(t *testing.T) string {
	t.Helper()
	packed, err := exec.Command("git", "-C", "../..", "archive", "--format=zip", released, "go.mod", "go.sum", "internal").Output()
	if err != nil {
		t.Fatalf("git cannot show the release %s (%v): run this in a full clone, or run git fetch --unshallow", released, err)
	}
	archive, err := zip.NewReader(bytes.NewReader(packed), int64(len(packed)))
	check(t, err)
	source := t.TempDir()
	check(t, os.CopyFS(source, archive))
	check(t, os.CopyFS(filepath.Join(source, "host"), os.DirFS("testdata/host")))
	check(t, os.CopyFS(filepath.Join(source, "integration", "upgrade", "turn"), os.DirFS("turn")))
	build := exec.Command("go", "build", "-buildvcs=false", "-ldflags=-s -w", "-o", "functions", "./host")
	build.Dir, build.Env = source, append(os.Environ(), "GOWORK=off")
	if output, err := build.CombinedOutput(); err != nil {
		t.Fatalf("building %s: %v\n%s", released, err, output)
	}
	return filepath.Join(source, "functions")
}

// environment is one execution environment of a released function: a process that runs only while the sandbox waits for it.
type environment struct {
	*account.Account
	function string
	in       *json.Encoder
	out      *json.Decoder
}

func startEnvironment(t *testing.T, program, function string, a *account.Account) (*environment, error) {
	given, host := a.Settings(function), exec.Command(program, function)
	host.Stderr, host.Env = os.Stderr, []string{
		"AWS_REGION=" + sim.Region, "AWS_EC2_METADATA_DISABLED=true", "AMIROLL_PREFIX=" + given.Prefix, "AMIROLL_TABLE=" + given.Table,
		"AMIROLL_QUEUE_URL=" + given.QueueURL, "AMIROLL_TOPIC_ARN=" + given.TopicARN, "AMIROLL_ROLLER=" + given.Roller, "AMIROLL_TIMEOUT=" + given.Timeout.String(),
	}
	in, inErr := host.StdinPipe()
	out, outErr := host.StdoutPipe()
	if err := errors.Join(inErr, outErr, host.Start()); err != nil {
		return nil, err
	}
	t.Cleanup(func() { check(t, errors.Join(in.Close(), host.Wait())) })
	e := &environment{a, function, json.NewEncoder(in), json.NewDecoder(out)}
	return e, e.out.Decode(new(turn.Message))
}

func (e *environment) Invoke(ctx context.Context, payload []byte) ([]byte, error) {
	invocation, _ := lambdacontext.FromContext(ctx)
	for sent := (turn.Message{Body: payload, RequestID: invocation.AwsRequestID, ARN: invocation.InvokedFunctionArn}); ; {
		var received turn.Message
		sent.Now = e.World.Now()
		err := errors.Join(e.in.Encode(sent), e.out.Decode(&received))
		switch sent = (turn.Message{}); {
		case err != nil:
		case received.Kind == "sleep":
			e.World.Sleep(received.Sleep)
		case received.Kind == "call":
			sent.Body, err = e.serve(received.Body)
		case received.Error != "":
			err = errors.New(received.Error)
		default:
			return received.Body, nil
		}
		if err != nil {
			return nil, err
		}
	}
}

// serve answers an HTTP request, as the sandbox's server would.
func (e *environment) serve(text []byte) ([]byte, error) {
	request, err := http.ReadRequest(bufio.NewReader(bytes.NewReader(text)))
	if err != nil {
		return nil, err
	}
	recorded := httptest.NewRecorder()
	wire.Handler(e).ServeHTTP(recorded, request)
	response, answer := recorded.Result(), &bytes.Buffer{}
	response.Body, response.ContentLength = io.NopCloser(recorded.Body), int64(recorded.Body.Len())
	err = response.Write(answer)
	return answer.Bytes(), err
}

func (e *environment) InputOf(_, service, name string) (reflect.Type, error) {
	if operation := e.Gateway.Operation(service, name); operation != nil {
		return operation.Input, nil
	}
	return nil, e.Gateway.Unmodelled(e.function, service+":"+name)
}

func (e *environment) Call(ctx context.Context, _ string, input any) (any, error) {
	return e.Gateway.Call(ctx, transport.Caller{Principal: e.function}, input)
}
