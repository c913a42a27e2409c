package compute_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/sandbox/compute"
	"github.com/amiroll/amiroll/internal/sandbox/expect"
	"github.com/amiroll/amiroll/internal/sandbox/sim"
)

func where(name string, values ...string) []types.Filter {
	return []types.Filter{{Name: &name, Values: values}}
}

func TestWhichImagesAreListed(t *testing.T) {
	a := newAccount(t, 0)
	count := func(in ec2.DescribeImagesInput) int { return len(expect.Must(a.EC2.DescribeImages(ctx, &in)).Images) }
	byID, byFilter := ec2.DescribeImagesInput{ImageIds: []string{imageB}}, ec2.DescribeImagesInput{Filters: where("image-id", imageB, "ami-00000000")}
	a.Same(count(byFilter), 1)
	a.Refused(expect.ErrorOf(a.EC2.DescribeImages(ctx, &ec2.DescribeImagesInput{ImageIds: []string{imageB, "ami-00000000"}})), "InvalidAMIID.NotFound")
	a.Refused(expect.ErrorOf(a.EC2.DescribeImages(ctx, &ec2.DescribeImagesInput{ImageIds: []string{"web"}})), "InvalidAMIID.Malformed")
	a.Refused(expect.ErrorOf(a.EC2.DescribeImages(ctx, &ec2.DescribeImagesInput{Filters: where("hypervisor", "xen")})), sim.UnmodelledCode)

	a.AddImage(compute.Image{ID: imageB, Deprecated: a.world.Now()})
	a.Same([]int{count(byFilter), count(byID), count(ec2.DescribeImagesInput{IncludeDeprecated: new(true)})}, []int{0, 1, 2})

	a.AddImage(compute.Image{ID: imageB, State: "disabled"})
	a.Same([]int{count(byID), count(ec2.DescribeImagesInput{IncludeDisabled: new(true)})}, []int{0, 2})

	a.OK(a.SetImageState(imageB, "deregistered"))
	a.Same(count(byID), 1)
	a.run(time.Hour)
	a.world.Readings[compute.DeregisteredImageIsAnError] = false
	a.Same(count(byID), 0)
	a.world.Readings[compute.DeregisteredImageIsAnError] = true
	a.Refused(expect.ErrorOf(a.EC2.DescribeImages(ctx, &byID)), "InvalidAMIID.Unavailable")
}

func TestInstanceTypesGoByFamilyName(t *testing.T) {
	a := newAccount(t, 0)
	got := map[string]string{}
	for _, info := range expect.Must(a.EC2.DescribeInstanceTypes(ctx, &ec2.DescribeInstanceTypesInput{
		Filters: where("instance-type", "t2.micro", "t4g.nano", "g5.xlarge", "g5g.xlarge", "c7gn.large", "m7i-flex.large", "a1.large", "huge"),
	})).InstanceTypes {
		got[string(info.InstanceType)] = fmt.Sprint(info.ProcessorInfo.SupportedArchitectures, info.SupportedBootModes)
	}
	const arm, intel = "[arm64] [uefi]", "[x86_64] [legacy-bios uefi]"
	a.Same(got, map[string]string{
		"t2.micro": "[x86_64] [legacy-bios]", "t4g.nano": arm, "g5.xlarge": intel, "g5g.xlarge": arm, "c7gn.large": arm, "m7i-flex.large": intel, "a1.large": arm,
	})
}

func TestEC2ListsAnInstanceLateAndForgetsItAnHourAfterItsEnd(t *testing.T) {
	a := newAccount(t, 0)
	i := expect.Must(a.RunInstance(compute.LaunchData{Image: imageA}))
	byID := &ec2.DescribeInstancesInput{InstanceIds: []string{i.ID}}
	a.Refused(expect.ErrorOf(a.EC2.DescribeInstances(ctx, byID)), "InvalidInstanceID.NotFound")
	a.Same(len(expect.Must(a.EC2.DescribeInstances(ctx, &ec2.DescribeInstancesInput{Filters: where("instance-id", i.ID)})).Reservations), 0)
	a.run(time.Minute)
	a.Kill(i)
	a.run(59 * time.Minute)
	a.Same(expect.Must(a.EC2.DescribeInstances(ctx, byID)).Reservations[0].Instances[0].State.Name, types.InstanceStateNameTerminated)
	a.run(5 * time.Minute)
	a.Refused(expect.ErrorOf(a.EC2.DescribeInstances(ctx, byID)), "InvalidInstanceID.NotFound")
	var states []any
	for _, detail := range a.details("State-change Notification") {
		states = append(states, detail["state"])
	}
	a.Same(states, []any{"pending", "running", "shutting-down", "terminated"})
}

func TestInstanceFiltersAndLimits(t *testing.T) {
	a := newAccount(t, 7, func(spec *compute.GroupSpec) {
		spec.Tags, spec.Unpropagated = map[string]string{"team": "shop", "private": "yes"}, []string{"private"}
	})
	expect.Must(a.SeedInstance(compute.LaunchData{Image: imageB}))
	count := func(filters []types.Filter) int {
		return len(expect.Must(a.EC2.DescribeInstances(ctx, &ec2.DescribeInstancesInput{Filters: filters})).Reservations)
	}
	a.Same([]int{
		count(nil), count(where("tag:aws:autoscaling:groupName", "web")), count(where("tag:team", "sh*")),
		count(where("tag-key", "private")), count(where("image-id", imageB)), count(where("instance-state-name", "stopped")),
	}, []int{8, 7, 7, 0, 1, 0})
	a.Refused(expect.ErrorOf(a.EC2.DescribeInstances(ctx, &ec2.DescribeInstancesInput{Filters: where("instance-id", make([]string, 201)...)})), "FilterLimitExceeded")
	a.Refused(expect.ErrorOf(a.EC2.DescribeInstances(ctx, &ec2.DescribeInstancesInput{InstanceIds: []string{a.newest().ID}, MaxResults: new(int32(5))})), "InvalidParameterCombination")
}

func TestAHangingBootNeverFinishesUntilAReboot(t *testing.T) {
	a, boots := newAccount(t, 0), 0
	a.OnBoot = func(*compute.Instance) { boots++ }
	a.AddImage(compute.Image{ID: imageB, Boot: compute.BootHangs})
	i := expect.Must(a.RunInstance(compute.LaunchData{Image: imageB}))
	a.run(time.Hour)
	_, ends := i.Finished()
	a.Same(ends, false)
	a.Reboot(i)
	_, ends = i.Finished()
	a.Same([]any{ends, i.Interrupted, boots}, []any{true, true, 2})
}

func TestTemplateVersionsShowAnAliasLiterallyUnlessAsked(t *testing.T) {
	a := newAccount(t, 0)
	a.AddVersion(a.template, compute.LaunchData{Image: "resolve:ssm:" + alias, UserData: "#!/bin/sh"})
	ask := &ec2.DescribeLaunchTemplateVersionsInput{LaunchTemplateId: &a.template.ID, Versions: []string{"$Latest"}}
	data := expect.Must(a.EC2.DescribeLaunchTemplateVersions(ctx, ask)).LaunchTemplateVersions[0].LaunchTemplateData
	a.Same([]string{*data.ImageId, *data.UserData}, []string{"resolve:ssm:" + alias, "IyEvYmluL3No"})
	ask.ResolveAlias = new(true)
	a.Same(*expect.Must(a.EC2.DescribeLaunchTemplateVersions(ctx, ask)).LaunchTemplateVersions[0].LaunchTemplateData.ImageId, imageA)

	ask.Versions = []string{"3"}
	a.Refused(expect.ErrorOf(a.EC2.DescribeLaunchTemplateVersions(ctx, ask)), "VersionNotFound")
	ask.LaunchTemplateId = nil
	a.Refused(expect.ErrorOf(a.EC2.DescribeLaunchTemplateVersions(ctx, ask)), "MissingParameter")
	a.Same(*expect.Must(a.EC2.DescribeLaunchTemplates(ctx, &ec2.DescribeLaunchTemplatesInput{})).LaunchTemplates[0].LatestVersionNumber, int64(2))
}

func BenchmarkListingTwoThousandGroups(b *testing.B) {
	c := compute.New(sim.New(time.Unix(1e9, 0), 1), nil)
	c.AddImage(compute.Image{ID: imageA})
	launch := compute.Launch{Template: expect.Must(c.CreateTemplate("web", compute.LaunchData{Image: imageA})).Ref("1")}
	for n := range 2000 {
		expect.Must(c.SeedGroup(compute.GroupSpec{Name: fmt.Sprint("g", n), Capacity: fleet.Capacity{Max: 10, Desired: 10}, Launch: launch}))
	}
	for b.Loop() {
		groups := &autoscaling.DescribeAutoScalingGroupsInput{MaxRecords: new(int32(100))}
		for more := true; more; more = groups.NextToken != nil {
			groups.NextToken = expect.Must(c.AutoScaling.DescribeAutoScalingGroups(ctx, groups)).NextToken
		}
		instances := &ec2.DescribeInstancesInput{MaxResults: new(int32(1000)), Filters: where("tag-key", "aws:autoscaling:groupName")}
		for more := true; more; more = instances.NextToken != nil {
			instances.NextToken = expect.Must(c.EC2.DescribeInstances(ctx, instances)).NextToken
		}
	}
}
