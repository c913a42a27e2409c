package fleet

import (
	"slices"
	"strings"
)

// BootScripts is what a group's user data and AWS::CloudFormation::Init show of its boot.
// It holds none of their text.
type BootScripts struct {
	// Digest changes when the scripts do, and not when only the AMI does.
	Digest string `json:"digest,omitempty"`
	// Sources are those that the scripts were read from, as SourceID names them.
	Sources []string `json:"-"`
	// Calls are those that a launch hook bears on, the ones that rule a hook out first.
	Calls []BootCall `json:"calls,omitempty"`
	// Claims are the calls that take what only one instance can have.
	Claims []BootCall `json:"claims,omitempty"`
}

// BootNeed is what a call needs in order to succeed.
type BootNeed string

// The needs that scripts can show.
const (
	// NeedsStackOperation is cfn-signal, which a stack at rest refuses.
	NeedsStackOperation BootNeed = "stack-operation"
	// NeedsService is a wait for the load balancer, or for the state InService.
	NeedsService BootNeed = "in-service"
	// NeedsNoHook is a call that fails while a launch hook holds the instance.
	NeedsNoHook BootNeed = "no-hook"
	// NeedsToBeAlone attaches a volume, a network interface or an Elastic IP.
	NeedsToBeAlone BootNeed = "alone"
)

// BootCall is one such call.
type BootCall struct {
	Need BootNeed `json:"need"`
	// Name is amiroll's own name for it, such as "elbv2 wait target-in-service".
	Name string `json:"name"`
	// Where is "the user data", or "the AWS::CloudFormation::Init of" a logical id.
	Where string `json:"where"`
}

// RulesOutHook finds a call that cannot succeed while a launch hook holds the instance.
func (b BootScripts) RulesOutHook() (BootCall, bool) {
	for _, call := range b.Calls {
		if call.Need == NeedsService || call.Need == NeedsNoHook {
			return call, true
		}
	}
	return BootCall{}, false
}

// AwaitsBalancer reports whether the boot waits for its load balancer, and not only for the state InService.
func (b BootScripts) AwaitsBalancer() bool {
	return slices.ContainsFunc(b.Calls, func(call BootCall) bool { return call.Need == NeedsService && strings.HasPrefix(call.Name, "elb") })
}

// SourceID names a launch configuration, or else a numbered version of a launch template.
func SourceID(configuration, templateID, version string) string {
	if configuration != "" || templateID == "" {
		return configuration
	}
	return templateID + "/" + version
}
