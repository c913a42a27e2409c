package main

import (
	"context"
	"fmt"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"
)

// fullInstances answers DescribeInstances at the size that EC2 does. The sandbox gives only what amiroll reads.
type fullInstances struct {
	brief func(context.Context, *ec2.DescribeInstancesInput) (*ec2.DescribeInstancesOutput, error)
}

// DescribeInstances takes the sandbox's place in the gateway.
func (f fullInstances) DescribeInstances(ctx context.Context, in *ec2.DescribeInstancesInput) (*ec2.DescribeInstancesOutput, error) {
	out, err := f.brief(ctx, in)
	if err != nil {
		return nil, err
	}
	for _, reservation := range out.Reservations {
		for i := range reservation.Instances {
			describeInFull(&reservation.Instances[i])
		}
	}
	return out, nil
}

const tagsEach = 15

// describeInFull adds the SDK's other fields for an instance in a VPC with a public address, two volumes and two security groups.
func describeInFull(i *types.Instance) {
	id := func(kind string) *string { return new(kind + "-0123456789abcdef0") }
	private, privateName := new("10.120.130.140"), new("ip-10-120-130-140.eu-central-1.compute.internal")
	public, publicName := new("203.0.113.140"), new("ec2-203-0-113-140.eu-central-1.compute.amazonaws.com")
	groups := []types.GroupIdentifier{
		{GroupId: id("sg"), GroupName: new("service-InstanceSecurityGroup-0123456789AB")},
		{GroupId: id("sg"), GroupName: new("network-ManagementSecurityGroup-0123456789AB")},
	}
	address := &types.InstanceNetworkInterfaceAssociation{IpOwnerId: new("amazon"), PublicDnsName: publicName, PublicIp: public}
	i.NetworkInterfaces = []types.InstanceNetworkInterface{{
		Association: address, Description: new(""), Groups: groups, InterfaceType: new("interface"), MacAddress: new("02:00:00:00:00:01"),
		Attachment: &types.InstanceNetworkInterfaceAttachment{
			AttachTime: i.LaunchTime, AttachmentId: id("eni-attach"), DeleteOnTermination: new(true),
			DeviceIndex: new(int32(0)), NetworkCardIndex: new(int32(0)), Status: "attached",
		},
		NetworkInterfaceId: id("eni"), OwnerId: new("123456789012"), PrivateDnsName: privateName, PrivateIpAddress: private,
		PrivateIpAddresses: []types.InstancePrivateIpAddress{{Association: address, Primary: new(true), PrivateDnsName: privateName, PrivateIpAddress: private}},
		SourceDestCheck:    new(true), Status: "in-use", SubnetId: id("subnet"), VpcId: id("vpc"), Operator: &types.OperatorResponse{Managed: new(false)},
	}}
	for _, device := range []string{"/dev/xvda", "/dev/xvdb"} {
		i.BlockDeviceMappings = append(i.BlockDeviceMappings, types.InstanceBlockDeviceMapping{
			DeviceName: &device, Ebs: &types.EbsInstanceBlockDevice{AttachTime: i.LaunchTime, DeleteOnTermination: new(true), Status: "attached", VolumeId: id("vol")},
		})
	}
	tags := append(make([]types.Tag, 0, tagsEach), i.Tags...)
	for len(tags) < tagsEach {
		tags = append(tags, types.Tag{Key: new(fmt.Sprint("company:allocation-", len(tags))), Value: new("platform-engineering/shop/production")})
	}
	i.Tags, i.SecurityGroups, i.SubnetId, i.VpcId, i.SourceDestCheck = tags, groups, id("subnet"), id("vpc"), new(true)
	i.PrivateIpAddress, i.PrivateDnsName, i.PublicIpAddress, i.PublicDnsName = private, privateName, public, publicName
	i.AmiLaunchIndex, i.ClientToken, i.KeyName = new(int32(0)), new("01234567-89ab-cdef-0123-456789abcdef"), new("operations")
	i.EbsOptimized, i.EnaSupport, i.Hypervisor, i.VirtualizationType = new(true), new(true), "xen", "hvm"
	i.RootDeviceName, i.RootDeviceType, i.BootMode, i.CurrentInstanceBootMode = new("/dev/xvda"), "ebs", "uefi-preferred", "uefi"
	i.UsageOperation, i.UsageOperationUpdateTime, i.Operator = new("RunInstances"), i.LaunchTime, &types.OperatorResponse{Managed: new(false)}
	i.Placement = &types.Placement{AvailabilityZone: new("eu-central-1a"), AvailabilityZoneId: new("euc1-az2"), GroupName: new(""), Tenancy: "default"}
	i.IamInstanceProfile = &types.IamInstanceProfile{Arn: new("arn:aws:iam::123456789012:instance-profile/service-InstanceProfile-0123456789AB"), Id: id("AIPA")}
	i.Monitoring, i.CpuOptions = &types.Monitoring{State: "enabled"}, &types.CpuOptions{CoreCount: new(int32(1)), ThreadsPerCore: new(int32(2))}
	i.CapacityReservationSpecification = &types.CapacityReservationSpecificationResponse{CapacityReservationPreference: "open"}
	i.HibernationOptions, i.EnclaveOptions = &types.HibernationOptions{Configured: new(false)}, &types.EnclaveOptions{Enabled: new(false)}
	i.MetadataOptions = &types.InstanceMetadataOptionsResponse{
		State: "applied", HttpTokens: "required", HttpPutResponseHopLimit: new(int32(2)),
		HttpEndpoint: "enabled", HttpProtocolIpv6: "disabled", InstanceMetadataTags: "disabled",
	}
	i.PrivateDnsNameOptions = &types.PrivateDnsNameOptionsResponse{HostnameType: "ip-name", EnableResourceNameDnsARecord: new(false), EnableResourceNameDnsAAAARecord: new(false)}
	i.MaintenanceOptions = &types.InstanceMaintenanceOptions{AutoRecovery: "default", RebootMigration: "default"}
	i.NetworkPerformanceOptions = &types.InstanceNetworkPerformanceOptions{BandwidthWeighting: "default"}
}
