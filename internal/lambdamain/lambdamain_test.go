package lambdamain

import (
	"log/slog"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws/transport/http"

	"github.com/amiroll/amiroll/internal/cloud"
)

func setEnvironment(t *testing.T) {
	for name, value := range map[string]string{
		"AMIROLL_PREFIX": "ops", "AMIROLL_TABLE": "ops", "AMIROLL_QUEUE_URL": "queue", "AMIROLL_TOPIC_ARN": "topic",
		"AMIROLL_ROLLER": "ops-roller", "AMIROLL_TIMEOUT": "60s",
		"AWS_REGION": "eu-west-1", "AWS_ACCESS_KEY_ID": "dummy", "AWS_SECRET_ACCESS_KEY": "dummy", "AWS_SESSION_TOKEN": "session",
		"AWS_ENDPOINT_URL": "http://127.0.0.1:1", "AWS_EC2_METADATA_DISABLED": "true",
		"AWS_CONFIG_FILE": os.DevNull, "AWS_SHARED_CREDENTIALS_FILE": os.DevNull, "AWS_PROFILE": "", "AWS_DEFAULT_REGION": "", "AWS_CA_BUNDLE": "",
	} {
		t.Setenv(name, value)
	}
}

func TestAFunctionGetsItsSettingsAndRetries(t *testing.T) {
	setEnvironment(t)
	log := slog.New(slog.DiscardHandler)
	cfg, found, err := configure(log)
	if err != nil {
		t.Fatal(err)
	}
	if found.Prefix != "ops" || found.Timeout != time.Minute || found.Log != log || found.Metrics != os.Stdout {
		t.Errorf("got settings %+v", found)
	}
	if attempts := cfg.Retryer().MaxAttempts(); cfg.Region != "eu-west-1" || attempts != cloud.Attempts {
		t.Errorf("got region %s and %d attempts", cfg.Region, attempts)
	}
	if role, err := cfg.Credentials.Retrieve(t.Context()); err != nil || role.SessionToken != "session" || *cfg.BaseEndpoint != "http://127.0.0.1:1" {
		t.Errorf("got the credentials %+v, %v, and the endpoint %s", role, err, *cfg.BaseEndpoint)
	}
}

func TestACallThatHangsCannotUseUpTheInvocation(t *testing.T) {
	for invocation, want := range map[string]time.Duration{"60s": 10 * time.Second, "300s": 20 * time.Second} {
		setEnvironment(t)
		t.Setenv("AMIROLL_TIMEOUT", invocation)
		cfg, _, err := configure(slog.New(slog.DiscardHandler))
		if got := cfg.HTTPClient.(readOnlyBodies).HTTPClient.(*http.BuildableClient).GetTimeout(); err != nil || got != want {
			t.Errorf("in %s: got %s, %v", invocation, got, err)
		}
	}
}

func TestAMissingVariableIsNamed(t *testing.T) {
	for _, name := range []string{"AMIROLL_TABLE", "AWS_REGION"} {
		setEnvironment(t)
		t.Setenv(name, "")
		if _, _, err := configure(slog.New(slog.DiscardHandler)); err == nil || !strings.Contains(err.Error(), name) {
			t.Errorf("without %s, got %v", name, err)
		}
	}
}
