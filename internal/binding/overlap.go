package binding

import (
	"slices"

	"github.com/amiroll/amiroll/internal/cfn"
	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/policy"
)

// fixedOf finds what a launch template gives to every instance, though only one can have it.
func (r reader) fixedOf(source cfn.Resource) fleet.FixedNetwork {
	var interfaces []cfn.Value
	for _, list := range r.launchData(source, "NetworkInterfaces").Possible() {
		interfaces = append(interfaces, list.Items...)
	}
	fields := fieldsOf(interfaces...)
	given := func(names ...string) bool {
		return slices.ContainsFunc(names, func(name string) bool {
			return slices.ContainsFunc(fields[name], func(v cfn.Value) bool { return v.Kind == cfn.Unknown || v.Text != "" || len(v.Items) > 0 })
		})
	}
	switch {
	case given("NetworkInterfaceId"):
		return fleet.FixedInterface
	case given("PrivateIpAddress", "PrivateIpAddresses", "Ipv6Addresses"):
		return fleet.FixedAddress
	}
	return ""
}

// healthyRangeOf reads an instance maintenance policy, or a refresh's preferences.
func healthyRangeOf(given cfn.Value) *fleet.HealthyRange {
	least := numberOr(given.Get("MinHealthyPercentage"), -1)
	if least < 0 {
		return nil
	}
	return &fleet.HealthyRange{Min: least, Max: max(numberOr(given.Get("MaxHealthyPercentage"), 110), 100)}
}

// exclusiveSign words what shows that the group holds something that only one instance can have; empty if nothing does.
func exclusiveSign(m fleet.Member) string {
	switch {
	case m.Fixed != "":
		return "its launch template names " + string(m.Fixed)
	case m.Capacity.Desired == 1 && len(m.Boot.Claims) > 0:
		return "it is a group of one, and " + m.Boot.Claims[0].Where + " calls " + m.Boot.Claims[0].Name
	}
	return ""
}

// OverlapRisks are those of running a replacement beside an instance that holds something that only one can have.
func OverlapRisks(m fleet.Member, rules policy.Refresh) []fleet.Problem {
	sign, edit := exclusiveSign(m), overlapEdit(m, rules)
	if sign == "" || edit == "" || m.Capacity.Desired == 0 {
		return nil
	}
	return with(nil, risk(policy.CannotOverlap, edit, "a replacement would run beside the instance of %s, which cannot share what it holds: %s", nameOf(m), sign))
}

// overlapEdit is the change that keeps a replacement from running beside the old instance; empty if none would.
func overlapEdit(m fleet.Member, rules policy.Refresh) string {
	const strategy = "the policy's refresh.strategy to terminate-first"
	switch m.RolledBy {
	case fleet.ByReplacingUpdate:
		return "Remove AutoScalingReplacingUpdate and set " + strategy
	case fleet.ByRollingUpdate:
		// To keep as many in service as the group has, a rolling update first adds to it.
		if m.KeptInService >= m.Capacity.Desired {
			return "Remove AutoScalingRollingUpdate and set " + strategy
		}
	case fleet.ByStackRefresh:
		if StackPace(m).Overlaps {
			return "Remove AutoScalingInstanceRefresh and set " + strategy
		}
	default:
		if rules.Pace(m.Group).Overlaps {
			return "Set " + strategy
		}
	}
	return ""
}
