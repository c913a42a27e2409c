package stacks

import (
	"cmp"
	"encoding/base64"
	"errors"
	"fmt"
	"strings"

	"github.com/amiroll/amiroll/internal/cfn"
	"github.com/amiroll/amiroll/internal/sandbox/compute"
	"github.com/amiroll/amiroll/internal/sandbox/sim"
)

func (s *step) applyTemplate() (err error) {
	op, cloud, r := s.op, s.op.service.compute, s.next
	if !s.creates && len(s.changed) == 0 {
		return nil
	}
	given := r.properties.Get("LaunchTemplateData")
	profile := given.Get("IamInstanceProfile")
	if r.data, err = s.launchData(given, cmp.Or(profile.Get("Name").Text, profile.Get("Arn").Text)); err != nil {
		return err
	}
	if s.creates {
		return s.createTemplate()
	}
	err = cmp.Or(
		op.may(sim.ARN("ec2", "launch-template/"+r.physicalID), "ec2:CreateLaunchTemplateVersion"),
		op.may("*", "ec2:DescribeLaunchTemplates"))
	if err != nil {
		return err
	}
	r.version = cloud.AddVersionAs(op.principal, r.template, r.data)
	if original := s.original(); original != nil && op.service.world.Either(RollbackRestoresVersion) {
		r.version = original.version
	}
	return nil
}

func (s *step) createTemplate() (err error) {
	r, service := s.next, s.op.service
	if err := s.op.may(sim.ARN("ec2", "launch-template/*"), "ec2:CreateLaunchTemplate"); err != nil {
		return err
	}
	if r.template, err = service.compute.CreateTemplate(s.name("LaunchTemplateName"), r.data); err != nil {
		return err
	}
	r.physicalID, r.version = r.template.ID, 1
	if service.world.Either(TemplatesCarryStackTags) {
		r.template.Tags = s.ownerTags()
	}
	return nil
}

// original returns, during a rollback, the resource as the update found it.
func (s *step) original() *resource {
	if !s.op.undoing {
		return nil
	}
	return s.op.visitOf(s.stack).resources[s.next.logicalID]
}

func (s *step) ownerTags() map[string]string {
	return map[string]string{
		"aws:cloudformation:stack-name": s.stack.Name,
		"aws:cloudformation:stack-id":   s.stack.ID,
		"aws:cloudformation:logical-id": s.next.logicalID,
	}
}

func configurationARN(name string) string {
	return sim.ARN("autoscaling", "launchConfiguration:*:launchConfigurationName/"+name)
}

func (s *step) applyConfiguration() (err error) {
	r := s.next
	if !s.creates {
		return nil
	}
	if r.data, err = s.launchData(r.properties, r.properties.Get("IamInstanceProfile").Text); err != nil {
		return err
	}
	r.physicalID = s.name("LaunchConfigurationName")
	err = s.op.may(configurationARN(r.physicalID), "autoscaling:CreateLaunchConfiguration")
	if err == nil && r.data.Profile != "" {
		err = s.op.may(compute.IAMARN("role/"+cmp.Or(r.data.Role, r.data.Profile)), "iam:PassRole")
	}
	if err == nil {
		_, err = s.op.service.compute.CreateConfiguration(r.physicalID, r.data)
	}
	return err
}

// launchData reads the fields that launch templates and launch configurations share.
func (s *step) launchData(given cfn.Value, profile string) (compute.LaunchData, error) {
	if original := s.original(); original != nil && original.properties.Equal(s.next.properties) {
		return original.data, nil
	}
	if image := given.Get("ImageId"); !image.Known() {
		return compute.LaunchData{}, fmt.Errorf("ImageId cannot be evaluated: %s", image.Why)
	}
	image, imageErr := s.op.expand(given.Get("ImageId").Text)
	instanceType, typeErr := s.op.expand(given.Get("InstanceType").Text)
	userData, userDataErr := userDataOf(given.Get("UserData"))
	data := compute.LaunchData{
		UserData: userData, Image: image, InstanceType: instanceType, Profile: profile[strings.LastIndex(profile, "/")+1:],
		ByAttributes: present(given.Get("InstanceRequirements")), Volumes: map[string]int{},
	}
	for _, named := range given.Get("NetworkInterfaces").Items {
		data.Network = cmp.Or(data.Network, compute.Network{Interface: named.Get("NetworkInterfaceId").Text, Address: named.Get("PrivateIpAddress").Text})
	}
	for _, mapping := range given.Get("BlockDeviceMappings").Items {
		data.Volumes[mapping.Get("DeviceName").Text] = wholeOr(mapping.Get("Ebs", "VolumeSize"), 0)
	}
	for _, specification := range given.Get("TagSpecifications").Items {
		if specification.Get("ResourceType").Text == "instance" {
			data.Tags = tagsOf(specification.Get("Tags"))
		}
	}
	for _, r := range s.stack.resources {
		if r.kind == "AWS::IAM::InstanceProfile" && r.physicalID == data.Profile {
			data.Role = cmp.Or(texts(r.properties.Get("Roles"))...)
		}
	}
	return data, cmp.Or(userDataErr, imageErr, typeErr)
}

// userDataOf decodes user data. Parts that cannot be evaluated stay as placeholders, so that the rest still runs.
func userDataOf(given cfn.Value) (string, error) {
	if given.Kind == cfn.Unknown {
		return cmp.Or(given.Text, "# "+given.Why), nil
	}
	decoded, err := base64.StdEncoding.DecodeString(given.Text)
	if err != nil {
		return "", invalid("Invalid BASE64 encoding of user data.")
	}
	return string(decoded), nil
}

// launchOf reads what a group launches from.
func (s *step) launchOf(properties cfn.Value) (launch compute.Launch, err error) {
	if name := properties.Get("LaunchConfigurationName"); present(name) {
		return compute.Launch{Configuration: name.Text}, nil
	}
	mixed := properties.Get("MixedInstancesPolicy", "LaunchTemplate")
	if launch.Mixed = present(mixed); !launch.Mixed {
		launch.Template, err = s.templateRef(properties.Get("LaunchTemplate"))
		return launch, err
	}
	launch.Template, err = s.templateRef(mixed.Get("LaunchTemplateSpecification"))
	for _, given := range mixed.Get("Overrides").Items {
		image, imageErr := s.op.expand(given.Get("ImageId").Text)
		override := compute.Override{InstanceType: given.Get("InstanceType").Text, Image: image, ByAttributes: present(given.Get("InstanceRequirements"))}
		var refErr error
		if own := given.Get("LaunchTemplateSpecification"); present(own) {
			override.Template, refErr = s.templateRef(own)
		}
		launch.Overrides, err = append(launch.Overrides, override), cmp.Or(err, imageErr, refErr)
	}
	return launch, err
}

func (s *step) templateRef(given cfn.Value) (compute.TemplateRef, error) {
	named := cmp.Or(given.Get("LaunchTemplateId").Text, given.Get("LaunchTemplateName").Text)
	t, version := s.op.service.compute.Template(named), given.Get("Version").Text
	switch {
	case !present(given):
		return compute.TemplateRef{}, errors.New("a group needs a LaunchTemplate, a LaunchConfigurationName or a MixedInstancesPolicy")
	case t == nil:
		return compute.TemplateRef{}, invalid("The specified launch template, %s, does not exist.", named)
	case version == "" || strings.HasPrefix(version, "$"):
		return compute.TemplateRef{}, invalid("CloudFormation does not support using $Latest or $Default for LaunchTemplate version. Give a number, such as !GetAtt Template.LatestVersionNumber.")
	}
	return t.Ref(version), nil
}
