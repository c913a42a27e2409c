package recordings

import (
	"cmp"
	"encoding/base64"
	"slices"
	"strconv"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/amiroll/amiroll/internal/cloud"
	"github.com/amiroll/amiroll/internal/sandbox/compute"
)

func (r *replay) images() {
	output := decode[ec2.DescribeImagesOutput](r, r.answer)
	images, err := Answering(output, nil).Images(r.ctx, []string{anyImage})
	r.ok(err)
	for _, described := range output.Images {
		image, onEBS := images[aws.ToString(described.ImageId)], described.RootDeviceType == types.DeviceTypeEbs
		r.read("images", image, image.State != "" && image.Architecture != "" && !image.Created.IsZero() && (image.RootSize > 0) == onEBS)
		if !onEBS {
			continue // The sandbox has no others.
		}
		// Published recordings have ids that were edited out of shape.
		described.ImageId, image.ID = new(anyImage), anyImage
		sandbox := newTwin()
		sandbox.addImage(described)
		simulated, err := sandbox.client.Images(r.ctx, []string{anyImage})
		if twin := simulated[anyImage]; r.ok(err) {
			r.compare("images", []any{image, image.Created.Unix(), image.Deprecated.Unix()}, []any{twin, twin.Created.Unix(), twin.Deprecated.Unix()})
		}
	}
}

func (t twin) addImage(described types.Image) {
	image := compute.Image{
		ID: aws.ToString(described.ImageId), Name: aws.ToString(described.Name), State: string(described.State), Windows: described.Platform != "",
		Owner:        aws.ToString(described.OwnerId),
		Architecture: string(described.Architecture), BootMode: string(described.BootMode), RootDevice: aws.ToString(described.RootDeviceName),
	}
	// A time that is absent, or was edited out of shape, is zero.
	image.Created, _ = time.Parse(time.RFC3339, aws.ToString(described.CreationDate))
	image.Deprecated, _ = time.Parse(time.RFC3339, aws.ToString(described.DeprecationTime))
	for _, mapping := range described.BlockDeviceMappings {
		if mapping.Ebs != nil && aws.ToString(mapping.DeviceName) == image.RootDevice {
			image.RootSize = number(mapping.Ebs.VolumeSize)
		}
	}
	t.Compute.AddImage(image)
	t.World.RunUntil(image.Created)
}

// addTemplate makes a launch template with as many equal versions as it takes to have the one named.
func (t twin) addTemplate(name string, data compute.LaunchData, version string) (*compute.Template, error) {
	template, err := t.Compute.CreateTemplate(name, data)
	for wanted, _ := strconv.Atoi(version); err == nil && template.Latest() < wanted; {
		t.Compute.AddVersion(template, data)
	}
	return template, err
}

func (r *replay) templates() {
	output := decode[ec2.DescribeLaunchTemplatesOutput](r, r.answer)
	templates, err := Answering(output, nil).LaunchTemplates(r.ctx)
	r.ok(err)
	for _, described := range output.LaunchTemplates {
		template, sandbox := templates[aws.ToString(described.LaunchTemplateId)], newTwin()
		r.read("launch templates", template, template.Name != "" && template.Latest != "0" && template.Default != "0")
		made, err := sandbox.addTemplate(aws.ToString(described.LaunchTemplateName), compute.LaunchData{}, strconv.FormatInt(aws.ToInt64(described.LatestVersionNumber), 10))
		if !r.ok(err) || !r.ok(sandbox.Compute.SetDefault(made, int(aws.ToInt64(described.DefaultVersionNumber)))) {
			continue
		}
		made.Tags = tagsOf(described.Tags)
		if simulated, err := sandbox.client.LaunchTemplate(r.ctx, made.ID); r.ok(err) {
			r.compare("launch templates", template, simulated)
		}
	}
}

func tagsOf(described []types.Tag) map[string]string {
	tags := map[string]string{}
	for _, tag := range described {
		tags[aws.ToString(tag.Key)] = aws.ToString(tag.Value)
	}
	return tags
}

func (r *replay) versions() {
	for _, described := range decode[ec2.DescribeLaunchTemplateVersionsOutput](r, r.answer).LaunchTemplateVersions {
		given, version := described.LaunchTemplateData, strconv.FormatInt(aws.ToInt64(described.VersionNumber), 10)
		if given == nil {
			given = &types.ResponseLaunchTemplateData{}
		}
		// The sandbox tags only instances.
		given.TagSpecifications = slices.DeleteFunc(given.TagSpecifications, func(s types.LaunchTemplateTagSpecification) bool {
			return s.ResourceType != types.ResourceTypeInstance
		})
		alone := &ec2.DescribeLaunchTemplateVersionsOutput{LaunchTemplateVersions: []types.LaunchTemplateVersion{described}}
		source, err := Answering(alone, nil).LaunchTemplateVersion(r.ctx, "lt-1", version)
		if !r.ok(err) {
			continue
		}
		r.read("versions", source, source.Name != "" && source.Version != "0")
		sandbox := newTwin()
		template, err := sandbox.addTemplate(source.Name, launchDataOf(given), version)
		if !r.ok(err) {
			continue
		}
		// Settings is a digest of everything, of which the sandbox holds a part.
		if simulated, err := sandbox.client.LaunchTemplateVersion(r.ctx, template.ID, version); r.ok(err) {
			r.compare("versions", source, simulated, cmpopts.IgnoreFields(cloud.Source{}, "Settings"))
		}
	}
}

func launchData(image *string, instanceType string, userData *string) compute.LaunchData {
	decoded, _ := base64.StdEncoding.DecodeString(aws.ToString(userData)) // what is not base64 then shows as a mismatch
	return compute.LaunchData{Image: aws.ToString(image), InstanceType: instanceType, UserData: string(decoded), Volumes: map[string]int{}, Snapshots: map[string]string{}}
}

func launchDataOf(given *types.ResponseLaunchTemplateData) compute.LaunchData {
	data := launchData(given.ImageId, string(given.InstanceType), given.UserData)
	data.ByAttributes = given.InstanceRequirements != nil
	if profile := given.IamInstanceProfile; profile != nil {
		data.Profile = aws.ToString(cmp.Or(profile.Arn, profile.Name))
	}
	for _, mapping := range given.BlockDeviceMappings {
		if device := aws.ToString(mapping.DeviceName); mapping.Ebs != nil {
			data.Volumes[device], data.Snapshots[device] = number(mapping.Ebs.VolumeSize), aws.ToString(mapping.Ebs.SnapshotId)
		}
	}
	for _, specification := range given.TagSpecifications {
		data.Tags = tagsOf(specification.Tags)
	}
	return data
}

func (r *replay) configurations() {
	listed := decode[autoscaling.DescribeLaunchConfigurationsOutput](r, r.answer).LaunchConfigurations
	for i, described := range listed {
		name := aws.ToString(described.LaunchConfigurationName)
		source, err := Answering(&autoscaling.DescribeLaunchConfigurationsOutput{LaunchConfigurations: listed[i : i+1]}, nil).LaunchConfiguration(r.ctx, name)
		if !r.ok(err) {
			continue
		}
		r.read("launch configurations", source, source.Image != "" && source.InstanceType != "")
		data, sandbox := launchData(new(anyImage), aws.ToString(described.InstanceType), described.UserData), newTwin()
		for _, mapping := range described.BlockDeviceMappings {
			if mapping.Ebs != nil {
				data.Volumes[aws.ToString(mapping.DeviceName)] = number(mapping.Ebs.VolumeSize)
			}
		}
		made, err := sandbox.Compute.CreateConfiguration(name, data)
		if !r.ok(err) {
			continue
		}
		made.Image, made.Profile = aws.ToString(described.ImageId), aws.ToString(described.IamInstanceProfile)
		if simulated, err := sandbox.client.LaunchConfiguration(r.ctx, name); r.ok(err) {
			r.compare("launch configurations", source, simulated)
		}
	}
}
