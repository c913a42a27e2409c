package compute

import (
	"time"

	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/sandbox/sim"
)

// This file holds what can go wrong with launches and boots on every image alike.

// Hindrance is something in the account that keeps launches from working.
type Hindrance string

// The hindrances, by their names in a scenario. Under the last two EC2 takes the launch, and the instance then dies.
const (
	NoCapacity    Hindrance = "no-capacity"
	VCPUQuota     Hindrance = "vcpu-quota"
	InstanceQuota Hindrance = "instance-quota"
	FullSubnet    Hindrance = "full-subnet"
	LaunchDenied  Hindrance = "denied"
	VolumeQuota   Hindrance = "volume-quota"
	DisabledKey   Hindrance = "disabled-key"
)

// FailLaunches has every launch fail for a time.
func (c *Cloud) FailLaunches(because Hindrance, d time.Duration) {
	c.hinderedUntil[because] = fleet.Later(c.hinderedUntil[because], c.world.Now().Add(d))
}

// FailBoots has every first boot fail that starts within a time, as when a package mirror is down.
func (c *Cloud) FailBoots(d time.Duration) {
	c.bootsFailUntil = fleet.Later(c.bootsFailUntil, c.world.Now().Add(d))
}

func (c *Cloud) hindered(by Hindrance) bool { return c.world.Now().Before(c.hinderedUntil[by]) }

// refusal is the error with which RunInstances refuses a sound request now.
func (c *Cloud) refusal(instanceType string) error {
	const remedy = "Please visit http://aws.amazon.com/contact-us/ec2-request to request an adjustment to this limit."
	switch running := len(c.instances.all); {
	case c.hindered(LaunchDenied):
		return sim.Refuse("UnauthorizedOperation", "You are not authorized to perform this operation. User: %s is not authorized to perform: "+
			"ec2:RunInstances with an explicit deny in a service control policy.", IAMARN("role/AWSServiceRoleForAutoScaling"))
	case c.hindered(VCPUQuota):
		return sim.Refuse("VcpuLimitExceeded", "You have requested more vCPU capacity than your current vCPU limit of %d allows "+
			"for the instance bucket that the specified instance type belongs to. %s", 2*running, remedy)
	case c.hindered(InstanceQuota):
		return sim.Refuse("InstanceLimitExceeded", "You have requested more instances (%d) than your current instance limit of %d allows "+
			"for the specified instance type. %s", running+1, running, remedy)
	case c.hindered(FullSubnet):
		return sim.Refuse("InsufficientFreeAddressesInSubnet", "There are not enough free addresses in subnet 'subnet-0123456789abcdef0' to satisfy the requested number of instances.")
	case c.hindered(NoCapacity):
		return sim.Refuse("InsufficientInstanceCapacity", "We currently do not have sufficient %s capacity in the Availability Zone you requested.", instanceType)
	}
	return nil
}

const overVolumeQuota = "Client.VolumeLimitExceeded: Volume limit exceeded"

// DiedOfItsImage is false where a quota came first, so that the account shows nothing of the image.
func (i *Instance) DiedOfItsImage() bool {
	return i.death != "" && i.death != overVolumeQuota && i.Image.DiesAtLaunch
}

// deathOf is the state reason with which an instance launched now will die before it runs; empty if it will live.
func (c *Cloud) deathOf(image *Image) string {
	switch {
	case c.hindered(VolumeQuota):
		return overVolumeQuota
	case !image.DiesAtLaunch && !c.hindered(DisabledKey):
		return ""
	case c.world.Either(KeyFailureIsNamed):
		return "Client.InvalidKMSKey.InvalidState: The KMS key provided is in an incorrect state"
	}
	return "Client.InternalError: Client error on launch"
}

// die ends an instance that never ran. No hook hears of it.
func (i *Instance) die() {
	g := i.group
	if g == nil {
		i.cloud.world.Note(InstanceTerminated{Subject: i.subject(), Cause: Cause{Why: DiedAtLaunch}})
		i.shutDown(func() {})
		return
	}
	cause, _ := g.replacing()
	g.Terminate(i, Cause{Why: DiedAtLaunch, Refresh: cause.Refresh, Update: cause.Update})
	g.launchFailed(unhealthyAtLaunch + i.death)
}
