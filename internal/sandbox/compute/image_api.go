package compute

import (
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/sandbox/reads"
	"github.com/amiroll/amiroll/internal/sandbox/sim"
)

// DescribeImages fails whole on one id that it does not know, where the image-id filter leaves it out.
func (s *EC2) DescribeImages(_ context.Context, in *ec2.DescribeImagesInput) (*ec2.DescribeImagesOutput, error) {
	c := s.cloud
	if len(in.ImageIds) > 0 && in.MaxResults != nil {
		return nil, sim.Refuse("InvalidParameterCombination", "The parameter imageIdsSet cannot be used with the parameter maxResults")
	}
	if err := c.checkImageIDs(in.ImageIds); err != nil {
		return nil, err
	}
	size, err := ec2PageSize(in.MaxResults, 5, 1000, 0)
	if err != nil {
		return nil, err
	}
	matches, err := compileFilters(ec2Filters(in.Filters), (*Image).visibleTags, map[string]func(*Image) string{
		"image-id":     func(i *Image) string { return i.ID },
		"name":         func(i *Image) string { return i.Name },
		"state":        func(i *Image) string { return i.State },
		"architecture": func(i *Image) string { return i.Architecture },
	})
	if err != nil {
		return nil, err
	}
	images, _ := c.images.named(in.ImageIds)
	page, next, err := reads.Listing[*Image]{
		Items: images, Key: placeOf[*Image], Token: in.NextToken, Size: size,
		Keep: func(image *Image) bool { return c.lists(image, in) && image.ownedByAny(in.Owners) && matches(image) },
	}.Page(c.world)
	if err != nil {
		return nil, err
	}
	out := &ec2.DescribeImagesOutput{NextToken: next}
	for _, image := range page {
		out.Images = append(out.Images, image.describe())
	}
	return out, nil
}

func (c *Cloud) checkImageIDs(ids []string) error {
	var missing []string
	for _, id := range ids {
		image := c.Image(id)
		switch {
		case !fleet.IsImageID(id):
			return malformedImage(id)
		case image == nil || image.Hidden || image.Created.After(c.world.Now()):
			missing = append(missing, id)
		case c.forgotten(image) && c.world.Either(DeregisteredImageIsAnError):
			return sim.Refuse("InvalidAMIID.Unavailable", "The image id '[%s]' is no longer available", id)
		}
	}
	if len(missing) > 0 {
		return missingImages(missing...)
	}
	return nil
}

// forgotten reports whether the short time for which a deregistered image still shows is over.
func (c *Cloud) forgotten(image *Image) bool {
	return image.State == "deregistered" &&
		c.world.Now().Sub(image.deregistered) > c.world.Latency("image-forgotten", time.Minute)
}

func (i *Image) ownedByAny(owners []string) bool {
	return len(owners) == 0 || slices.Contains(owners, i.Owner) || slices.Contains(owners, i.OwnerID()) || (i.Owner == sim.Account && slices.Contains(owners, "self"))
}

// OwnerID is an account's id, also for an image of Amazon's.
func (i *Image) OwnerID() string {
	if i.Owner == "amazon" {
		return "999999999999"
	}
	return i.Owner
}

func (i *Image) visibleTags() map[string]string {
	tags := maps.Clone(i.Tags)
	maps.DeleteFunc(tags, func(key, _ string) bool { return i.Owner != sim.Account && !strings.HasPrefix(key, "ec2:SharedTag/") })
	return tags
}

// lists shows another account's deprecated images only by id or on request.
func (c *Cloud) lists(image *Image, in *ec2.DescribeImagesInput) bool {
	deprecated := !image.Deprecated.IsZero() && !image.Deprecated.After(c.world.Now())
	switch {
	case image.Hidden || c.forgotten(image) || image.Created.After(c.world.Now()):
		return false
	case image.State == "disabled" && !aws.ToBool(in.IncludeDisabled):
		return false
	}
	return !deprecated || image.Owner == sim.Account || len(in.ImageIds) > 0 || aws.ToBool(in.IncludeDeprecated)
}

func (i *Image) describe() types.Image {
	const layout = "2006-01-02T15:04:05.000Z"
	described := types.Image{
		ImageId:         new(i.ID),
		Name:            new(i.Name),
		OwnerId:         new(i.OwnerID()),
		Tags:            ec2Tags(i.visibleTags()),
		State:           types.ImageState(i.State),
		CreationDate:    new(i.Created.UTC().Format(layout)),
		Architecture:    types.ArchitectureValues(i.Architecture),
		BootMode:        types.BootModeValues(i.BootMode),
		PlatformDetails: new("Linux/UNIX"),
		RootDeviceName:  new(i.RootDevice),
		RootDeviceType:  types.DeviceTypeEbs,
		BlockDeviceMappings: []types.BlockDeviceMapping{
			{DeviceName: new(i.RootDevice), Ebs: &types.EbsBlockDevice{VolumeSize: new(int32(i.RootSize))}},
		},
	}
	if i.Owner == "amazon" {
		described.ImageOwnerAlias = new(i.Owner)
	}
	if i.Windows {
		described.Platform, described.PlatformDetails = windows, new("Windows")
	}
	described.InstanceTypeSpecification = i.describeTypes()
	if i.Disallowed {
		described.ImageAllowed = new(false)
	}
	if !i.Deprecated.IsZero() {
		described.DeprecationTime = new(i.Deprecated.UTC().Format(layout))
	}
	return described
}
