package bootscript

import (
	"slices"
	"strings"

	"github.com/amiroll/amiroll/internal/sandbox/compute"
)

// needOf is what one call needs.
func needOf(program string, args []string, around setting) compute.Needs {
	calls := func(service string, operation ...string) bool {
		return program == "aws" && slices.Contains(args, service) &&
			!slices.ContainsFunc(operation, func(word string) bool { return !slices.Contains(args, word) })
	}
	is := func(cmdlet string) bool { return strings.EqualFold(program, cmdlet) }
	asksBalancer := calls("elb", "describe-instance-health") || calls("elbv2", "describe-target-health") ||
		is("Get-ELBInstanceHealth") || is("Get-ELB2TargetHealth")
	asksGroup := calls("autoscaling", "describe-auto-scaling-instances") || is("Get-ASAutoScalingInstance")
	switch {
	// A loop goes round whether or not its calls are guarded.
	case around.loop != nil && (asksBalancer || asksGroup && around.loop.mentions("InService")):
		return compute.NeedsService
	case around.guarded:
		return 0
	case calls("elbv2", "wait", "target-in-service"), calls("elb", "wait", "instance-in-service"):
		return compute.NeedsService
	case calls("autoscaling", "set-instance-protection"), is("Set-ASInstanceProtection"):
		return compute.NeedsNoHook
	case calls("ec2", "attach-volume") && isFixed(option(args, "--volume-id")),
		calls("ec2", "attach-network-interface") && isFixed(option(args, "--network-interface-id")):
		return compute.NeedsToBeAlone
	// With no resource, the signal goes to a wait condition's URL, which no stack refuses.
	case program == "cfn-signal" && option(args, "--resource") != "":
		return compute.NeedsStackOperation
	}
	return 0
}

// isFixed reports whether every instance gives the same id.
func isFixed(id string) bool { return id != "" && !strings.Contains(id, "$") }
