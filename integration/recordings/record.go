package recordings

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/smithy-go"
	"github.com/aws/smithy-go/middleware"
)

// Recorder saves each answer as it comes, so that a run that fails keeps what it saw. It is for one goroutine.
type Recorder struct {
	Folder string
	// Step names the folder, within that one, for the answers to come.
	Step string
	// Err is the first failure to save one.
	Err error

	count int
	// last is by step and operation, so that a poll is saved only when its answer changes.
	last map[string][]byte
}

// Recorded returns the configuration with its clients' answers saved.
func (r *Recorder) Recorded(cfg aws.Config) aws.Config {
	saving := middleware.InitializeMiddlewareFunc("Recorder", func(
		ctx context.Context, in middleware.InitializeInput, next middleware.InitializeHandler,
	) (middleware.InitializeOutput, middleware.Metadata, error) {
		out, metadata, err := next.HandleInitialize(ctx, in)
		service := strings.ToLower(strings.ReplaceAll(middleware.GetServiceID(ctx), " ", ""))
		if failed := r.save(service+"."+middleware.GetOperationName(ctx), out.Result, err); r.Err == nil {
			r.Err = failed
		}
		return out, metadata, err
	})
	cfg.APIOptions = append(slices.Clone(cfg.APIOptions), func(stack *middleware.Stack) error { return stack.Initialize.Add(saving, middleware.Before) })
	return cfg
}

func (r *Recorder) save(call string, output any, failure error) error {
	status := http.StatusOK
	if refusal, refused := errors.AsType[smithy.APIError](failure); refused {
		status, output = http.StatusBadRequest, map[string]any{"Error": map[string]string{"Code": refusal.ErrorCode(), "Message": refusal.ErrorMessage()}}
	} else if failure != nil {
		return nil //nolint:nilerr // no answer came, and the caller has the error
	}
	var data any
	text, err := json.Marshal(output)
	if err = errors.Join(err, json.Unmarshal(text, &data)); err != nil {
		return err
	}
	if text, err = json.MarshalIndent(map[string]any{"status_code": status, "data": withoutBlanks(data)}, "", "  "); err != nil {
		return err
	}
	text = []byte(Anonymous(string(text)) + "\n")
	if bytes.Equal(r.last[r.Step+call], text) {
		return nil
	}
	if r.last == nil {
		r.last = map[string][]byte{}
	}
	r.last[r.Step+call] = text
	r.count++
	folder := filepath.Join(r.Folder, r.Step)
	return errors.Join(os.MkdirAll(folder, 0o755), os.WriteFile(filepath.Join(folder, fmt.Sprintf("%s_%d.json", call, r.count)), text, 0o644))
}

// withoutBlanks drops what the answer did not have, and page tokens, which may encode the account.
func withoutBlanks(value any) any {
	switch value := value.(type) {
	case map[string]any:
		for key, inner := range value {
			if value[key] = withoutBlanks(inner); inner == nil || key == "ResultMetadata" || key == "NextToken" {
				delete(value, key)
			}
		}
	case []any:
		for _, inner := range value {
			withoutBlanks(inner)
		}
	}
	return value
}

var (
	accountID = regexp.MustCompile(`[0-9]{12,}`)
	person    = regexp.MustCompile(`:(user|assumed-role|federated-user)/[\w+=,.@/-]+`)
	// EC2's token for a denial holds the caller's account and name.
	encodedDenial = regexp.MustCompile(` ?Encoded authorization failure message: [\w-]*`)
)

// Anonymous removes every account's id from text, and the name of whoever made a call.
func Anonymous(text string) string {
	text = accountID.ReplaceAllStringFunc(text, func(digits string) string {
		if len(digits) > 12 {
			return digits
		}
		return "111111111111"
	})
	return encodedDenial.ReplaceAllString(person.ReplaceAllString(text, ":$1/caller"), "")
}
