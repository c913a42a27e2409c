package main

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	scalingtypes "github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/amiroll/amiroll/internal/fleet"
)

// templateSteps make amiroll's calls on a group that launches nothing, and on a parameter.
var templateSteps = []step{
	{"versions", (*trial).versions}, {"mixed-policy", (*trial).mixedPolicy}, {"dry-run", (*trial).dryRun}, {"advanced-tier", (*trial).advancedTier},
}

func (t *trial) versions(ctx context.Context) error {
	group, err := t.group(ctx, emptyGroup)
	if err != nil {
		return err
	}
	id := group.Sources[0].TemplateID
	both, err := t.ec2.DescribeLaunchTemplateVersions(ctx, &ec2.DescribeLaunchTemplateVersionsInput{LaunchTemplateId: &id, Versions: []string{"$Default", "$Latest"}})
	if err != nil {
		return err
	}
	t.observe("latest-and-default", fmt.Sprint(len(both.LaunchTemplateVersions), " entries"))

	// A roller that crashed repeats its call only once its lease has run out.
	for _, wait := range []time.Duration{6 * time.Minute, poll} {
		code, err := outcome(t.cloud.AddVersion(ctx, fleet.SourceRef{TemplateID: id, Version: "$Latest"}, t.images.Good, "copy-of-"+id))
		if err != nil {
			return err
		}
		if code != succeeds {
			t.observe("version-token", code)
			return fmt.Errorf("EC2 refused a new version with %s", code)
		}
		if err := t.pause(ctx, wait); err != nil {
			return err
		}
	}
	count, err := t.cloud.CountVersions(ctx, id)
	source, sourceErr := t.cloud.LaunchTemplateVersion(ctx, id, "1")
	copied, copyErr := t.cloud.LaunchTemplateVersion(ctx, id, "2")
	if err = errors.Join(err, sourceErr, copyErr); err != nil {
		return err
	}
	t.confirm("version-token", count == 2, "%d new versions", count-1)
	t.confirm("version-copy", source != nil && copied != nil && source.Settings == copied.Settings, "other settings; see the recording")
	return nil
}

func (t *trial) mixedPolicyOf(ctx context.Context) (*scalingtypes.MixedInstancesPolicy, error) {
	out, err := t.scaling.DescribeAutoScalingGroups(ctx, &autoscaling.DescribeAutoScalingGroupsInput{AutoScalingGroupNames: []string{emptyGroup}})
	if err != nil {
		return nil, err
	}
	if len(out.AutoScalingGroups) == 0 || out.AutoScalingGroups[0].MixedInstancesPolicy == nil {
		return nil, fmt.Errorf("the group %s has no mixed-instances policy", emptyGroup)
	}
	return out.AutoScalingGroups[0].MixedInstancesPolicy, nil
}

func (t *trial) mixedPolicy(ctx context.Context) error {
	wanted, err := t.mixedPolicyOf(ctx)
	if err != nil {
		return err
	}
	named := wanted.LaunchTemplate.LaunchTemplateSpecification
	move := fleet.Repoint{From: fleet.SourceRef{TemplateID: *named.LaunchTemplateId, Version: *named.Version}, Version: "2"}
	if err := t.cloud.Repoint(ctx, emptyGroup, []fleet.Repoint{move}); err != nil {
		return t.observeCall("mixed-policy", err)
	}
	if err := t.pause(ctx, poll); err != nil {
		return err
	}
	named.Version = &move.Version
	found, err := t.mixedPolicyOf(ctx)
	if err == nil {
		t.confirm("mixed-policy", reflect.DeepEqual(found, wanted), "more changes; see the recording")
	}
	return err
}

func (t *trial) dryRun(ctx context.Context) error {
	group, err := t.group(ctx, emptyGroup)
	if err != nil {
		return err
	}
	source := group.Sources[0]
	return t.observeCall("dry-run", errorOf(t.ec2.RunInstances(ctx, &ec2.RunInstancesInput{
		DryRun: new(true), MinCount: new(int32(1)), MaxCount: new(int32(1)), InstanceType: types.InstanceType(source.InstanceTypes[0]),
		LaunchTemplate: &types.LaunchTemplateSpecification{LaunchTemplateId: &source.TemplateID, Version: &source.Version},
	})))
}

func (t *trial) advancedTier(ctx context.Context) error {
	return t.observeCall("advanced-tier", t.cloud.PutParameter(ctx, advancedKey, t.images.Good))
}
