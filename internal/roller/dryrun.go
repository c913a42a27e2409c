package roller

import (
	"context"

	"github.com/amiroll/amiroll/internal/cloud"
	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/rollout"
	"github.com/amiroll/amiroll/internal/rollout/mover"
)

// tryLaunches makes the dry run that Auto Scaling would make during an update of a stack with no service role.
// Only the roller's answer counts, and a policy that observes earns it no permission.
func (p *pass) tryLaunches(ctx context.Context, view *rollout.View, record *rollout.Record) *fleet.Fault {
	if !mover.NeedsDryRun(view, record) {
		return nil
	}
	tried := map[[2]string]bool{}
	for _, member := range view.Workload.Members {
		for _, source := range member.Sources {
			version := [2]string{source.TemplateID, source.Version}
			if source.TemplateID == "" || tried[version] {
				continue
			}
			tried[version] = true
			if fault := cloud.FaultOf(p.cloud.TryLaunch(ctx, source, member.Subnet)); fault != nil {
				fault.Message = "for " + member.Name + ": " + fault.Message
				return fault
			}
		}
	}
	return nil
}
