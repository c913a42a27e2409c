package cloud

import (
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/amiroll/amiroll/internal/fleet"
)

func TestImagesIncludeRetiredOnesAndOutliveABadID(t *testing.T) {
	const disabled, deregistered = "ami-0aaaaaaaaaaaaaaaa", "ami-0bbbbbbbbbbbbbbbb"
	images, err := stubOf(func(in *ec2.DescribeImagesInput) (*ec2.DescribeImagesOutput, error) {
		equal(t, in, &ec2.DescribeImagesInput{
			Filters: []types.Filter{ec2Filter("image-id", disabled, deregistered)}, IncludeDeprecated: aws.Bool(true), IncludeDisabled: aws.Bool(true), MaxResults: aws.Int32(1000),
		})
		return &ec2.DescribeImagesOutput{Images: []types.Image{{
			ImageId: aws.String(disabled), State: types.ImageStateDisabled, CreationDate: aws.String("2027-01-04T00:05:00.000Z"),
			Platform: "windows", ImageAllowed: aws.Bool(false), RootDeviceName: aws.String("/dev/sda1"),
			BlockDeviceMappings: []types.BlockDeviceMapping{
				{DeviceName: aws.String("/dev/sda1"), Ebs: &types.EbsBlockDevice{VolumeSize: aws.Int32(30)}},
				{DeviceName: aws.String("/dev/sdb"), Ebs: &types.EbsBlockDevice{VolumeSize: aws.Int32(500)}},
			},
		}}}, nil
	}).Images(t.Context(), []string{deregistered, "ami-*", disabled, ""})
	check(t, err)
	equal(t, images, map[string]fleet.Image{disabled: {
		ID: disabled, State: "disabled", Created: minute(5), Windows: true, Disallowed: true, RootDevice: "/dev/sda1", RootSize: 30,
	}})
}

func TestAskingForNothingNeverListsEverything(t *testing.T) {
	client, ctx := failing("Unexpected", "no call should be made"), t.Context()
	_, err := client.Images(ctx, []string{""})
	check(t, err)
	_, err = client.Launches(ctx, nil)
	check(t, err)
	_, err = client.LaunchesOf(ctx, nil)
	check(t, err)
	_, err = client.GroupsNamed(ctx, nil)
	check(t, err)
	_, err = client.Alarms(ctx, nil)
	check(t, err)
}
