package calls

import (
	"strings"

	"github.com/amiroll/amiroll/internal/fleet"
)

// Calls that other packages tell apart.
const (
	Signal = "cfn-signal"
	// TargetState is the instance metadata's state that the instance is going to. It is InService under a
	// launch hook too, so that a wait for it hangs only on the way into a warm pool.
	TargetState = "autoscaling/target-lifecycle-state"
)

const (
	signalResource = "cloudformation signal-resource"
	// ownState and groupState give much else besides the lifecycle state.
	ownState   = "autoscaling describe-auto-scaling-instances"
	groupState = "autoscaling describe-auto-scaling-groups"
)

// known calls, by the AWS CLI's name.
var catalogue = map[string]struct {
	need fleet.BootNeed
	// only is the manner without which the call is a harmless question.
	only           Manner
	cmdlet, method string
}{
	Signal:         {need: fleet.NeedsStackOperation},
	signalResource: {fleet.NeedsStackOperation, 0, "Send-CFNResourceSignal", "signal_resource"},

	"elbv2 wait target-in-service":     {fleet.NeedsService, 0, "", "target_in_service"},
	"elb wait instance-in-service":     {fleet.NeedsService, 0, "", "instance_in_service"},
	"elb wait any-instance-in-service": {fleet.NeedsService, 0, "", "any_instance_in_service"},
	"elbv2 describe-target-health":     {fleet.NeedsService, Awaited, "Get-ELB2TargetHealth", "describe_target_health"},
	"elb describe-instance-health":     {fleet.NeedsService, Awaited, "Get-ELBInstanceHealth", "describe_instance_health"},
	ownState:                           {fleet.NeedsService, Awaited | OnState, "Get-ASAutoScalingInstance", "describe_auto_scaling_instances"},
	groupState:                         {fleet.NeedsService, Awaited | OnState, "Get-ASAutoScalingGroup", "describe_auto_scaling_groups"},
	TargetState:                        {need: fleet.NeedsService, only: Awaited | OnState},

	"autoscaling set-instance-protection": {fleet.NeedsNoHook, 0, "Set-ASInstanceProtection", "set_instance_protection"},
	"autoscaling enter-standby":           {fleet.NeedsNoHook, 0, "Enter-ASStandby", "enter_standby"},
	"autoscaling detach-instances":        {fleet.NeedsNoHook, 0, "Dismount-ASInstance", "detach_instances"},

	"ec2 attach-volume":            {fleet.NeedsToBeAlone, 0, "Add-EC2Volume", "attach_volume"},
	"ec2 attach-network-interface": {fleet.NeedsToBeAlone, 0, "Add-EC2NetworkInterface", "attach_network_interface"},
	"ec2 associate-address":        {fleet.NeedsToBeAlone, 0, "Register-EC2Address", "associate_address"},
}

// spelt finds a call by its PowerShell cmdlet, or by boto3's method or waiter.
func spelt(word string) string {
	for name, entry := range catalogue {
		if word != "" && (strings.EqualFold(word, entry.cmdlet) || word == entry.method) {
			return name
		}
	}
	return ""
}

// Need is what the boot needs because of this step. It is empty if the boot would finish well without.
func (s Step) Need() fleet.BootNeed {
	entry := catalogue[s.Call]
	if entry.need == fleet.NeedsToBeAlone {
		// A boot that shrugs off the failure would serve without its volume or address.
		return entry.need
	}
	if s.How&entry.only != entry.only || s.How&(Tolerated|Awaited) == Tolerated {
		return ""
	}
	return entry.need
}
