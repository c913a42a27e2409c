package cloud

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	scalingtypes "github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/amiroll/amiroll/internal/fleet"
)

const templatesPerPage = 200

// LaunchTemplate is what holds for all of a launch template's versions.
type LaunchTemplate struct {
	Name string
	// Latest and Default are the numbers that $Latest and $Default stand for.
	Latest, Default string
	Tags            map[string]string
	// Operator is the service that alone may change it, if one does.
	Operator string
}

// LaunchTemplates lists every launch template, by id.
func (c *Client) LaunchTemplates(ctx context.Context) (map[string]LaunchTemplate, error) {
	return c.listTemplates(ctx, &ec2.DescribeLaunchTemplatesInput{MaxResults: aws.Int32(templatesPerPage)})
}

// LaunchTemplate reads one. It is zero if there is none.
func (c *Client) LaunchTemplate(ctx context.Context, id string) (LaunchTemplate, error) {
	found, err := c.listTemplates(ctx, &ec2.DescribeLaunchTemplatesInput{LaunchTemplateIds: []string{id}})
	if hasCode(err, "InvalidLaunchTemplateId.NotFound") {
		err = nil
	}
	return found[id], err
}

func (c *Client) listTemplates(ctx context.Context, input *ec2.DescribeLaunchTemplatesInput) (map[string]LaunchTemplate, error) {
	found := map[string]LaunchTemplate{}
	err := eachPage(ctx, ec2.NewDescribeLaunchTemplatesPaginator(c.ec2, input), func(page *ec2.DescribeLaunchTemplatesOutput) {
		for _, described := range page.LaunchTemplates {
			template := LaunchTemplate{
				Name: aws.ToString(described.LaunchTemplateName), Tags: map[string]string{},
				Latest: versionText(described.LatestVersionNumber), Default: versionText(described.DefaultVersionNumber),
			}
			for _, tag := range described.Tags {
				template.Tags[aws.ToString(tag.Key)] = aws.ToString(tag.Value)
			}
			if operator := described.Operator; operator != nil && aws.ToBool(operator.Managed) {
				template.Operator = cmp.Or(aws.ToString(operator.Principal), "another service")
			}
			found[aws.ToString(described.LaunchTemplateId)] = template
		}
	})
	if err != nil {
		return nil, err
	}
	return found, nil
}

// CountVersions reads all of a launch template's versions, as EC2 has no count of them.
func (c *Client) CountVersions(ctx context.Context, id string) (count int, _ error) {
	input := &ec2.DescribeLaunchTemplateVersionsInput{LaunchTemplateId: &id, MaxResults: aws.Int32(templatesPerPage)}
	err := eachPage(ctx, ec2.NewDescribeLaunchTemplateVersionsPaginator(c.ec2, input), func(page *ec2.DescribeLaunchTemplateVersionsOutput) {
		count += len(page.LaunchTemplateVersions)
	})
	return count, err
}

// describeVersion returns nil if there is no such version. Its data is never nil.
func (c *Client) describeVersion(ctx context.Context, id, version string) (*types.LaunchTemplateVersion, error) {
	// Even a listing of one may begin with an empty page.
	var found []types.LaunchTemplateVersion
	input := &ec2.DescribeLaunchTemplateVersionsInput{LaunchTemplateId: &id, Versions: []string{version}}
	err := eachPage(ctx, ec2.NewDescribeLaunchTemplateVersionsPaginator(c.ec2, input), func(page *ec2.DescribeLaunchTemplateVersionsOutput) {
		found = append(found, page.LaunchTemplateVersions...)
	})
	if hasCode(err, "InvalidLaunchTemplateId.NotFound", "InvalidLaunchTemplateId.VersionNotFound") {
		return nil, nil
	}
	if err != nil || len(found) == 0 {
		return nil, err
	}
	found[0].LaunchTemplateData = cmp.Or(found[0].LaunchTemplateData, &types.ResponseLaunchTemplateData{})
	return &found[0], nil
}

// settingsOf digests all that a version holds but its image. What is unset is left out, so that a new field in the SDK changes nothing.
func settingsOf(version *types.LaunchTemplateVersion) string {
	data := *version.LaunchTemplateData
	data.ImageId = nil
	data.BlockDeviceMappings = slices.SortedFunc(slices.Values(data.BlockDeviceMappings), func(a, b types.LaunchTemplateBlockDeviceMapping) int {
		return strings.Compare(aws.ToString(a.DeviceName), aws.ToString(b.DeviceName))
	})
	var settings any
	_ = recast([]any{aws.ToString(version.VersionDescription), data}, &settings) // Any JSON fits.
	text, _ := json.Marshal(withoutUnset(settings))
	digest := sha256.Sum256(text)
	return hex.EncodeToString(digest[:16])
}

func withoutUnset(value any) any {
	switch value := value.(type) {
	case map[string]any:
		for key, inner := range value {
			if value[key] = withoutUnset(inner); value[key] == nil {
				delete(value, key)
			}
		}
		if len(value) == 0 {
			return nil
		}
	case []any:
		for i, inner := range value {
			value[i] = withoutUnset(inner)
		}
		if len(value) == 0 {
			return nil
		}
	case string:
		if value == "" {
			return nil
		}
	}
	return value
}

// recast copies between the SDK's types for answers and for requests, whose fields have the same names.
func recast(from, into any) error {
	text, err := json.Marshal(from)
	if err != nil {
		return err
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.DisallowUnknownFields()
	return decoder.Decode(into)
}

// AddVersion copies a version of a launch template with another image. EC2 makes one version for each token.
func (c *Client) AddVersion(ctx context.Context, source fleet.SourceRef, image, token string) error {
	const action = "ec2:CreateLaunchTemplateVersion"
	from, err := c.describeVersion(ctx, source.TemplateID, source.Version)
	if err != nil {
		return err
	}
	if from == nil {
		return &fleet.Fault{Kind: fleet.Transient, Action: action, Code: "VersionNotFound", Message: "EC2 does not list version " + source.Version + " of " + source.TemplateID}
	}
	data := &types.RequestLaunchTemplateData{ImageId: &image}
	// A version inherits neither snapshot ids nor the description. All devices are sent, as the list may replace the inherited one.
	if devices := from.LaunchTemplateData.BlockDeviceMappings; len(snapshotDevices(devices)) > 0 {
		if err := recast(devices, &data.BlockDeviceMappings); err != nil {
			return &fleet.Fault{Kind: fleet.Rejected, Action: action, Code: "CannotCopy", Message: "its block devices cannot be sent again: " + err.Error()}
		}
	}
	_, err = c.ec2.CreateLaunchTemplateVersion(ctx, &ec2.CreateLaunchTemplateVersionInput{
		LaunchTemplateId: &source.TemplateID, SourceVersion: &source.Version, ClientToken: &token,
		VersionDescription: optional(aws.ToString(from.VersionDescription)), LaunchTemplateData: data,
	})
	return err
}

func snapshotDevices(mappings []types.LaunchTemplateBlockDeviceMapping) []string {
	var devices []string
	for _, mapping := range mappings {
		if mapping.Ebs != nil && aws.ToString(mapping.Ebs.SnapshotId) != "" {
			devices = append(devices, aws.ToString(mapping.DeviceName))
		}
	}
	return devices
}

// SetDefaultVersion moves a launch template's default on from the version that it was seen to be. EC2 has no condition for that.
func (c *Client) SetDefaultVersion(ctx context.Context, from fleet.SourceRef, version string) error {
	if present, err := c.LaunchTemplate(ctx, from.TemplateID); err != nil || present.Default != from.Version {
		return err
	}
	_, err := c.ec2.ModifyLaunchTemplate(ctx, &ec2.ModifyLaunchTemplateInput{LaunchTemplateId: &from.TemplateID, DefaultVersion: &version})
	return err
}

// Repoint changes version numbers and override images of a group, where they are still as they were seen.
// The rest of a mixed-instances policy is sent as it is now, since Auto Scaling saves what it is given.
func (c *Client) Repoint(ctx context.Context, group string, changes []fleet.Repoint) error {
	var found []scalingtypes.AutoScalingGroup
	input := &autoscaling.DescribeAutoScalingGroupsInput{AutoScalingGroupNames: []string{group}}
	err := eachPage(ctx, autoscaling.NewDescribeAutoScalingGroupsPaginator(c.autoscaling, input), func(page *autoscaling.DescribeAutoScalingGroupsOutput) {
		found = append(found, page.AutoScalingGroups...)
	})
	if err != nil || len(found) == 0 {
		return err
	}
	update, edit := &autoscaling.UpdateAutoScalingGroupInput{AutoScalingGroupName: &group}, repointing{changes: changes}
	if mixed := found[0].MixedInstancesPolicy; mixed != nil && mixed.LaunchTemplate != nil {
		update.MixedInstancesPolicy = edit.mixed(mixed)
	} else {
		update.LaunchTemplate = edit.template(found[0].LaunchTemplate)
	}
	if !edit.changed {
		return nil
	}
	_, err = c.autoscaling.UpdateAutoScalingGroup(ctx, update)
	return err
}

// repointing turns a group's description into a request, with the changes made.
type repointing struct {
	changes []fleet.Repoint
	changed bool
}

func (r *repointing) template(described *scalingtypes.LaunchTemplateSpecification) *scalingtypes.LaunchTemplateSpecification {
	if described == nil {
		return nil
	}
	// A description has the name too, and a request may not have both.
	sent, source := &scalingtypes.LaunchTemplateSpecification{LaunchTemplateId: described.LaunchTemplateId, Version: described.Version}, sourceOf(described)
	for _, change := range r.changes {
		if change.Version != "" && change.From.TemplateID == source.TemplateID && change.From.Version == source.Version {
			sent.Version, r.changed = &change.Version, true
		}
	}
	return sent
}

func (r *repointing) mixed(policy *scalingtypes.MixedInstancesPolicy) *scalingtypes.MixedInstancesPolicy {
	launch := policy.LaunchTemplate
	launch.LaunchTemplateSpecification = r.template(launch.LaunchTemplateSpecification)
	for i := range launch.Overrides {
		override := &launch.Overrides[i]
		override.LaunchTemplateSpecification = r.template(override.LaunchTemplateSpecification)
		for _, change := range r.changes {
			if change.Image != "" && change.From.Image == aws.ToString(override.ImageId) && slices.Contains(change.From.InstanceTypes, aws.ToString(override.InstanceType)) {
				override.ImageId, r.changed = &change.Image, true
			}
		}
	}
	// The number of pools is valid only with this strategy, whatever a description shows.
	if spread := policy.InstancesDistribution; spread != nil && cmp.Or(aws.ToString(spread.SpotAllocationStrategy), "lowest-price") != "lowest-price" {
		spread.SpotInstancePools = nil
	}
	return policy
}
