package compute_test

import (
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/amiroll/amiroll/internal/sandbox/compute"
	"github.com/amiroll/amiroll/internal/sandbox/expect"
	"github.com/amiroll/amiroll/internal/sandbox/sim"
)

func (a *account) newVersion(source *string, token string) *ec2.CreateLaunchTemplateVersionInput {
	return &ec2.CreateLaunchTemplateVersionInput{
		LaunchTemplateId: &a.template.ID, SourceVersion: source, ClientToken: &token,
		LaunchTemplateData: &types.RequestLaunchTemplateData{ImageId: new(imageB)},
	}
}

func TestAVersionInheritsAllButItsDescriptionAndSnapshots(t *testing.T) {
	a := newAccount(t, 0)
	first := &a.template.Versions[0]
	first.Description, first.Volumes, first.Snapshots = "web", map[string]int{"/dev/sdf": 20}, map[string]string{"/dev/sdf": "snap-1"}
	expect.Must(a.EC2.CreateLaunchTemplateVersion(ctx, a.newVersion(new("1"), "one")))
	a.Same(a.template.Versions[1].LaunchData, compute.LaunchData{Image: imageB, InstanceType: "t3.small", Volumes: map[string]int{"/dev/sdf": 20}})
	a.Same([]any{a.template.Versions[1].Description, a.template.Default, a.web.LaunchImage()}, []any{"", 1, imageB})

	expect.Must(a.EC2.CreateLaunchTemplateVersion(ctx, a.newVersion(nil, "two")))
	a.Same(a.template.Versions[2].LaunchData, compute.LaunchData{Image: imageB})
}

func TestAClientTokenMakesOneVersion(t *testing.T) {
	a := newAccount(t, 0)
	for range 2 {
		a.Same(*expect.Must(a.EC2.CreateLaunchTemplateVersion(ctx, a.newVersion(new("$Latest"), "once"))).LaunchTemplateVersion.VersionNumber, int64(2))
	}
	a.Refused(expect.ErrorOf(a.EC2.CreateLaunchTemplateVersion(ctx, a.newVersion(new("1"), "once"))), "IdempotentParameterMismatch")
	a.Same(len(a.template.Versions), 2)
}

func TestTheDefaultMovesOnlyOnRequestAndCannotBeDeleted(t *testing.T) {
	a := newAccount(t, 0, func(spec *compute.GroupSpec) { spec.Launch.Template.Version = "$Default" })
	a.moveTo(imageB)
	a.Same(a.web.LaunchImage(), imageA)
	expect.Must(a.EC2.ModifyLaunchTemplate(ctx, &ec2.ModifyLaunchTemplateInput{LaunchTemplateId: &a.template.ID, DefaultVersion: new("2")}))
	expect.Must(a.EC2.DeleteLaunchTemplateVersions(ctx, &ec2.DeleteLaunchTemplateVersionsInput{LaunchTemplateId: &a.template.ID, Versions: []string{"1", "2"}}))
	a.Same([]any{a.web.LaunchImage(), a.template.Versions[0].Deleted, a.template.Versions[1].Deleted}, []any{imageB, true, false})
}

func TestImagesAreListedByOwnerNameAndSharedTagOnceTheyExist(t *testing.T) {
	const vendor, own, later = "111122223333", "ami-0000000c", "ami-0000000d"
	a, tags := newAccount(t, 0), map[string]string{"ok": "yes", "ec2:SharedTag/ok": "yes"}
	a.AddImage(compute.Image{ID: imageA, Name: "base-1", Owner: vendor, Tags: tags})
	a.AddImage(compute.Image{ID: imageB, Name: "base-2", Owner: vendor, Deprecated: a.world.Now()})
	a.AddImage(compute.Image{ID: own, Name: "base-3", Owner: sim.Account, Deprecated: a.world.Now(), Tags: tags})
	a.AddImage(compute.Image{ID: later, Name: "base-4", Owner: vendor, Created: a.world.Now().Add(time.Hour)})
	listed := func(filters []types.Filter, owners ...string) (ids []string) {
		for _, image := range expect.Must(a.EC2.DescribeImages(ctx, &ec2.DescribeImagesInput{Owners: owners, Filters: filters})).Images {
			ids = append(ids, *image.ImageId)
		}
		return ids
	}
	a.Same(listed(where("name", "base-*")), []string{imageA, own})
	a.Same(listed(where("name", "base-*"), "self"), []string{own})
	a.Same(listed(where("tag:ok", "yes")), []string{own})
	a.Same(listed(where("tag:ec2:SharedTag/ok", "yes"), vendor), []string{imageA})
	a.run(time.Hour)
	a.Same(listed(where("name", "base-?"), vendor), []string{imageA, later})
}

func TestLatestAndDefaultAreTwoEntriesEvenIfTheyAreOneVersion(t *testing.T) {
	a := newAccount(t, 0)
	ask := &ec2.DescribeLaunchTemplateVersionsInput{LaunchTemplateId: &a.template.ID, Versions: []string{"$Default", "$Latest"}, MaxResults: new(int32(1))}
	first := expect.Must(a.EC2.DescribeLaunchTemplateVersions(ctx, ask))
	ask.NextToken = first.NextToken
	second := expect.Must(a.EC2.DescribeLaunchTemplateVersions(ctx, ask))
	a.Same([]any{*first.LaunchTemplateVersions[0].VersionNumber, *second.LaunchTemplateVersions[0].VersionNumber, first.NextToken != nil, second.NextToken == nil},
		[]any{int64(1), int64(1), true, true})
}
