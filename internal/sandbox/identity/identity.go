// Package identity plays STS, as far as telling callers who they are.
package identity

import (
	"context"

	"github.com/aws/aws-sdk-go-v2/service/sts"

	"github.com/amiroll/amiroll/internal/sandbox/sim"
)

// STS takes every caller for a session of a role that is named after its principal.
type STS struct{}

// GetCallerIdentity needs no permission.
func (STS) GetCallerIdentity(ctx context.Context, _ *sts.GetCallerIdentityInput) (*sts.GetCallerIdentityOutput, error) {
	return &sts.GetCallerIdentityOutput{
		Account: new(sim.Account), UserId: new("AROASANDBOX:sandbox"),
		Arn: new("arn:" + sim.Partition + ":sts::" + sim.Account + ":assumed-role/" + sim.Principal(ctx) + "/sandbox"),
	}, nil
}
