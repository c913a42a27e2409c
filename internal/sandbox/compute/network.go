package compute

import (
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/amiroll/amiroll/internal/sandbox/sim"
)

// Network is a network interface or a private address that a launch template names. One instance at a time can have it.
type Network struct{ Interface, Address string }

// inUse refuses a launch onto what another of the group's instances still holds.
func (n Network) inUse(g *Group) error {
	holds := func(i *Instance) bool { return i.network == n && i.State != "terminated" }
	switch {
	case n == Network{} || g == nil || g.seeding || !slices.ContainsFunc(g.Instances, holds):
		return nil
	case n.Interface != "":
		return sim.Refuse("InvalidNetworkInterface.InUse", "Interface: [%s] in use.", n.Interface)
	}
	return sim.Refuse("InvalidIPAddress.InUse", "Address %s is in use.", n.Address)
}

func (n Network) describe() []types.LaunchTemplateInstanceNetworkInterfaceSpecification {
	if n == (Network{}) {
		return nil
	}
	return []types.LaunchTemplateInstanceNetworkInterfaceSpecification{{
		DeviceIndex: new(int32(0)), NetworkInterfaceId: optional(n.Interface), PrivateIpAddress: optional(n.Address),
	}}
}
