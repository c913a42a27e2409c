package cloud

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/amiroll/amiroll/internal/fleet"
)

// Things are asked for by filter, never by id: given ids, EC2 fails the whole call for one that it does not know.
const (
	// valuesPerFilter is also the most for all of a call's filters together.
	valuesPerFilter  = 200
	instancesPerPage = 1000
	typesPerPage     = 100
	groupNameTag     = "aws:autoscaling:groupName"
)

func ec2Filter(name string, values ...string) types.Filter {
	return types.Filter{Name: &name, Values: values}
}

// Images describes AMIs, deprecated and disabled ones too. One that EC2 does not list is left out:
// it never existed, was deregistered, is not shared with this account, or Allowed AMIs hides it.
func (c *Client) Images(ctx context.Context, ids []string) (map[string]fleet.Image, error) {
	images := map[string]fleet.Image{}
	// A filter would read "*" as a wildcard.
	wellFormed := slices.DeleteFunc(distinct(ids), func(id string) bool { return !fleet.IsImageID(id) })
	for batch := range slices.Chunk(wellFormed, valuesPerFilter) {
		pages := ec2.NewDescribeImagesPaginator(c.ec2, &ec2.DescribeImagesInput{
			Filters: []types.Filter{ec2Filter("image-id", batch...)}, IncludeDeprecated: aws.Bool(true), IncludeDisabled: aws.Bool(true),
			MaxResults: aws.Int32(imagesPerPage),
		})
		err := eachPage(ctx, pages, func(page *ec2.DescribeImagesOutput) {
			for i := range page.Images {
				image := imageOf(&page.Images[i])
				images[image.ID] = image
			}
		})
		if err != nil {
			return nil, err
		}
	}
	return images, nil
}

func imageOf(described *types.Image) fleet.Image {
	image := fleet.Image{
		ID:           aws.ToString(described.ImageId),
		Name:         aws.ToString(described.Name),
		Owner:        aws.ToString(described.OwnerId),
		State:        string(described.State),
		Architecture: string(described.Architecture),
		BootMode:     string(described.BootMode),
		RootDevice:   aws.ToString(described.RootDeviceName),
		// The API answers "windows", though the SDK's constant is "Windows".
		Windows:    strings.EqualFold(string(described.Platform), "windows"),
		Disallowed: described.ImageAllowed != nil && !*described.ImageAllowed,
	}
	if created, err := time.Parse(time.RFC3339, aws.ToString(described.CreationDate)); err == nil {
		image.Created = created.UTC()
	}
	if deprecated, err := time.Parse(time.RFC3339, aws.ToString(described.DeprecationTime)); err == nil {
		image.Deprecated = deprecated.UTC()
	}
	if limits := described.InstanceTypeSpecification; limits != nil {
		for _, item := range limits.SupportedInstanceTypes {
			image.SupportedTypes = append(image.SupportedTypes, aws.ToString(item.InstanceType))
		}
		for _, item := range limits.UnsupportedInstanceTypes {
			image.UnsupportedTypes = append(image.UnsupportedTypes, aws.ToString(item.InstanceType))
		}
	}
	for _, mapping := range described.BlockDeviceMappings {
		if aws.ToString(mapping.DeviceName) == image.RootDevice && mapping.Ebs != nil {
			image.RootSize = whole(mapping.Ebs.VolumeSize)
		}
	}
	return image
}

// Launch is what EC2 knows of an instance and Auto Scaling does not.
type Launch struct {
	Image string
	Time  time.Time
}

// Launches returns, by instance id, the launches of the groups' instances, warm pools included.
// For more groups than one call can name, it lists the instances of all groups.
func (c *Client) Launches(ctx context.Context, groups []string) (map[string]Launch, error) {
	launches := map[string]Launch{}
	if groups = distinct(groups); len(groups) == 0 {
		return launches, nil
	}
	// Terminated instances stay listed for an hour, which would double the pages during a rollout.
	alive := ec2Filter("instance-state-name", "pending", "running", "shutting-down", "stopping", "stopped")
	members := ec2Filter("tag:"+groupNameTag, groups...)
	if len(groups)+len(alive.Values) > valuesPerFilter {
		members = ec2Filter("tag-key", groupNameTag)
	}
	if err := c.readLaunches(ctx, launches, members, alive); err != nil {
		return nil, err
	}
	return launches, nil
}

// LaunchesOf returns the launches of those of the instances that EC2 lists.
func (c *Client) LaunchesOf(ctx context.Context, ids []string) (map[string]Launch, error) {
	launches := map[string]Launch{}
	for batch := range slices.Chunk(distinct(ids), valuesPerFilter) {
		if err := c.readLaunches(ctx, launches, ec2Filter("instance-id", batch...)); err != nil {
			return nil, err
		}
	}
	return launches, nil
}

func (c *Client) readLaunches(ctx context.Context, launches map[string]Launch, filters ...types.Filter) error {
	pages := ec2.NewDescribeInstancesPaginator(c.ec2, &ec2.DescribeInstancesInput{Filters: filters, MaxResults: aws.Int32(instancesPerPage)})
	return eachPage(ctx, pages, func(page *ec2.DescribeInstancesOutput) {
		for _, reservation := range page.Reservations {
			for i := range reservation.Instances {
				instance := &reservation.Instances[i]
				launches[aws.ToString(instance.InstanceId)] = Launch{aws.ToString(instance.ImageId), instant(instance.LaunchTime)}
			}
		}
	})
}

// InstanceType is what an instance type can boot.
type InstanceType struct {
	Architectures []string `json:"architectures,omitempty"`
	BootModes     []string `json:"boot_modes,omitempty"`
}

// InstanceTypes describes those of the instance types that the region offers.
func (c *Client) InstanceTypes(ctx context.Context, names []string) (map[string]InstanceType, error) {
	found := map[string]InstanceType{}
	for batch := range slices.Chunk(distinct(names), valuesPerFilter) {
		pages := ec2.NewDescribeInstanceTypesPaginator(c.ec2, &ec2.DescribeInstanceTypesInput{
			Filters: []types.Filter{ec2Filter("instance-type", batch...)}, MaxResults: aws.Int32(typesPerPage),
		})
		err := eachPage(ctx, pages, func(page *ec2.DescribeInstanceTypesOutput) {
			for _, described := range page.InstanceTypes {
				supports := InstanceType{BootModes: convertAll[string](described.SupportedBootModes)}
				if described.ProcessorInfo != nil {
					supports.Architectures = convertAll[string](described.ProcessorInfo.SupportedArchitectures)
				}
				found[string(described.InstanceType)] = supports
			}
		})
		if err != nil {
			return nil, err
		}
	}
	return found, nil
}

// convertAll converts between strings and the SDK's enums. None gives nil: the SDK sends an
// empty list that is not nil, and to AWS that can mean "clear these".
func convertAll[To, From ~string](values []From) []To {
	var converted []To
	for _, value := range values {
		converted = append(converted, To(value))
	}
	return converted
}
