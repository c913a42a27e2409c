package operate

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/lambda"
	"github.com/aws/aws-sdk-go-v2/service/lambda/types"

	"github.com/amiroll/amiroll/internal/api"
	"github.com/amiroll/amiroll/internal/cli/accounts"
	"github.com/amiroll/amiroll/internal/cli/term"
	"github.com/amiroll/amiroll/internal/cloud"
	"github.com/amiroll/amiroll/internal/fleet"
)

// client reaches one install's control function.
type client struct {
	accounts.Place
	prefix string
	lambda *lambda.Client
}

func (c *client) function() string { return c.prefix + "-control" }

// encode checks a request as control would, so that a mistake needs no credentials to be found.
func encode(r api.Request) ([]byte, error) {
	payload, err := json.Marshal(r)
	if err == nil {
		_, err = api.Decode(payload)
	}
	if err != nil {
		return nil, term.BadInput("%w", err)
	}
	return payload, nil
}

// ask sends a request. Whatever changes nothing goes through the read-only alias, so a viewer may send it.
func ask[T any](ctx context.Context, c *client, r api.Request) (answer T, _ error) {
	payload, err := encode(r)
	if err != nil {
		return answer, err
	}
	input := &lambda.InvokeInput{FunctionName: new(c.function()), Payload: payload}
	if !r.Changes() || r.DryRun {
		input.Qualifier = new(api.ReadOnlyAlias)
	}
	out, err := c.lambda.Invoke(ctx, input)
	if err == nil && out.FunctionError != nil && r.Action == api.ActionWait && bytes.Contains(out.Payload, []byte(api.NeedsOperator)) {
		// A viewer is denied this, and keeps the first answer.
		if fuller, err := c.lambda.Invoke(ctx, &lambda.InvokeInput{FunctionName: input.FunctionName, Payload: payload}); err == nil {
			out = fuller
		}
	}
	switch {
	case err != nil:
		return answer, c.explain(err, input)
	case out.FunctionError != nil:
		return answer, c.functionError(out.Payload)
	}
	if err := json.Unmarshal(out.Payload, &answer); err != nil {
		return answer, fmt.Errorf("the answer of %s cannot be read; is it the same release as this command? %w", c.function(), err)
	}
	return answer, nil
}

// askAll follows an answer through its pages. add takes each, and returns the token of the next.
func askAll[T any](ctx context.Context, c *client, r api.Request, add func(page T) (next string)) error {
	for {
		page, err := ask[T](ctx, c, r)
		if err != nil {
			return err
		}
		if r.Page = add(page); r.Page == "" {
			return nil
		}
	}
}

var errEarlierRelease = errors.New("of an earlier release than this command")

// unansweredError is a request whose fate is not known: it may be worth sending again.
type unansweredError struct{ error }

func (e unansweredError) Unwrap() error { return e.error }

func unanswered(err error) bool {
	_, is := errors.AsType[unansweredError](err)
	return is
}

func (c *client) explain(err error, input *lambda.InvokeInput) error {
	if _, missing := errors.AsType[*types.ResourceNotFoundException](err); missing {
		return fmt.Errorf("there is no function %s in %s: check --prefix, --region and --profile", c.function(), c.Region)
	}
	switch fault := cloud.FaultOf(err); fault.Kind {
	case fleet.Denied:
		policy := "operator_policy_arn"
		if aws.ToString(input.Qualifier) != "" {
			policy = "viewer_policy_arn"
		}
		return fmt.Errorf("you may not invoke %s: check your credentials, and that your role has the module's %s\n%s", c.function(), policy, fault.Message)
	case fleet.Rejected:
		return fmt.Errorf("%s cannot be invoked: %w", c.function(), err)
	}
	return unansweredError{fmt.Errorf("%s cannot be reached: %w", c.function(), err)}
}

func (c *client) functionError(payload []byte) error {
	var failure struct {
		Message string `json:"errorMessage"`
		Type    string `json:"errorType"`
	}
	if json.Unmarshal(payload, &failure) != nil || failure.Message == "" {
		failure.Message = string(payload)
	}
	switch failure.Type {
	case api.InvalidRequestType:
		// The request has been checked here already.
		if strings.HasPrefix(failure.Message, "there is no action") || strings.Contains(failure.Message, " does not take ") {
			return fmt.Errorf("%s is %w, so upgrade the module: %s", c.function(), errEarlierRelease, failure.Message)
		}
		return term.BadInput("%s", failure.Message)
	case api.RefusedType, api.NotReadyType:
		return errors.New(failure.Message)
	}
	return unansweredError{fmt.Errorf("%s failed: %s", c.function(), failure.Message)}
}
