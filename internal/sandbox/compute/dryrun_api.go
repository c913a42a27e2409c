package compute

import (
	"cmp"
	"context"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"

	"github.com/amiroll/amiroll/internal/sandbox/sim"
)

// RunInstances plays only a dry run from a launch template, whose answer is always an error.
// What could not launch is refused before permissions are looked at, so that it hides a missing one.
func (s *EC2) RunInstances(ctx context.Context, in *ec2.RunInstancesInput) (*ec2.RunInstancesOutput, error) {
	c, named := s.cloud, in.LaunchTemplate
	if !aws.ToBool(in.DryRun) || named == nil {
		return nil, sim.Unmodelled("RunInstances, other than a dry run from a launch template")
	}
	t, err := c.findTemplate(cmp.Or(aws.ToString(named.LaunchTemplateId), aws.ToString(named.LaunchTemplateName)))
	if err != nil {
		return nil, err
	}
	sources, err := c.sources(Launch{
		Template:  TemplateRef{ID: t.ID, Version: cmp.Or(aws.ToString(named.Version), "$Default")},
		Overrides: []Override{{InstanceType: string(in.InstanceType), Image: aws.ToString(in.ImageId)}},
	})
	if err != nil {
		return nil, sim.Refuse("InvalidLaunchTemplateId.VersionNotFound", "%s", Message(err))
	}
	if _, _, err := c.dryRun(sources[0].data); err != nil {
		return nil, err
	}
	if c.world.Authorize != nil {
		for _, need := range c.launchPermissions(sources[0]) {
			if c.world.Authorize(sim.Principal(ctx), need.action, need.resource) != nil {
				return nil, sim.Refuse("UnauthorizedOperation", "You are not authorized to perform this operation.")
			}
		}
	}
	return nil, sim.Refuse("DryRunOperation", "Request would have succeeded, but DryRun flag is set.")
}
