package cloud

import (
	"context"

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
