package wire

import (
	"net/http"
	"reflect"
	"regexp"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/lambda"
	"github.com/aws/aws-sdk-go-v2/service/lambda/types"
	"github.com/aws/smithy-go"
)

var (
	lambdaPath = regexp.MustCompile(`^/20\d\d-\d\d-\d\d/`)
	invokePath = regexp.MustCompile(`^/2015-03-31/functions/([^/]+)/invocations$`)
)

// lambdaReads are by path.
var lambdaReads = map[string]string{
	"/2016-08-19/account-settings":      "GetAccountSettings",
	"/2015-03-31/event-source-mappings": "ListEventSourceMappings",
}

// lambdaRequest is in Lambda's REST protocol.
type lambdaRequest struct {
	*http.Request
	body []byte
}

func (l lambdaRequest) operation() (service, name string) {
	if l.Method == http.MethodPost && invokePath.MatchString(l.URL.Path) {
		return "lambda", "Invoke"
	}
	if name, known := lambdaReads[strings.TrimSuffix(l.URL.Path, "/")]; known && l.Method == http.MethodGet {
		return "lambda", name
	}
	return "lambda", l.Method + " " + l.URL.Path
}

func (l lambdaRequest) read(input reflect.Value) error {
	if l.Method == http.MethodGet {
		query := map[string]any{}
		for name := range l.URL.Query() {
			query[name] = l.URL.Query().Get(name)
		}
		return fill(input, query)
	}
	invoke := lambda.InvokeInput{
		FunctionName: &invokePath.FindStringSubmatch(l.URL.Path)[1], Payload: l.body,
		InvocationType: types.InvocationType(l.Header.Get("X-Amz-Invocation-Type")),
	}
	if qualifier := l.URL.Query().Get("Qualifier"); qualifier != "" {
		invoke.Qualifier = &qualifier
	}
	input.Set(reflect.ValueOf(invoke))
	return nil
}

func (lambdaRequest) answer(w http.ResponseWriter, output reflect.Value) {
	result, invoked := output.Interface().(lambda.InvokeOutput)
	if !invoked {
		sendJSON(w, http.StatusOK, "application/json", treeOf(output, func(at time.Time) any { return epochSeconds(at) }))
		return
	}
	if result.FunctionError != nil {
		w.Header().Set("X-Amz-Function-Error", *result.FunctionError)
	}
	if result.ExecutedVersion != nil {
		w.Header().Set("X-Amz-Executed-Version", *result.ExecutedVersion)
	}
	send(w, int(result.StatusCode), "application/json", result.Payload)
}

func (lambdaRequest) refuse(w http.ResponseWriter, status int, refusal smithy.APIError) {
	w.Header().Set("X-Amzn-Errortype", shapeOf(refusal))
	sendJSON(w, status, "application/json", errorTree(refusal))
}
