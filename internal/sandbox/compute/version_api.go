package compute

import (
	"cmp"
	"context"
	"encoding/base64"
	"fmt"
	"reflect"
	"strconv"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/amiroll/amiroll/internal/sandbox/sim"
)

// MaxVersions is how many versions a launch template holds.
const MaxVersions = 10_000

// VersionAdded is a launch template version that no stack made. It is noted before any group takes it.
type VersionAdded struct {
	TemplateID, Template, By string
	// Source is the version that it was based on; zero for none.
	Number, Source int
	Image          string
}

func (f VersionAdded) String() string {
	return fmt.Sprintf("%s adds version %d of the launch template %s, with %s", f.By, f.Number, f.Template, f.Image)
}

// VersionDeleted is the deletion of a launch template version.
type VersionDeleted struct {
	Template, By string
	Number       int
}

// DefaultChanged is a launch template's new default version.
type DefaultChanged struct {
	TemplateID, Template, By string
	Before, After            int
}

func (f DefaultChanged) String() string {
	return fmt.Sprintf("%s makes version %d the default of the launch template %s", f.By, f.After, f.Template)
}

// tokenUse is the call that first gave a client token, and the version that it made.
type tokenUse struct {
	input  ec2.CreateLaunchTemplateVersionInput
	number int
}

// changeable finds a launch template that the caller may change.
func (c *Cloud) changeable(id, name *string) (*Template, error) {
	t, err := c.findTemplate(aws.ToString(cmp.Or(id, name)))
	if err == nil && t.Operator != "" {
		return nil, sim.Refuse("OperationNotPermitted", "The launch template %s is managed by %s.", t.ID, t.Operator)
	}
	return t, err
}

// CreateLaunchTemplateVersion inherits all from its source version but the description and the snapshot ids.
func (s *EC2) CreateLaunchTemplateVersion(ctx context.Context, in *ec2.CreateLaunchTemplateVersionInput) (*ec2.CreateLaunchTemplateVersionOutput, error) {
	c, token := s.cloud, aws.ToString(in.ClientToken)
	t, err := c.changeable(in.LaunchTemplateId, in.LaunchTemplateName)
	if err != nil {
		return nil, err
	}
	switch earlier, repeated := c.tokens[token]; {
	case aws.ToBool(in.DryRun):
		return nil, sim.Unmodelled("a dry run of CreateLaunchTemplateVersion")
	case len(token) > 128:
		return nil, sim.Refuse("InvalidParameterValue", "The client token may have at most 128 characters.")
	case repeated && !reflect.DeepEqual(earlier.input, *in):
		return nil, sim.Refuse("IdempotentParameterMismatch", "Arguments on this idempotent request are inconsistent with arguments used in previous request(s).")
	case repeated:
		return &ec2.CreateLaunchTemplateVersionOutput{LaunchTemplateVersion: new(versionAt{template: t, number: earlier.number}.describe())}, nil
	case len(t.Versions)-t.deleted >= MaxVersions:
		return nil, sim.Refuse("VersionLimitExceeded", "The launch template %s already has the maximum of %d versions.", t.ID, MaxVersions)
	}
	version, source := Version{Description: aws.ToString(in.VersionDescription)}, 0
	if in.SourceVersion != nil {
		if source, err = t.number(*in.SourceVersion); err != nil {
			return nil, err
		}
		version.LaunchData = c.inherited(t.Versions[source-1].LaunchData)
	}
	if err := version.overwrite(*in.LaunchTemplateData); err != nil {
		return nil, err
	}
	number := c.Publish(sim.Principal(ctx), t, source, version)
	if token != "" {
		c.tokens[token] = tokenUse{*in, number}
	}
	return &ec2.CreateLaunchTemplateVersionOutput{LaunchTemplateVersion: new(versionAt{template: t, number: number}.describe())}, nil
}

// Publish adds a version outside any stack, and journals that.
func (c *Cloud) Publish(principal string, t *Template, source int, version Version) int {
	c.world.Note(VersionAdded{t.ID, t.Name, principal, len(t.Versions) + 1, source, version.Image})
	return c.addVersion(principal, t, version)
}

func (c *Cloud) inherited(data LaunchData) LaunchData {
	data.Snapshots = nil
	if data.Accelerator != "" && c.world.Either(NewVersionDropsAccelerator) {
		data.Accelerator = ""
	}
	return data
}

// overwrite applies what a request gives. Its block devices take the place of all inherited ones.
func (d *LaunchData) overwrite(given types.RequestLaunchTemplateData) error {
	d.Image, d.InstanceType = cmp.Or(aws.ToString(given.ImageId), d.Image), cmp.Or(string(given.InstanceType), d.InstanceType)
	if given.UserData != nil {
		decoded, err := base64.StdEncoding.DecodeString(*given.UserData)
		if err != nil {
			return sim.Refuse("InvalidUserData.Malformed", "Invalid BASE64 encoding of user data.")
		}
		d.UserData = string(decoded)
	}
	if given.BlockDeviceMappings != nil {
		d.Volumes, d.Snapshots = map[string]int{}, map[string]string{}
	}
	for _, mapping := range given.BlockDeviceMappings {
		device, volume := aws.ToString(mapping.DeviceName), cmp.Or(mapping.Ebs, &types.LaunchTemplateEbsBlockDeviceRequest{})
		d.Volumes[device] = int(aws.ToInt32(volume.VolumeSize))
		if volume.SnapshotId != nil {
			d.Snapshots[device] = *volume.SnapshotId
		}
	}
	given.ImageId, given.InstanceType, given.UserData, given.BlockDeviceMappings = nil, "", nil, nil
	if !reflect.ValueOf(given).IsZero() {
		return sim.Unmodelled("launch template data other than the image, instance type, user data and block devices")
	}
	return nil
}

// ModifyLaunchTemplate sets the default version.
func (s *EC2) ModifyLaunchTemplate(ctx context.Context, in *ec2.ModifyLaunchTemplateInput) (*ec2.ModifyLaunchTemplateOutput, error) {
	t, err := s.cloud.changeable(in.LaunchTemplateId, in.LaunchTemplateName)
	if err != nil {
		return nil, err
	}
	number, err := t.number(aws.ToString(in.DefaultVersion))
	if err != nil {
		return nil, err
	}
	s.cloud.setDefault(sim.Principal(ctx), t, number)
	return &ec2.ModifyLaunchTemplateOutput{LaunchTemplate: new(t.describe())}, nil
}

// DeleteLaunchTemplateVersions deletes any version but the default, even one in use. No number is given out again.
func (s *EC2) DeleteLaunchTemplateVersions(ctx context.Context, in *ec2.DeleteLaunchTemplateVersionsInput) (*ec2.DeleteLaunchTemplateVersionsOutput, error) {
	t, err := s.cloud.changeable(in.LaunchTemplateId, in.LaunchTemplateName)
	if err != nil {
		return nil, err
	}
	out := &ec2.DeleteLaunchTemplateVersionsOutput{}
	for _, version := range in.Versions {
		asked, _ := strconv.Atoi(version)
		if _, err := t.number(strconv.Itoa(asked)); err != nil || asked == t.Default {
			out.UnsuccessfullyDeletedLaunchTemplateVersions = append(out.UnsuccessfullyDeletedLaunchTemplateVersions,
				types.DeleteLaunchTemplateVersionsResponseErrorItem{LaunchTemplateId: &t.ID, VersionNumber: new(int64(asked))})
			continue
		}
		t.Versions[asked-1].Deleted = true
		t.deleted++
		s.cloud.world.Note(VersionDeleted{t.Name, sim.Principal(ctx), asked})
		out.SuccessfullyDeletedLaunchTemplateVersions = append(out.SuccessfullyDeletedLaunchTemplateVersions,
			types.DeleteLaunchTemplateVersionsResponseSuccessItem{LaunchTemplateId: &t.ID, VersionNumber: new(int64(asked))})
	}
	s.cloud.followChange(sim.Principal(ctx), t.ID)
	return out, nil
}
