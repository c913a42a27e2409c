package binding

import (
	"cmp"
	"strings"

	"github.com/amiroll/amiroll/internal/fleet"
)

// edited is the image reference of a launch template that amiroll adds versions to, or of an override's own image.
func (p *Composition) edited(workload, group string, launch Launch, found *Findings) fleet.ImageRef {
	ref := fleet.ImageRef{Source: launch.Source, Binding: fleet.LaunchTemplate, Image: cmp.Or(launch.Source.Image, launch.ImageID)}
	pinned, _, _ := DecodePin(launch.Pin)
	if ref.Alias = cmp.Or(p.rules.Alias, pinned); ref.Alias == "" {
		found.block(problem("no-alias", "Set `alias` or `image` in the policy, to say which AMI to follow.",
			"%s launches a plain AMI id, and the policy names nothing to follow", group))
	} else if launch.Source.Image == "" {
		ref.Pin = cmp.Or(launch.Pin, PinName(workload, ref.Alias))
		ref.HomeKey = ref.Pin
	}
	return ref
}

// judgedOnly lets an image that nothing moves be held to the policy's alias all the same.
func (p *Composition) judgedOnly(ref fleet.ImageRef, why fleet.Problem) fleet.ImageRef {
	if p.rules.Alias != "" && fleet.IsImageID(ref.Image) && !ref.Binding.ThroughStack() {
		ref.Alias, ref.Immovable = p.rules.Alias, why
	}
	return ref
}

// unownedImage says how to make movable the image of a launch that no stack of the workload sets.
func unownedImage(live Live, launch Launch, image string) *fleet.Problem {
	const (
		setting = "edit_launch_templates = true in the policy, with `alias` or `image`"
		pin     = "the launch template's image_id to the output image_id of terraform/modules/pin, which is resolve:ssm: and a pin under " + fleet.PinPath
	)
	name, image := live.Group.Name, cmp.Or(image, "no stated image")
	switch {
	case live.Path != "":
		return problem("fixed-image", "Give the group a launch template with `ImageId: resolve:ssm:` and a pin under "+fleet.PinPath+
			" (data type aws:ec2:image), or move its launch template into a stack with an AMI parameter.",
			"%s launches %s, which no stack of this workload sets", name, image)
	case launch.Source.Configuration != "":
		return problem("fixed-image", "Replace its aws_launch_configuration by an aws_launch_template. Then set "+setting+", or set "+pin+".",
			"%s launches %s from a launch configuration, which cannot be edited", name, image)
	case launch.Source.Image != "" && len(launch.Source.InstanceTypes) == 0:
		return problem("fixed-image", "Give the override a launch template of its own in place of its image. Then set "+setting+", or set "+pin+".",
			"%s launches %s by an override with instance requirements, whose architecture amiroll cannot tell", name, image)
	case launch.Source.Image != "":
		return problem("fixed-image", "Set "+setting+". Or take the image out of the override, and set "+pin+".",
			"an override of %s names %s itself, and the policy does not let amiroll edit that", name, image)
	case !fleet.IsImageID(image):
		return problem("fixed-image", "Give the launch template an image_id, and set "+setting+". Or set "+pin+".", "%s launches %s", name, image)
	}
	return problem("fixed-image", "Set "+setting+". Or set "+pin+".",
		"the launch template of %s names %s itself, and the policy does not let amiroll edit it", name, image)
}

// CanEdit reports whether amiroll could change a launch's image itself, where no stack or service owns it.
func CanEdit(launch Launch) bool {
	image := cmp.Or(launch.Source.Image, launch.ImageID)
	return launch.Source.TemplateID != "" && fleet.IsImageID(image) && (launch.Source.Image == "" || len(launch.Source.InstanceTypes) > 0)
}

// serviceTags are the starts of the keys that other services put on their own launch templates.
var serviceTags = [][2]string{
	{"aws:cloudformation:", "CloudFormation"}, {"eks:nodegroup-name", "EKS"}, {"elasticbeanstalk:", "Elastic Beanstalk"},
	{"karpenter.", "Karpenter"}, {"aws:", "an AWS service"},
}

// ServiceOf names the service whose launch template has these tags; empty if they show none.
func ServiceOf(tags map[string]string) string {
	for _, sign := range serviceTags {
		for key := range tags {
			if strings.HasPrefix(key, sign[0]) {
				return sign[1]
			}
		}
	}
	return ""
}
