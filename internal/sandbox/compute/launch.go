package compute

import (
	"cmp"
	"errors"
	"slices"
	"strconv"

	"github.com/aws/smithy-go"

	"github.com/amiroll/amiroll/internal/sandbox/sim"
)

// Launch is what a group launches from: a template, a launch configuration, or a mixed-instances policy.
type Launch struct {
	Template      TemplateRef
	Configuration string
	Mixed         bool
	Overrides     []Override
	// These stand for all of a mixed-instances policy's distribution. No launch heeds them. No strategy is lowest-price.
	SpotPercent  int
	SpotStrategy string
}

// Override is one entry of a mixed-instances policy. Zero fields leave the policy's template in force.
type Override struct {
	InstanceType string
	Template     TemplateRef
	Image        string
	ByAttributes bool
}

// Equal reports whether both name the same things in the same way.
func (l Launch) Equal(other Launch) bool {
	return l.Template == other.Template && l.Configuration == other.Configuration &&
		l.Mixed == other.Mixed && l.SpotPercent == other.SpotPercent && l.SpotStrategy == other.SpotStrategy && slices.Equal(l.Overrides, other.Overrides)
}

func (l Launch) uses(templateID string) bool {
	return l.Template.ID == templateID ||
		slices.ContainsFunc(l.Overrides, func(o Override) bool { return o.Template.ID == templateID })
}

// origin is what skip matching compares: versions and types, never the image that an alias gave.
type origin struct {
	template      *Template
	version       int
	configuration string
	instanceType  string
	imageOverride string
}

// source is one way in which a Launch can start an instance now.
type source struct {
	origin
	data LaunchData
	// floats is set when the image can move without a change to the Launch.
	floats bool
}

func (c *Cloud) sources(l Launch) ([]source, error) {
	if l.Configuration != "" {
		found := c.configurations.byName[l.Configuration]
		if found == nil {
			return nil, invalid("Launch configuration name not found - %s", l.Configuration)
		}
		return []source{{origin: origin{configuration: found.Name}, data: found.LaunchData}}, nil
	}
	overrides := l.Overrides
	if len(overrides) == 0 {
		overrides = []Override{{}}
	}
	sources := make([]source, len(overrides))
	for i, override := range overrides {
		ref := cmp.Or(override.Template, l.Template)
		t := c.templates.byName[ref.ID]
		if t == nil {
			return nil, invalid("The specified launch template, with template ID %s, does not exist.", ref.ID)
		}
		number, err := t.number(ref.Version)
		if err != nil {
			return nil, err
		}
		data := t.Versions[number-1].LaunchData
		data.Image = cmp.Or(override.Image, data.Image)
		data.InstanceType = cmp.Or(override.InstanceType, data.InstanceType)
		data.ByAttributes = data.ByAttributes || override.ByAttributes
		_, aliased := data.alias()
		from := origin{template: t, version: number, instanceType: data.InstanceType, imageOverride: override.Image}
		sources[i] = source{from, data, aliased || ref.Version != strconv.Itoa(number)}
	}
	return sources, nil
}

// imageID returns the id that the data stands for now.
func (c *Cloud) imageID(data LaunchData) (string, error) {
	name, aliased := data.alias()
	if !aliased {
		return data.Image, nil
	}
	value, ok := c.lookup(name)
	if !ok {
		return "", sim.Refuse("SsmParameterNotFound", "The SSM parameter %s does not exist.", name)
	}
	if c.HoldsImage != nil && !c.HoldsImage(name) {
		return "", sim.Refuse("SsmInvalidParameter", "Unsupported data type. The following parameter data types are supported: aws:ec2:image.")
	}
	return value, nil
}

// dryRun returns the image and type that RunInstances would use, or why it would refuse.
func (c *Cloud) dryRun(data LaunchData) (*Image, string, error) {
	id, err := c.imageID(data)
	if err != nil {
		return nil, "", err
	}
	image, err := c.Launchable(id)
	if err != nil {
		return nil, "", err
	}
	if size := data.Volumes[image.RootDevice]; size > 0 && size < image.RootSize {
		return nil, "", sim.Refuse("InvalidBlockDeviceMapping", "Volume of size %dGB is smaller than snapshot, expect size >= %dGB", size, image.RootSize)
	}
	instanceType := data.InstanceType
	if instanceType == "" {
		instanceType = "m6i.large"
		if image.Architecture == "arm64" {
			instanceType = "m6g.large"
		}
	}
	return image, instanceType, fits(image, instanceType)
}

// Fits reports whether the group could launch the image on one of its instance types.
func (g *Group) Fits(image *Image) bool {
	sources, _ := g.cloud.sources(g.launch())
	return slices.ContainsFunc(sources, func(s source) bool { return s.data.InstanceType == "" || fits(image, s.data.InstanceType) == nil })
}

// CheckLaunch returns the error with which Auto Scaling's dry run refuses what could not launch.
func (c *Cloud) CheckLaunch(l Launch) error {
	sources, err := c.sources(l)
	for _, s := range sources {
		if _, _, err := c.dryRun(s.data); err != nil {
			return invalid("You must use a valid fully-formed launch template. %s", Message(err))
		}
	}
	return err
}

// Message returns an error's words without its code, as one service quotes another.
func Message(err error) string {
	if refusal, ok := errors.AsType[smithy.APIError](err); ok {
		return refusal.ErrorMessage()
	}
	return err.Error()
}
