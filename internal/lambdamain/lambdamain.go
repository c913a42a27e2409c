// Package lambdamain starts a function under the Lambda runtime. It is all that the three mains share.
package lambdamain

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"time"
	_ "time/tzdata" // the runtime has no zone data of its own

	"github.com/aws/aws-lambda-go/lambda"
	"github.com/aws/aws-lambda-go/lambdacontext"
	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/transport/http"
	"github.com/aws/aws-sdk-go-v2/config"

	"github.com/amiroll/amiroll/internal/cloud"
	"github.com/amiroll/amiroll/internal/settings"
)

// callTimeout makes a call that hangs fail, so that its two attempts take at most a third of the invocation.
func callTimeout(invocation time.Duration) time.Duration { return min(invocation/6, 20*time.Second) }

// Start builds the handler once and serves invocations until the process ends.
func Start[H lambda.Handler](name string, build func(aws.Config, settings.Settings, settings.Clock) H) {
	log := lambdacontext.NewLogger().With("function", name, "version", settings.Version)
	cfg, found, err := configure(log)
	if err != nil {
		log.Error("cannot start", "error", err)
		os.Exit(1)
	}
	log.Info("started")
	lambda.Start(build(cfg, found, settings.SystemClock{}))
}

// configure reads the module's variables, and the SDK's own, such as AWS_USE_FIPS_ENDPOINT and AWS_CA_BUNDLE.
func configure(log *slog.Logger) (aws.Config, settings.Settings, error) {
	found, err := settings.FromEnvironment(os.Getenv)
	if err != nil {
		return aws.Config{}, found, err
	}
	found.Log, found.Metrics = log, os.Stdout
	cfg, err := config.LoadDefaultConfig(context.Background(),
		config.WithRetryer(cloud.Retryer), config.WithHTTPClient(http.NewBuildableClient().WithTimeout(callTimeout(found.Timeout))))
	if err != nil {
		return cfg, found, fmt.Errorf("the AWS configuration cannot be read: %w", err)
	}
	if cfg.Region == "" {
		return cfg, found, errors.New("AWS_REGION is not set: Lambda sets it, and elsewhere you must")
	}
	// The SDK can add a CA bundle only to a client of its own, so the wrapping comes last.
	cfg.HTTPClient = readOnlyBodies{cfg.HTTPClient}
	return cfg, found, nil
}
