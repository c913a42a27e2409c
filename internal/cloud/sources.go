package cloud

import (
	"context"
	"encoding/base64"
	"strconv"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	scalingtypes "github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/amiroll/amiroll/internal/fleet"
)

// The versions of a launch template that are not numbers.
const (
	LatestVersion  = "$Latest"
	DefaultVersion = "$Default"
)

const templatesPerPage = 200

// Source is a launch template version or a launch configuration.
type Source struct {
	Name string
	// Version is a launch template version's number.
	Version string
	// Image is an id, or "resolve:ssm:" and a parameter's name, unresolved.
	Image        string
	InstanceType string
	// AttributeBased is set where requirements take the place of an instance type.
	AttributeBased bool
	// Volumes is the size in GiB of each block device that is given one.
	Volumes map[string]int
	// Tags are the keys and values that a launch template puts on what it launches.
	Tags  []string
	Fixed fleet.FixedNetwork
	// UserData is decoded. It may hold secrets: never store or log it.
	UserData []byte
}

// TemplateHeads are the numbers that $Latest and $Default stand for.
type TemplateHeads struct{ Latest, Default string }

// LaunchTemplates lists every launch template, by id.
func (c *Client) LaunchTemplates(ctx context.Context) (map[string]TemplateHeads, error) {
	heads := map[string]TemplateHeads{}
	pages := ec2.NewDescribeLaunchTemplatesPaginator(c.ec2, &ec2.DescribeLaunchTemplatesInput{MaxResults: aws.Int32(templatesPerPage)})
	err := eachPage(ctx, pages, func(page *ec2.DescribeLaunchTemplatesOutput) {
		for _, template := range page.LaunchTemplates {
			heads[aws.ToString(template.LaunchTemplateId)] = TemplateHeads{
				Latest: versionText(template.LatestVersionNumber), Default: versionText(template.DefaultVersionNumber),
			}
		}
	})
	if err != nil {
		return nil, err
	}
	return heads, nil
}

// LaunchTemplateVersion reads one version: a number, $Latest or $Default. It returns nil if there is none.
func (c *Client) LaunchTemplateVersion(ctx context.Context, id, version string) (*Source, error) {
	// Even a listing of one may begin with an empty page.
	var found []ec2types.LaunchTemplateVersion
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
	described := found[0]
	source := &Source{Name: aws.ToString(described.LaunchTemplateName), Version: versionText(described.VersionNumber)}
	data := described.LaunchTemplateData
	if data == nil {
		return source, nil
	}
	source.Image, source.InstanceType = aws.ToString(data.ImageId), string(data.InstanceType)
	source.AttributeBased, source.UserData = data.InstanceRequirements != nil, decodeUserData(data.UserData)
	for _, given := range data.NetworkInterfaces {
		if aws.ToString(given.NetworkInterfaceId) != "" {
			source.Fixed = fleet.FixedInterface
		} else if aws.ToString(given.PrivateIpAddress) != "" || len(given.PrivateIpAddresses)+len(given.Ipv6Addresses) > 0 {
			source.Fixed = fleet.FixedAddress
		}
	}
	for _, specification := range data.TagSpecifications {
		for _, tag := range specification.Tags {
			source.Tags = append(source.Tags, aws.ToString(tag.Key), aws.ToString(tag.Value))
		}
	}
	for _, mapping := range data.BlockDeviceMappings {
		if mapping.Ebs != nil {
			source.noteVolume(mapping.DeviceName, mapping.Ebs.VolumeSize)
		}
	}
	return source, nil
}

// LaunchConfiguration reads one launch configuration. It returns nil if there is none.
func (c *Client) LaunchConfiguration(ctx context.Context, name string) (*Source, error) {
	var found []scalingtypes.LaunchConfiguration
	input := &autoscaling.DescribeLaunchConfigurationsInput{LaunchConfigurationNames: []string{name}}
	err := eachPage(ctx, autoscaling.NewDescribeLaunchConfigurationsPaginator(c.autoscaling, input), func(page *autoscaling.DescribeLaunchConfigurationsOutput) {
		found = append(found, page.LaunchConfigurations...)
	})
	if err != nil || len(found) == 0 {
		return nil, err
	}
	described := found[0]
	source := &Source{
		Name: name, Image: aws.ToString(described.ImageId), InstanceType: aws.ToString(described.InstanceType),
		UserData: decodeUserData(described.UserData),
	}
	for _, mapping := range described.BlockDeviceMappings {
		if mapping.Ebs != nil {
			source.noteVolume(mapping.DeviceName, mapping.Ebs.VolumeSize)
		}
	}
	return source, nil
}

func (s *Source) noteVolume(device *string, size *int32) {
	if size == nil {
		return
	}
	if s.Volumes == nil {
		s.Volumes = map[string]int{}
	}
	s.Volumes[aws.ToString(device)] = whole(size)
}

func versionText(number *int64) string { return strconv.FormatInt(aws.ToInt64(number), 10) }

func decodeUserData(encoded *string) []byte {
	decoded, err := base64.StdEncoding.DecodeString(aws.ToString(encoded))
	if err != nil {
		return []byte(*encoded)
	}
	return decoded
}
