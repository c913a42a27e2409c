package compute

import (
	"cmp"
	"context"
	"encoding/base64"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/amiroll/amiroll/internal/sandbox/reads"
	"github.com/amiroll/amiroll/internal/sandbox/sim"
)

func (c *Cloud) findTemplate(idOrName string) (*Template, error) {
	switch t := c.Template(idOrName); {
	case t != nil:
		return t, nil
	case strings.HasPrefix(idOrName, "lt-"):
		return nil, sim.Refuse("InvalidLaunchTemplateId.NotFound", "The specified launch template, with template ID %s, does not exist.", idOrName)
	}
	return nil, sim.Refuse("InvalidLaunchTemplateName.NotFoundException", "The specified launch template, with template name %s, does not exist.", idOrName)
}

// asOf returns the template with the default that it had then, and without the versions made since. The first always stays.
func (t *Template) asOf(then time.Time) *Template {
	older := *t
	older.Default = t.pastDefaults.At(then, t.Default)
	for len(older.Versions) > older.Default && older.Versions[len(older.Versions)-1].Created.After(then) {
		older.Versions = older.Versions[:len(older.Versions)-1]
	}
	return &older
}

func (t *Template) describe() types.LaunchTemplate {
	return types.LaunchTemplate{
		LaunchTemplateId:     new(t.ID),
		LaunchTemplateName:   new(t.Name),
		CreateTime:           new(t.Versions[0].Created),
		DefaultVersionNumber: new(int64(t.Default)),
		LatestVersionNumber:  new(int64(t.Latest())),
		Tags:                 ec2Tags(t.Tags),
		Operator:             &types.OperatorResponse{Managed: new(t.Operator != ""), Principal: optional(t.Operator)},
	}
}

// DescribeLaunchTemplates fails whole on one id or name that it does not know.
func (s *EC2) DescribeLaunchTemplates(_ context.Context, in *ec2.DescribeLaunchTemplatesInput) (*ec2.DescribeLaunchTemplatesOutput, error) {
	c := s.cloud
	size, err := ec2PageSize(in.MaxResults, 1, 200, 200)
	if err != nil {
		return nil, err
	}
	matches, err := compileFilters(ec2Filters(in.Filters), func(t *Template) map[string]string { return t.Tags },
		map[string]func(*Template) string{"launch-template-name": func(t *Template) string { return t.Name }})
	if err != nil {
		return nil, err
	}
	var ids []string
	for _, asked := range slices.Concat(in.LaunchTemplateIds, in.LaunchTemplateNames) {
		t, err := c.findTemplate(asked)
		if err != nil {
			return nil, err
		}
		ids = append(ids, t.ID)
	}
	templates, _ := c.templates.named(ids)
	page, next, err := reads.Listing[*Template]{Items: templates, Key: placeOf[*Template], Keep: matches, Token: in.NextToken, Size: size}.Page(c.world)
	if err != nil {
		return nil, err
	}
	out, then := &ec2.DescribeLaunchTemplatesOutput{NextToken: next}, reads.AsOf(c.world)
	for _, t := range page {
		out.LaunchTemplates = append(out.LaunchTemplates, t.asOf(then).describe())
	}
	return out, nil
}

// versionAt is one version of one template, in a listing.
type versionAt struct {
	template *Template
	number   int
	// asDefault is 1 where it was asked for as $Default, which gives an entry of its own beside $Latest's.
	asDefault uint64
}

func (v versionAt) place() uint64 { return v.template.place()<<21 | uint64(v.number)<<1 | v.asDefault }

func (v versionAt) version() Version { return v.template.Versions[v.number-1] }

func (v versionAt) describe() types.LaunchTemplateVersion {
	return types.LaunchTemplateVersion{
		LaunchTemplateId:   new(v.template.ID),
		LaunchTemplateName: new(v.template.Name),
		VersionNumber:      new(int64(v.number)),
		VersionDescription: optional(v.version().Description),
		DefaultVersion:     new(v.number == v.template.Default),
		CreateTime:         new(v.version().Created),
		LaunchTemplateData: v.version().describe(),
	}
}

// DescribeLaunchTemplateVersions lists one template's versions, or the $Latest or $Default of every template.
func (s *EC2) DescribeLaunchTemplateVersions(_ context.Context, in *ec2.DescribeLaunchTemplateVersionsInput) (*ec2.DescribeLaunchTemplateVersionsOutput, error) {
	c := s.cloud
	size, err := ec2PageSize(in.MaxResults, 1, 200, 200)
	if err != nil {
		return nil, err
	}
	matches, err := compileFilters(ec2Filters(in.Filters), nil, map[string]func(versionAt) string{
		"image-id":           func(v versionAt) string { return v.version().Image },
		"instance-type":      func(v versionAt) string { return v.version().InstanceType },
		"is-default-version": func(v versionAt) string { return strconv.FormatBool(v.number == v.template.Default) },
	})
	if err != nil {
		return nil, err
	}
	versions, err := c.versionsAskedFor(in)
	if err != nil {
		return nil, err
	}
	page, next, err := reads.Listing[versionAt]{Items: versions, Key: placeOf[versionAt], Keep: matches, Token: in.NextToken, Size: size}.Page(c.world)
	if err != nil {
		return nil, err
	}
	out := &ec2.DescribeLaunchTemplateVersionsOutput{NextToken: next}
	for _, v := range page {
		described := v.describe()
		if aws.ToBool(in.ResolveAlias) {
			image, err := c.imageID(v.version().LaunchData)
			if err != nil {
				return nil, err
			}
			described.LaunchTemplateData.ImageId = optional(image)
		}
		out.LaunchTemplateVersions = append(out.LaunchTemplateVersions, described)
	}
	return out, nil
}

func (c *Cloud) versionsAskedFor(in *ec2.DescribeLaunchTemplateVersionsInput) ([]versionAt, error) {
	templates := c.templates.all
	numbered := func(version string) bool { return version != "$Latest" && version != "$Default" }
	switch asked := cmp.Or(in.LaunchTemplateId, in.LaunchTemplateName); {
	case in.MinVersion != nil || in.MaxVersion != nil:
		return nil, sim.Unmodelled("MinVersion and MaxVersion")
	case in.LaunchTemplateId != nil && in.LaunchTemplateName != nil:
		return nil, sim.Refuse("InvalidParameterCombination", "Specify either the launch template ID or the launch template name, but not both.")
	case asked != nil:
		t, err := c.findTemplate(*asked)
		if err != nil {
			return nil, err
		}
		templates = []*Template{t}
	case len(in.Versions) == 0 || slices.ContainsFunc(in.Versions, numbered):
		return nil, sim.Refuse("MissingParameter", "Specify a launch template, or only the versions $Latest and $Default.")
	}
	var versions []versionAt
	then := reads.AsOf(c.world)
	for _, t := range templates {
		t = t.asOf(then)
		for _, name := range in.Versions {
			number, err := t.number(name)
			if err != nil {
				return nil, err
			}
			entry := versionAt{template: t, number: number}
			if name == "$Default" {
				entry.asDefault = 1
			}
			versions = append(versions, entry)
		}
		if len(in.Versions) == 0 {
			for i, version := range t.Versions {
				if !version.Deleted {
					versions = append(versions, versionAt{template: t, number: i + 1})
				}
			}
		}
	}
	slices.SortFunc(versions, byPlace)
	return slices.Compact(versions), nil
}

func (d LaunchData) describe() *types.ResponseLaunchTemplateData {
	data := &types.ResponseLaunchTemplateData{
		ImageId:           optional(d.Image),
		InstanceType:      types.InstanceType(d.InstanceType),
		UserData:          d.encodedUserData(),
		NetworkInterfaces: d.Network.describe(),
	}
	if d.Profile != "" {
		data.IamInstanceProfile = &types.LaunchTemplateIamInstanceProfileSpecification{Name: new(d.Profile)}
	}
	if d.Accelerator != "" {
		data.ElasticInferenceAccelerators = []types.LaunchTemplateElasticInferenceAcceleratorResponse{{Type: new(d.Accelerator)}}
	}
	if d.ByAttributes {
		data.InstanceRequirements = &types.InstanceRequirements{}
	}
	if len(d.Tags) > 0 {
		data.TagSpecifications = []types.LaunchTemplateTagSpecification{{ResourceType: types.ResourceTypeInstance, Tags: ec2Tags(d.Tags)}}
	}
	for _, device := range slices.Sorted(maps.Keys(d.Volumes)) {
		data.BlockDeviceMappings = append(data.BlockDeviceMappings, types.LaunchTemplateBlockDeviceMapping{
			DeviceName: new(device), Ebs: &types.LaunchTemplateEbsBlockDevice{VolumeSize: d.volumeSize(device), SnapshotId: optional(d.Snapshots[device])},
		})
	}
	return data
}

func (d LaunchData) encodedUserData() *string {
	return optional(base64.StdEncoding.EncodeToString([]byte(d.UserData)))
}

func (d LaunchData) volumeSize(device string) *int32 {
	if d.Volumes[device] == 0 {
		return nil
	}
	return new(int32(d.Volumes[device]))
}

func ec2Tags(tags map[string]string) []types.Tag {
	var described []types.Tag
	for _, key := range slices.Sorted(maps.Keys(tags)) {
		described = append(described, types.Tag{Key: new(key), Value: new(tags[key])})
	}
	return described
}
