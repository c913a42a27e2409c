package compute

import (
	"cmp"
	"strings"

	"github.com/amiroll/amiroll/internal/sandbox/sim"
)

// AuthorizeLaunch checks what Auto Scaling's dry run of RunInstances needs of the caller.
func (c *Cloud) AuthorizeLaunch(principal string, l Launch) error {
	if c.world.Authorize == nil || l.Configuration != "" {
		return nil
	}
	sources, err := c.sources(l)
	for _, s := range sources {
		for _, need := range c.launchPermissions(s) {
			if c.world.Authorize(principal, need.action, need.resource) != nil {
				// Auto Scaling does not say which permission is missing.
				return sim.Refuse("AccessDenied", "You are not authorized to use launch template: %s", s.template.ID)
			}
		}
	}
	return err
}

type permission struct{ action, resource string }

func (c *Cloud) launchPermissions(s source) []permission {
	id, _ := c.imageID(s.data)
	needs := []permission{
		{"ec2:RunInstances", sim.ARN("ec2", "launch-template/"+s.template.ID)},
		{"ec2:RunInstances", "arn:" + sim.Partition + ":ec2:" + sim.Region + "::image/" + id},
		{"ec2:RunInstances", sim.ARN("ec2", "instance/*")},
	}
	if s.data.Profile != "" {
		needs = append(needs, permission{"iam:PassRole", IAMARN("role/" + cmp.Or(s.data.Role, s.data.Profile))})
	}
	if len(s.data.Tags) > 0 {
		needs = append(needs, permission{"ec2:CreateTags", sim.ARN("ec2", "instance/*")})
	}
	if name, aliased := s.data.alias(); aliased {
		needs = append(needs, permission{"ssm:GetParameters", ParameterARN(name)})
	}
	return needs
}

// IAMARN names a role or an instance profile in the sandbox's account.
func IAMARN(resource string) string {
	return "arn:" + sim.Partition + ":iam::" + sim.Account + ":" + resource
}

// ParameterARN names the SSM parameter that a key reads. Public parameters belong to no account.
func ParameterARN(key string) string {
	if strings.HasPrefix(key, "arn:") {
		return key
	}
	name, _, _ := strings.Cut(strings.TrimPrefix(key, "/"), ":")
	if strings.HasPrefix(name, "aws/service/") {
		return "arn:" + sim.Partition + ":ssm:" + sim.Region + "::parameter/" + name
	}
	return sim.ARN("ssm", "parameter/"+name)
}
