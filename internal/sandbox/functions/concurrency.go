package functions

import (
	"context"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/lambda"
	"github.com/aws/aws-sdk-go-v2/service/lambda/types"
)

// DefaultQuota is the concurrency of an account that is no longer new.
const DefaultQuota = 1000

// GetAccountSettings gives only the concurrency.
func (l *Lambda) GetAccountSettings(context.Context, *lambda.GetAccountSettingsInput) (*lambda.GetAccountSettingsOutput, error) {
	return &lambda.GetAccountSettingsOutput{AccountLimit: &types.AccountLimit{
		ConcurrentExecutions: int32(l.Quota), UnreservedConcurrentExecutions: new(int32(l.Quota - l.Reserved)),
	}}, nil
}

// Mapping is a queue that feeds a function.
type Mapping struct {
	Function, QueueARN string
	// MaxConcurrency points at the queue's own limit, of which zero is none.
	MaxConcurrency *int
}

// ListEventSourceMappings filters by a function's name.
func (l *Lambda) ListEventSourceMappings(_ context.Context, in *lambda.ListEventSourceMappingsInput) (*lambda.ListEventSourceMappingsOutput, error) {
	out := &lambda.ListEventSourceMappingsOutput{}
	for _, mapping := range l.Mappings {
		if name := aws.ToString(in.FunctionName); name != "" && name != mapping.Function {
			continue
		}
		listed := types.EventSourceMappingConfiguration{EventSourceArn: &mapping.QueueARN, FunctionArn: new(l.functions[mapping.Function].ARN("")), State: new("Enabled")}
		if limit := *mapping.MaxConcurrency; limit > 0 {
			listed.ScalingConfig = &types.ScalingConfig{MaximumConcurrency: new(int32(limit))}
		}
		out.EventSourceMappings = append(out.EventSourceMappings, listed)
	}
	return out, nil
}
