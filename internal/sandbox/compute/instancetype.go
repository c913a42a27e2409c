package compute

import (
	"context"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/amiroll/amiroll/internal/sandbox/reads"
	"github.com/amiroll/amiroll/internal/sandbox/sim"
)

// typeName splits "c7gn.large" into series, generation and options.
var typeName = regexp.MustCompile(`^([a-z]+)-?(\d+)([a-z0-9-]*)\.[a-z0-9-]+$`)

// hardware is what an instance type can boot.
type hardware struct {
	architecture string
	bootModes    []string
}

// hardwareOf goes by the family's name: a "g" after the generation means Graviton.
func hardwareOf(instanceType string) (hardware, bool) {
	parts := typeName.FindStringSubmatch(instanceType)
	if parts == nil {
		return hardware{}, false
	}
	series, options := parts[1], parts[3]
	generation, _ := strconv.Atoi(parts[2])
	beforeNitro := series == "t" && generation < 3 || len(series) == 1 && strings.Contains("cmr", series) && generation < 5
	switch {
	case series == "mac" && generation == 1:
		return hardware{"x86_64_mac", []string{"legacy-bios"}}, true
	case series == "mac":
		return hardware{"arm64_mac", []string{"uefi"}}, true
	case series == "a" || strings.HasPrefix(options, "g"):
		return hardware{"arm64", []string{"uefi"}}, true
	case beforeNitro:
		return hardware{"x86_64", []string{"legacy-bios"}}, true
	}
	return hardware{"x86_64", []string{"legacy-bios", "uefi"}}, true
}

// fits returns the error that RunInstances gives for an image on a type that cannot boot it.
func fits(image *Image, instanceType string) error {
	machine, known := hardwareOf(instanceType)
	switch {
	case !known:
		return sim.Refuse("InvalidParameterValue", "Invalid value '%s' for InstanceType.", instanceType)
	case machine.architecture != image.Architecture:
		return sim.Refuse("InvalidParameterValue",
			"The architecture '%s' of the specified instance type does not match the architecture '%s' of the specified AMI.",
			machine.architecture, image.Architecture)
	case image.BootMode != "" && image.BootMode != "uefi-preferred" && !slices.Contains(machine.bootModes, image.BootMode):
		return sim.Refuse("InvalidParameterValue", "The instance type %s does not support the boot mode %s of the specified AMI.",
			instanceType, image.BootMode)
	case !image.supports(instanceType):
		return sim.Refuse("InvalidParameterCombination", "The instance type %s is not compatible with the specified AMI.", instanceType)
	}
	return nil
}

// DescribeInstanceTypes knows every well-formed name, so it needs the names: given, or in an instance-type filter.
func (s *EC2) DescribeInstanceTypes(_ context.Context, in *ec2.DescribeInstanceTypesInput) (*ec2.DescribeInstanceTypesOutput, error) {
	names, err := typesAskedFor(in)
	if err != nil {
		return nil, err
	}
	size, err := ec2PageSize(in.MaxResults, 5, 100, 100)
	if err != nil {
		return nil, err
	}
	page, next, err := reads.Listing[string]{
		Items: names, Token: in.NextToken, Size: size,
		Key: func(name string) uint64 { return uint64(slices.Index(names, name)) },
	}.Page(s.cloud.world)
	if err != nil {
		return nil, err
	}
	out := &ec2.DescribeInstanceTypesOutput{NextToken: next}
	for _, name := range page {
		machine, known := hardwareOf(name)
		if !known {
			continue
		}
		info := types.InstanceTypeInfo{
			InstanceType:             types.InstanceType(name),
			ProcessorInfo:            &types.ProcessorInfo{SupportedArchitectures: []types.ArchitectureType{types.ArchitectureType(machine.architecture)}},
			SupportedRootDeviceTypes: []types.RootDeviceType{types.RootDeviceTypeEbs},
		}
		for _, mode := range machine.bootModes {
			info.SupportedBootModes = append(info.SupportedBootModes, types.BootModeType(mode))
		}
		out.InstanceTypes = append(out.InstanceTypes, info)
	}
	return out, nil
}

func typesAskedFor(in *ec2.DescribeInstanceTypesInput) ([]string, error) {
	if len(in.InstanceTypes) > 100 {
		return nil, sim.Refuse("InvalidParameterValue", "At most 100 instance types can be described in one call.")
	}
	var names []string
	for _, name := range in.InstanceTypes {
		if _, known := hardwareOf(string(name)); !known {
			return nil, sim.Refuse("InvalidInstanceType", "The following supplied instance types do not exist: [%s]", name)
		}
		names = append(names, string(name))
	}
	for _, f := range ec2Filters(in.Filters) {
		if f.name != "instance-type" || f.wildcards || names != nil {
			return nil, sim.Unmodelled("filters on instance types, other than one list of names")
		}
		names = slices.Clone(f.values)
	}
	if names == nil {
		return nil, sim.Unmodelled("a listing of all instance types")
	}
	slices.Sort(names)
	return slices.Compact(names), nil
}
