package binding

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/amiroll/amiroll/internal/fleet"
)

// Allows reports whether the constraints of the image reference's parameter admit a value: an AMI id, or for an SSM type a key.
func Allows(ref fleet.ImageRef, value string) bool {
	return admits(ref.AllowedValues, ref.AllowedPattern, value)
}

// Constrained says why a plain parameter could not take an image that is yet to be built, or is nil.
func Constrained(ref fleet.ImageRef) *fleet.Problem {
	if ref.Binding != fleet.IDParameter || Allows(ref, probeImage) {
		return nil
	}
	return constraintMisfit(ref, "a new AMI id")
}

func constraintMisfit(ref fleet.ImageRef, image string) *fleet.Problem {
	return problem("parameter-constraint", "Remove or widen AllowedValues and AllowedPattern of "+ref.Parameter+" in the template.",
		"the constraints of parameter %s do not allow %s", ref.Parameter, image)
}

func admits(allowedValues []string, allowedPattern, value string) bool {
	if len(allowedValues) > 0 && !slices.Contains(allowedValues, value) {
		return false
	}
	if allowedPattern == "" {
		return true
	}
	// Patterns are Java's. One that Go cannot compile is left to CloudFormation, which refuses the change set.
	pattern, err := regexp.Compile(`^(?:` + allowedPattern + `)$`)
	return err != nil || pattern.MatchString(value)
}

// Misfit says why an image reference cannot take an image, or is nil. launching is what it boots now, or nil if EC2 no longer lists that.
func Misfit(ref fleet.ImageRef, launching *fleet.Image, candidate fleet.Image) *fleet.Problem {
	id := candidate.ID
	switch {
	case candidate.State != "available":
		return problem("image-unavailable", "Wait until it is available, or point the alias at an image that is.",
			"%s is %s, so it cannot be launched", id, candidate.State)
	case candidate.Disallowed:
		return problem("image-not-allowed", "Add its provider to the account's Allowed AMIs criteria, or follow another alias.",
			"the account's Allowed AMIs criteria exclude %s", id)
	case ref.Binding == fleet.IDParameter && !Allows(ref, id):
		return constraintMisfit(ref, id)
	}
	if launching == nil {
		launching = &fleet.Image{Windows: candidate.Windows}
	}
	if misfit := machineMisfit(ref, *launching, candidate); misfit != nil {
		return misfit
	}
	return cmp.Or(typeMisfit(ref, candidate), volumeMisfit(ref, *launching, candidate))
}

// typeMisfit goes by the image's instance type specification, which EC2 checks at each launch.
func typeMisfit(ref fleet.ImageRef, candidate fleet.Image) *fleet.Problem {
	for _, name := range ref.InstanceTypes {
		matches := func(pattern string) bool {
			// A pattern has no other special character than *, so is never malformed.
			matched, _ := path.Match(pattern, name)
			return matched
		}
		if slices.ContainsFunc(candidate.UnsupportedTypes, matches) || len(candidate.SupportedTypes) > 0 && !slices.ContainsFunc(candidate.SupportedTypes, matches) {
			return problem("wrong-instance-type", "Use instance types that the image supports, or have its owner change its instance type specification.",
				"the instance type specification of %s does not allow %s, which the group launches", candidate.ID, name)
		}
	}
	return nil
}

func machineMisfit(ref fleet.ImageRef, launching, candidate fleet.Image) *fleet.Problem {
	architectures := ref.Architectures
	if len(architectures) == 0 && launching.Architecture != "" {
		architectures = []string{launching.Architecture}
	}
	switch needed := strings.Join(architectures, " or "); {
	case needed != "" && candidate.Architecture != "" && !slices.Contains(architectures, candidate.Architecture):
		return problem("wrong-architecture", "Follow an alias of "+needed+" images, or change the instance types.",
			"%s is built for %s, and the group's instance types need %s", candidate.ID, candidate.Architecture, needed)
	case launching.Windows != candidate.Windows:
		return problem("wrong-platform", "Follow an alias of "+platform(launching)+" images.",
			"%s is a %s image, and the group runs %s", candidate.ID, platform(candidate), platform(launching))
	}
	// An image with no boot mode, or uefi-preferred, takes whichever the instance type has.
	strict := candidate.BootMode == "uefi" || candidate.BootMode == "legacy-bios"
	if strict && len(ref.BootModes) > 0 && !slices.Contains(ref.BootModes, candidate.BootMode) {
		return problem("wrong-boot-mode", "Use instance types that support "+candidate.BootMode+", or an image that is uefi-preferred.",
			"%s boots only by %s, and the group's instance types support %s", candidate.ID, candidate.BootMode, strings.Join(ref.BootModes, " and "))
	}
	return nil
}

func platform(image fleet.Image) string {
	if image.Windows {
		return "Windows"
	}
	return "Linux"
}

func volumeMisfit(ref fleet.ImageRef, launching, candidate fleet.Image) *fleet.Problem {
	size, sized := ref.Volumes[candidate.RootDevice]
	_, sizedBefore := ref.Volumes[launching.RootDevice]
	switch {
	case sized && size > 0 && size < candidate.RootSize:
		return problem("volume-too-small", "Raise VolumeSize of "+candidate.RootDevice+" in the launch template.",
			"the root snapshot of %s is %d GiB, and the launch template gives %s only %d GiB", candidate.ID, candidate.RootSize, candidate.RootDevice, size)
	case launching.RootDevice == "" || candidate.RootDevice == "" || launching.RootDevice == candidate.RootDevice:
	case sized || sizedBefore:
		return problem("wrong-root-device", "Build the image with the root device "+launching.RootDevice+", or change the launch template's block devices together with the image.",
			"the root device of %s is %s, and the launch template's block devices were written for %s", candidate.ID, candidate.RootDevice, launching.RootDevice)
	}
	return nil
}
