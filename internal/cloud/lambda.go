package cloud

import (
	"context"
	"errors"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/lambda"
	"github.com/aws/aws-sdk-go-v2/service/lambda/types"
)

// WakeRoller asks the function for a pass, without waiting for it.
func (c *Client) WakeRoller(ctx context.Context, function string) error {
	_, err := c.lambda.Invoke(ctx, &lambda.InvokeInput{
		FunctionName: &function, InvocationType: types.InvocationTypeEvent, Payload: []byte(`{"trigger":"request"}`),
	})
	return err
}

// ConcurrencyQuota is how many invocations the account may run at once in the region, and how many of them no function has reserved.
type ConcurrencyQuota struct{ Total, Unreserved int }

// ConcurrencyQuota reads the quota.
func (c *Client) ConcurrencyQuota(ctx context.Context) (ConcurrencyQuota, error) {
	out, err := c.lambda.GetAccountSettings(ctx, &lambda.GetAccountSettingsInput{})
	if err != nil {
		return ConcurrencyQuota{}, err
	}
	if out.AccountLimit == nil {
		return ConcurrencyQuota{}, errors.New("the account's settings name no limits")
	}
	quota := ConcurrencyQuota{int(out.AccountLimit.ConcurrentExecutions), int(out.AccountLimit.ConcurrentExecutions)}
	if unreserved := out.AccountLimit.UnreservedConcurrentExecutions; unreserved != nil {
		quota.Unreserved = int(*unreserved)
	}
	return quota, nil
}

// QueueConcurrency is the limit on the invocations that a function's one event source mapping runs at once; zero is none.
func (c *Client) QueueConcurrency(ctx context.Context, function string) (limit int, mapped bool, err error) {
	out, err := c.lambda.ListEventSourceMappings(ctx, &lambda.ListEventSourceMappingsInput{FunctionName: &function})
	if err != nil || len(out.EventSourceMappings) == 0 {
		return 0, false, err
	}
	if scaling := out.EventSourceMappings[0].ScalingConfig; scaling != nil {
		limit = int(aws.ToInt32(scaling.MaximumConcurrency))
	}
	return limit, true, nil
}
