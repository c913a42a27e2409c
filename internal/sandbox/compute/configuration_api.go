package compute

import (
	"context"
	"maps"
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	scaling "github.com/aws/aws-sdk-go-v2/service/autoscaling/types"

	"github.com/amiroll/amiroll/internal/sandbox/reads"
)

// DescribeLaunchConfigurations leaves out names that it does not know.
func (s *AutoScaling) DescribeLaunchConfigurations(_ context.Context, in *autoscaling.DescribeLaunchConfigurationsInput) (*autoscaling.DescribeLaunchConfigurationsOutput, error) {
	c := s.cloud
	size, err := scalingPageSize(in.MaxRecords, 100)
	if err != nil {
		return nil, err
	}
	if len(in.LaunchConfigurationNames) > 50 {
		return nil, invalid("The number of launch configuration names that may be passed in is limited to 50")
	}
	found, _ := c.configurations.named(in.LaunchConfigurationNames)
	then := reads.AsOf(c.world)
	page, next, err := reads.Listing[*Configuration]{
		Items: found, Key: placeOf[*Configuration], Token: in.NextToken, Size: size,
		Keep: func(made *Configuration) bool { return !made.Created.After(then) },
	}.Page(c.world)
	if err != nil {
		return nil, err
	}
	out := &autoscaling.DescribeLaunchConfigurationsOutput{NextToken: next}
	for _, made := range page {
		described := scaling.LaunchConfiguration{
			LaunchConfigurationName: new(made.Name),
			CreatedTime:             new(made.Created),
			ImageId:                 new(made.Image),
			InstanceType:            new(made.InstanceType),
			IamInstanceProfile:      optional(made.Profile),
			UserData:                made.encodedUserData(),
		}
		for _, device := range slices.Sorted(maps.Keys(made.Volumes)) {
			described.BlockDeviceMappings = append(described.BlockDeviceMappings,
				scaling.BlockDeviceMapping{DeviceName: new(device), Ebs: &scaling.Ebs{VolumeSize: made.volumeSize(device)}})
		}
		out.LaunchConfigurations = append(out.LaunchConfigurations, described)
	}
	return out, nil
}
