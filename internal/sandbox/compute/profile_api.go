package compute

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/iam"
	"github.com/aws/aws-sdk-go-v2/service/iam/types"

	"github.com/amiroll/amiroll/internal/sandbox/reads"
	"github.com/amiroll/amiroll/internal/sandbox/sim"
)

// IAM serves instance profiles. Each that a launch template or configuration names exists, with one role.
type IAM struct{ Cloud *Cloud }

// ListInstanceProfiles lists them by name.
func (s IAM) ListInstanceProfiles(_ context.Context, in *iam.ListInstanceProfilesInput) (*iam.ListInstanceProfilesOutput, error) {
	size := int(cmp.Or(aws.ToInt32(in.MaxItems), 100))
	switch {
	case size < 1 || size > 1000:
		return nil, sim.Refuse("ValidationError", "Value at 'maxItems' failed to satisfy constraint: Member must have value between 1 and 1000")
	case in.PathPrefix != nil:
		return nil, sim.Unmodelled("PathPrefix")
	}
	roles := s.Cloud.profileRoles()
	page, next, err := reads.Listing[string]{Items: slices.Sorted(maps.Keys(roles)), Token: in.Marker, Size: size}.PageByPosition(s.Cloud.world)
	if err != nil {
		return nil, err
	}
	out := &iam.ListInstanceProfilesOutput{InstanceProfiles: []types.InstanceProfile{}, IsTruncated: next != nil, Marker: next}
	for _, name := range page {
		out.InstanceProfiles = append(out.InstanceProfiles, types.InstanceProfile{
			InstanceProfileName: new(name), Arn: new(IAMARN("instance-profile/" + name)), Path: new("/"),
			Roles: []types.Role{{RoleName: new(roles[name]), Arn: new(IAMARN("role/" + roles[name])), Path: new("/")}},
		})
	}
	return out, nil
}

func (c *Cloud) profileRoles() map[string]string {
	roles := map[string]string{}
	note := func(data LaunchData) {
		if data.Profile != "" && (data.Role != "" || roles[data.Profile] == "") {
			roles[data.Profile] = cmp.Or(data.Role, data.Profile)
		}
	}
	for _, template := range c.templates.byName {
		for _, version := range template.Versions {
			note(version.LaunchData)
		}
	}
	for _, configuration := range c.configurations.byName {
		note(configuration.LaunchData)
	}
	return roles
}
