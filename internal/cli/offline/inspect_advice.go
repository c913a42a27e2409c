package offline

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/amiroll/amiroll/internal/binding"
	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/policy"
)

// advice is a finding with the YAML that would settle it.
type advice struct {
	fleet.Problem
	Snippet string `json:"snippet,omitempty"`
}

func addAdvice(list []advice, more advice) []advice {
	if slices.Contains(list, more) {
		return list
	}
	return append(list, more)
}

// resourceSnippet places lines under the resource at a path.
func resourceSnippet(path string, lines ...string) string {
	id := path[strings.LastIndex(path, "/")+1:]
	return "Resources:\n  " + id + ":\n    " + strings.Join(lines, "\n    ") + "\n"
}

func bindingSnippet(composed *binding.Composition, group string, traced binding.ImageRef, code string) string {
	key := "/your/alias"
	if traced.Key != "" && !strings.Contains(traced.Key, "${") {
		key, _, _ = strings.Cut(traced.Key, ":")
	}
	parameter := "Parameters:\n  AmiAlias:\n    Type: AWS::SSM::Parameter::Value<AWS::EC2::Image::Id>\n    Default: " + strconv.Quote(key) + "\n"
	switch {
	case traced.Path == group || code == "not-passed" || code == "hidden-parameter":
		return ""
	case code == "version-not-followed":
		if composed.IsConfiguration(traced.Path) || strings.Contains(traced.Path+group, "/") {
			return ""
		}
		return "# where " + group + " names its launch template\nVersion: !GetAtt " + traced.Path + ".LatestVersionNumber\n"
	case composed.IsConfiguration(traced.Path):
		return parameter + resourceSnippet(traced.Path, "Properties:", "  ImageId: !Ref AmiAlias")
	}
	return parameter + resourceSnippet(traced.Path, "Properties:", "  LaunchTemplateData:", "    ImageId: !Ref AmiAlias")
}

// bindingAdvice is for a binding that works as it is.
func bindingAdvice(traced binding.ImageRef) (advice, bool) {
	alias := cmp.Or(traced.Key, "/your/alias")
	pin := binding.PinName("STACK-NAME", alias)
	switch {
	case traced.Binding == fleet.IDParameter:
		return advice{fleet.Problem{
			Code:   "needs-alias",
			Reason: "parameter " + traced.Parameter + " holds a plain AMI id, which an outside deployment that sets it would put back",
			Remedy: "Name the alias to follow in the policy, and keep other tools from setting " + traced.Parameter + ".",
		}, "# in the policy\nalias: /your/alias\nparameter: " + traced.Parameter + "\n"}, true
	case fleet.IsPin(traced.Key) || strings.Contains(traced.Key, "${"):
		return advice{}, false
	case traced.Binding == fleet.LaunchTime:
		return advice{fleet.Problem{
			Code:   "follows-only",
			Reason: "each launch reads " + alias + ", so a new image arrives at once, with no hold and no rollback",
			Remedy: "Create a pin with the data type aws:ec2:image, and read that instead.",
		}, "ImageId: resolve:ssm:" + pin + "\n"}, true
	}
	return advice{fleet.Problem{
		Code:   "use-a-pin",
		Reason: "any update of the stack reads " + cmp.Or(traced.Key, "the alias") + " again, and may move the AMI outside a window",
		Remedy: "Create a pin, which only amiroll writes, and key the stack on it.",
	}, "# among the stack's parameter values\n" + traced.Parameter + ": " + pin + "\n"}, true
}

func hookAdvice(member fleet.Member) advice {
	reason := "amiroll attaches its hook only once an instance runs, so the group's first instances are not held for cloud-init"
	if member.RolledBy == fleet.ByReplacingUpdate {
		reason = "each update builds a new group, whose instances only an inline hook can hold until cloud-init has finished"
	}
	return advice{
		fleet.Problem{Code: "inline-hook", Reason: reason, Remedy: "Declare the hook in the group."},
		resourceSnippet(member.Path, "Properties:", "  LifecycleHookSpecificationList:",
			"    - LifecycleHookName: "+fleet.HookName,
			"      LifecycleTransition: autoscaling:EC2_INSTANCE_LAUNCHING",
			fmt.Sprintf("      HeartbeatTimeout: %.0f", fleet.HookTimeout.Seconds()),
			"      DefaultResult: "+fleet.Abandon),
	}
}

// riskAdvice gives the risks of a group at its declared size, and the one that scaling would bring.
func riskAdvice(member fleet.Member, drains bool) []advice {
	var risks []advice
	if scaled, ok := scalingRisk(member); ok {
		risks = append(risks, scaled)
	}
	// Sizes that lack a value here will have one in a deployed stack.
	sized := member.Declared.Unreadable == ""
	member.Declared.Unreadable = ""
	for _, risk := range binding.Risks(member, policy.Policy{}, drains) {
		switch risk.Code {
		case policy.Downtime:
			if !sized {
				risk.Reason = "at a size of " + strconv.Itoa(member.Capacity.Desired) + ", " + risk.Reason
			}
			risks = append(risks, advice{risk, resourceSnippet(member.Path,
				"Properties:", "  MaxSize: "+strconv.Itoa(max(member.Capacity.Max, 2)),
				"UpdatePolicy:", "  AutoScalingRollingUpdate:", "    MinInstancesInService: 1")})
		case policy.UndrainedNodes:
			risks = append(risks, advice{risk, resourceSnippet(member.Path, "Properties:", "  LifecycleHookSpecificationList:",
				"    - LifecycleHookName: drain  # your drainer must answer it",
				"      LifecycleTransition: autoscaling:EC2_INSTANCE_TERMINATING",
				"      HeartbeatTimeout: 900", "      DefaultResult: "+fleet.Continue)})
		}
	}
	return risks
}

func scalingRisk(member fleet.Member) (advice, bool) {
	declared := member.Declared
	risk := fleet.Problem{Code: policy.DeclaredCapacity}
	accept := ", or add " + policy.DeclaredCapacity + " to the policy's `accept`."
	switch {
	case declared.Min != nil && declared.Max != nil && *declared.Min == *declared.Max:
	case declared.Desired != nil || strings.Contains(declared.Unreadable, "DesiredCapacity"):
		risk.Reason = "the template states DesiredCapacity, so once the group has scaled, an update would reset it"
		risk.Remedy = "Remove DesiredCapacity from the template" + accept
		return advice{risk, resourceSnippet(member.Path, "Properties:", "  DesiredCapacity: !Ref AWS::NoValue")}, true
	case member.RolledBy == fleet.ByReplacingUpdate:
		risk.Reason = "once the group has scaled out, an update would rebuild it at its MinSize"
		risk.Remedy = "Turn the replacing update off, so that the group keeps its live size" + accept
		return advice{risk, resourceSnippet(member.Path, "UpdatePolicy:", "  AutoScalingReplacingUpdate:", "    WillReplace: false")}, true
	}
	return advice{}, false
}
