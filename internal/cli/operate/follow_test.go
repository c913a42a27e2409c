package operate_test

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/amiroll/amiroll/internal/api"
	"github.com/amiroll/amiroll/internal/cli"
	"github.com/amiroll/amiroll/internal/cli/term"
)

func TestWaitPollsBrieflyUnlessTheFunctionIsOfAnEarlierRelease(t *testing.T) {
	var brief []bool
	earlier := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var asked api.Request
		_ = json.NewDecoder(r.Body).Decode(&asked) // a bad request fails the test below
		answer := `{"request": {"id": "mine", "final": true, "succeeded": true}}`
		if brief = append(brief, asked.Brief); asked.Brief {
			w.Header().Set("X-Amz-Function-Error", "Unhandled")
			answer = `{"errorType": "` + api.InvalidRequestType + `", "errorMessage": "status does not take \"brief\""}`
		}
		_, _ = io.WriteString(w, answer)
	}))
	defer earlier.Close()
	for name, value := range map[string]string{
		"AWS_ENDPOINT_URL": earlier.URL, "AWS_REGION": "us-east-1", "AWS_ACCESS_KEY_ID": "test", "AWS_SECRET_ACCESS_KEY": "test",
		"AWS_EC2_METADATA_DISABLED": "true", "AWS_PROFILE": "", "AWS_CONFIG_FILE": "/nonexistent", "AWS_SHARED_CREDENTIALS_FILE": "/nonexistent",
	} {
		t.Setenv(name, value)
	}
	var printed strings.Builder
	env := term.System()
	env.Out, env.Err = &printed, &printed
	if code := cli.Run(t.Context(), env, []string{"status", "--id", "mine", "--wait"}); code != 0 || !slices.Equal(brief, []bool{true, false}) {
		t.Errorf("exit %d after the polls %v: %s", code, brief, printed.String())
	}
}
