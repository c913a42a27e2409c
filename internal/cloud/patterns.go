package cloud

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/amiroll/amiroll/internal/fleet"
)

const imagesPerPage = 1000

// ImagesMatching lists, in no order, the available images of all architectures that match a pattern and are not deprecated by now.
func (c *Client) ImagesMatching(ctx context.Context, pattern fleet.ImagePattern, now time.Time) ([]fleet.Image, error) {
	filters := []types.Filter{ec2Filter("name", pattern.Name), ec2Filter("state", "available")}
	for _, key := range slices.Sorted(maps.Keys(pattern.Tags)) {
		filters = append(filters, ec2Filter("tag:"+key, pattern.Tags[key]))
	}
	var images []fleet.Image
	pages := ec2.NewDescribeImagesPaginator(c.ec2, &ec2.DescribeImagesInput{Owners: pattern.Owners, Filters: filters, MaxResults: aws.Int32(imagesPerPage)})
	err := eachPage(ctx, pages, func(page *ec2.DescribeImagesOutput) {
		for i := range page.Images {
			// EC2 leaves out only other accounts' deprecated images.
			if image := imageOf(&page.Images[i]); !image.DeprecatedBy(now) {
				images = append(images, image)
			}
		}
	})
	if err != nil {
		return nil, err
	}
	return images, nil
}
