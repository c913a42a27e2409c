package offline

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/amiroll/amiroll/internal/binding"
	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/readiness"
)

// advice is a finding with the YAML that would settle it.
type advice = readiness.Finding

func addAdvice(list []advice, more advice) []advice {
	if slices.Contains(list, more) {
		return list
	}
	return append(list, more)
}

func bindingSnippet(composed *binding.Composition, group string, traced binding.ImageRef, code string) string {
	key := "/your/alias"
	if traced.Key != "" && !strings.Contains(traced.Key, "${") {
		key, _, _ = strings.Cut(traced.Key, ":")
	}
	parameter := "Parameters:\n  AmiAlias:\n    Type: AWS::SSM::Parameter::Value<AWS::EC2::Image::Id>\n    Default: " + strconv.Quote(key) + "\n"
	switch {
	case traced.Mistyped && code == "untraceable-image":
		return ""
	case code == "hidden-parameter" && traced.Parameter != "" && !strings.Contains(traced.Path, "/"):
		return "Parameters:\n  " + traced.Parameter + ":\n    NoEcho: false\n"
	case code == "parameter-constraint":
		return "# under the parameter " + traced.Parameter + ", delete AllowedValues and AllowedPattern\n"
	case code == "alias-mismatch":
		return "ImageId: resolve:ssm:" + binding.PinName("STACK-NAME", key) + "\n"
	case traced.Path == group || code == "not-passed" || code == "hidden-parameter":
		return ""
	case code == "version-not-followed":
		if composed.IsConfiguration(traced.Path) || strings.Contains(traced.Path+group, "/") {
			return ""
		}
		return "# where " + group + " names its launch template\nVersion: !GetAtt " + traced.Path + ".LatestVersionNumber\n"
	case composed.IsConfiguration(traced.Path):
		return parameter + readiness.Snippet(traced.Path, "Properties:", "  ImageId: !Ref AmiAlias")
	}
	return parameter + readiness.Snippet(traced.Path, "Properties:", "  LaunchTemplateData:", "    ImageId: !Ref AmiAlias")
}

// bindingAdvice is for a binding that works as it is.
func bindingAdvice(traced binding.ImageRef) (advice, bool) {
	alias := cmp.Or(traced.Key, "/your/alias")
	pin := binding.PinName("STACK-NAME", alias)
	switch {
	case traced.Binding == fleet.IDParameter:
		return advice{Problem: fleet.Problem{
			Code:   "needs-alias",
			Reason: "parameter " + traced.Parameter + " holds a plain AMI id, which an outside deployment that sets it would put back",
			Remedy: "Name the alias to follow in the policy, and keep other tools from setting " + traced.Parameter + ".",
		}, Snippet: "# in the policy\nalias: /your/alias\nparameter: " + traced.Parameter + "\n"}, true
	case fleet.IsPin(traced.Key) || strings.Contains(traced.Key, "${"):
		return advice{}, false
	case traced.Binding == fleet.LaunchTime:
		return advice{Problem: fleet.Problem{
			Code:   "follows-only",
			Reason: "each launch reads " + alias + ", so a new image arrives at once, with no hold and no rollback",
			Remedy: "Create a pin with the data type aws:ec2:image, and read that instead.",
		}, Snippet: "ImageId: resolve:ssm:" + pin + "\n"}, true
	}
	if !binding.Allows(fleet.ImageRef{AllowedValues: traced.AllowedValues, AllowedPattern: traced.AllowedPattern}, binding.BorrowedPinName("STACK-NAME", alias)) {
		return advice{Problem: fleet.Problem{
			Code:   "pin-not-allowed",
			Reason: "the constraints of parameter " + traced.Parameter + " allow no pin, so a rollout can be neither held nor undone once its update has finished",
			Remedy: "Remove AllowedValues and AllowedPattern from " + traced.Parameter + ", or let them take keys under " + fleet.PinPath + ".",
		}}, true
	}
	return advice{Problem: fleet.Problem{
		Code:   "use-a-pin",
		Reason: "any update of the stack reads " + cmp.Or(traced.Key, "the alias") + " again, and may move the AMI outside a window",
		Remedy: "Create a pin, which only amiroll writes, and key the stack on it.",
	}, Snippet: "# among the stack's parameter values\n" + traced.Parameter + ": " + pin + "\n"}, true
}

func hookAdvice(member fleet.Member) advice {
	reason := "amiroll attaches its hook only once an instance runs, so the group's first instances are not held for cloud-init"
	if member.RolledBy == fleet.ByReplacingUpdate {
		reason = "each update builds a new group, whose instances only an inline hook can hold until cloud-init has finished"
	}
	return advice{
		Problem: fleet.Problem{Code: "inline-hook", Reason: reason, Remedy: "Declare the hook in the group."},
		Snippet: readiness.Snippet(member.Path, "Properties:", "  LifecycleHookSpecificationList:",
			"    - LifecycleHookName: "+fleet.HookName,
			"      LifecycleTransition: autoscaling:EC2_INSTANCE_LAUNCHING",
			fmt.Sprintf("      HeartbeatTimeout: %.0f", fleet.HookTimeout.Seconds()),
			"      DefaultResult: "+fleet.Abandon),
	}
}

func graceAdvice(member fleet.Member) advice {
	return advice{
		Problem: fleet.Problem{
			Code:   "no-grace-period",
			Reason: "no hook holds its new instances, and with no grace period the load balancer's checks end each one whose boot outlasts them",
			Remedy: "Set HealthCheckGracePeriod to more than a boot takes.",
		},
		Snippet: readiness.Snippet(member.Path, "Properties:", "  HealthCheckGracePeriod: 600"),
	}
}
