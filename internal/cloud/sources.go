package cloud

import (
	"cmp"
	"context"
	"encoding/base64"
	"strconv"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	scalingtypes "github.com/aws/aws-sdk-go-v2/service/autoscaling/types"

	"github.com/amiroll/amiroll/internal/fleet"
)

// Source is a launch template version or a launch configuration.
type Source struct {
	Name string
	// Version is a launch template version's number.
	Version string
	// Image is an id, or "resolve:ssm:" and a parameter's name, unresolved.
	Image        string
	InstanceType string
	// Profile is the instance profile's name or ARN.
	Profile string
	// AttributeBased is set where requirements take the place of an instance type.
	AttributeBased bool
	// Volumes is the size in GiB of each block device that is given one.
	Volumes map[string]int
	// Tags are the keys and values that a launch template puts on what it launches.
	Tags  []string
	Fixed fleet.FixedNetwork
	// Settings and Snapshots are as in fleet.TemplateVersion.
	Settings  string
	Snapshots []string
	// Accelerated is set where it has an Elastic Graphics or Elastic Inference accelerator.
	Accelerated bool
	// UserData is decoded. It may hold secrets: never store or log it.
	UserData []byte
}

// Source reads what a group launches from. It returns nil if that has gone.
func (c *Client) Source(ctx context.Context, ref fleet.SourceRef) (*Source, error) {
	if ref.Configuration != "" {
		return c.LaunchConfiguration(ctx, ref.Configuration)
	}
	return c.LaunchTemplateVersion(ctx, ref.TemplateID, ref.Version)
}

// LaunchTemplateVersion reads one version: a number, $Latest or $Default. It returns nil if there is none.
func (c *Client) LaunchTemplateVersion(ctx context.Context, id, version string) (*Source, error) {
	described, err := c.describeVersion(ctx, id, version)
	if described == nil {
		return nil, err
	}
	data := described.LaunchTemplateData
	source := &Source{
		Name: aws.ToString(described.LaunchTemplateName), Version: versionText(described.VersionNumber),
		Settings: settingsOf(described), Snapshots: snapshotDevices(data.BlockDeviceMappings),
		Accelerated: len(data.ElasticGpuSpecifications)+len(data.ElasticInferenceAccelerators) > 0,
	}
	source.Image, source.InstanceType = aws.ToString(data.ImageId), string(data.InstanceType)
	source.AttributeBased, source.UserData = data.InstanceRequirements != nil, decodeUserData(data.UserData)
	if profile := data.IamInstanceProfile; profile != nil {
		source.Profile = cmp.Or(aws.ToString(profile.Arn), aws.ToString(profile.Name))
	}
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
		Profile: aws.ToString(described.IamInstanceProfile), UserData: decodeUserData(described.UserData),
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
